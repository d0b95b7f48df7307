/**
 * Passes the start of each flow on to an IDS, as pcap. The methods are those of chapters 6 and 7 of
 * Lothar Braun's thesis on traffic analysis (2014). Nothing is allocated for a packet.
 */
@NullMarked
package org.sepia.capture.internal.sampling;

import org.jspecify.annotations.NullMarked;
