/**
 * The active TLS survey: handshakes with listed hosts, judged by the code that judges captured
 * ones.
 */
@NullMarked
package org.sepia.capture.internal.scan;

import org.jspecify.annotations.NullMarked;
