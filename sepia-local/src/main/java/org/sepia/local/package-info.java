/**
 * A whole federation in one process: {@link org.sepia.local.LocalFederation} runs the real peers
 * over mutual TLS on loopback.
 */
@NullMarked
package org.sepia.local;

import org.jspecify.annotations.NullMarked;
