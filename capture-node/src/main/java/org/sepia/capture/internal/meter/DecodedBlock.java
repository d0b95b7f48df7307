package org.sepia.capture.internal.meter;

import java.util.Arrays;
import org.sepia.capture.internal.packet.FrameBlock;
import org.sepia.capture.internal.packet.Packet;

/** The IP packets of a {@link FrameBlock}, and which of them are each lane's. */
final class DecodedBlock {
  /** A loop that returns now and then is compiled once, as a whole, and not also while it runs. */
  private static final int RUN = 64;

  final PacketBatch packets = new PacketBatch(FrameBlock.CAPACITY);

  /** For each lane, the numbers of its packets. */
  final char[][] numbers;

  final int[] counts;

  DecodedBlock(int lanes) {
    numbers = new char[lanes][FrameBlock.CAPACITY];
    counts = new int[lanes];
  }

  void decode(FrameBlock frames) {
    packets.size = 0;
    Arrays.fill(counts, 0);
    for (int from = 0; from < frames.size(); from += RUN) {
      int first = packets.size;
      decode(frames, from, Math.min(from + RUN, frames.size()));
      deal(first, packets.size);
    }
  }

  private void decode(FrameBlock frames, int from, int to) {
    Packet frame = new Packet();
    for (int i = from; i < to; i++) {
      frames.get(i, frame);
      var unused = packets.addFrame(frame);
    }
  }

  private void deal(int from, int to) {
    for (int packet = from; packet < to; packet++) {
      int lane = packets.laneOf(packet, counts.length);
      numbers[lane][counts[lane]++] = (char) packet;
    }
  }
}
