/**
 * NetFlow v5 and v9 (RFC 3954), IPFIX (RFC 7011) and sFlow v5: datagrams in, flows out. Nothing
 * here needs a socket or a clock, no datagram is an error, and all that is remembered is bounded.
 */
@NullMarked
package org.sepia.capture.internal.exports;

import org.jspecify.annotations.NullMarked;
