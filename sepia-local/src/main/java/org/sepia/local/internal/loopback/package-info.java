/**
 * A whole federation in one process: {@link org.sepia.local.internal.loopback.LocalFederation} runs
 * the real peers over mutual TLS on loopback.
 */
@NullMarked
package org.sepia.local.internal.loopback;

import org.jspecify.annotations.NullMarked;
