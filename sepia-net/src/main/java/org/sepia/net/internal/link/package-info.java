/**
 * Connections between members: mutual TLS 1.3 with pinned certificates, a greeting, heartbeats and
 * back-pressure.
 */
@NullMarked
package org.sepia.net.internal.link;

import org.jspecify.annotations.NullMarked;
