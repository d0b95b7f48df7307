/** Finds the TLS handshakes among packets, on any port, and turns each into a record. */
@NullMarked
package org.sepia.capture.internal.survey;

import org.jspecify.annotations.NullMarked;
