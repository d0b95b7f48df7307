package org.sepia.capture.internal.packet;

import org.sepia.capture.internal.BadInputException;

/** A file format that holds frames. */
sealed interface Container permits Pcap, Pcapng {
  /** Points the packet at the next whole frame and gives it its time; false if there is none. */
  boolean next(Packet packet) throws BadInputException;
}
