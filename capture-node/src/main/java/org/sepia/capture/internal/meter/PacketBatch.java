package org.sepia.capture.internal.meter;

import org.sepia.capture.internal.packet.LinkFrames;
import org.sepia.capture.internal.packet.Packet;

/** What metering needs of some packets, copied out of the buffer that they came in. */
public final class PacketBatch {
  /** Large enough that waking a lane is rare, and small enough to stay in a core's cache. */
  static final int CAPACITY = 4096;

  final long[] rows = new long[CAPACITY * FlowRows.WIDTH];
  int size;

  /** Adds an IP packet, and says whether the batch is now full. */
  public boolean add(Packet packet) {
    FlowRows.write(packet, rows, size * FlowRows.WIDTH);
    return ++size == CAPACITY;
  }

  /** The same for any frame that is not yet decoded. Its other fields may be left as they were. */
  public boolean addFrame(Packet frame) {
    int ip = UsualFrames.ipOffset(frame);
    return ip != UsualFrames.UNUSUAL ? addUsual(frame, ip) : LinkFrames.decode(frame) && add(frame);
  }

  boolean addUsual(Packet frame, int ip) {
    UsualFrames.write(frame, ip, rows, size * FlowRows.WIDTH);
    return ++size == CAPACITY;
  }
}
