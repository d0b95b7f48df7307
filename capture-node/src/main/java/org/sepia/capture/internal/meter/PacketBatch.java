package org.sepia.capture.internal.meter;

import org.sepia.capture.internal.packet.LinkFrames;
import org.sepia.capture.internal.packet.Packet;

/** What metering needs of some packets, copied out of the buffer that they came in. */
public final class PacketBatch {
  static final int CAPACITY = 4096;

  final long[] rows;
  int size;

  public PacketBatch() {
    this(CAPACITY);
  }

  PacketBatch(int capacity) {
    rows = new long[capacity * FlowRows.WIDTH];
  }

  /** Adds an IP packet, and says whether the batch is now full. */
  public boolean add(Packet packet) {
    FlowRows.write(packet, rows, size * FlowRows.WIDTH);
    return ++size * FlowRows.WIDTH == rows.length;
  }

  /** The same for any frame that is not yet decoded. Its other fields may be left as they were. */
  public boolean addFrame(Packet frame) {
    int ip = UsualFrames.ipOffset(frame);
    return ip != UsualFrames.UNUSUAL ? addUsual(frame, ip) : LinkFrames.decode(frame) && add(frame);
  }

  boolean addUsual(Packet frame, int ip) {
    UsualFrames.write(frame, ip, rows, size * FlowRows.WIDTH);
    return ++size * FlowRows.WIDTH == rows.length;
  }

  /** A packet's lane: the same for both directions, and for fragments, which have no ports. */
  int laneOf(int packet, int lanes) {
    int at = packet * FlowRows.WIDTH;
    long sum =
        rows[at + FlowRows.SRC_HIGH]
            + rows[at + FlowRows.SRC_LOW]
            + rows[at + FlowRows.DST_HIGH]
            + rows[at + FlowRows.DST_LOW];
    return (int) ((((sum * 0x9e37_79b9_7f4a_7c15L) >>> 32) * lanes) >>> 32);
  }

  long millis(int packet) {
    return FlowRows.end(rows[packet * FlowRows.WIDTH + FlowRows.TIMES]);
  }
}
