package org.sepia.capture.internal.live;

import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.Packet;

/** Sees one lane's traffic, on that lane's thread. Both directions of a connection share a lane. */
public interface LaneListener {
  /** Takes a finished record, which is overwritten afterwards. */
  void flow(FlowRecord flow);

  /** Whether frames must be captured whole, and not just their first 256 bytes. */
  default boolean needsPayload() {
    return false;
  }

  /** Takes each IP packet if it {@link #needsPayload}; the packet is overwritten afterwards. */
  default void packet(Packet packet) {}

  /** Tells the time after each block of packets, and several times a second without any. */
  default void advance(long millis) {}
}
