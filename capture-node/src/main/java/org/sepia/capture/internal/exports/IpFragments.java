package org.sepia.capture.internal.exports;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.packet.Packet;

/** Joins the IP fragments in a capture, as the collector's kernel would have. */
final class IpFragments {
  private static final int MOST_UNFINISHED = 256;
  private static final int LONGEST = 65_535;

  private record Key(Prefix sender, long dstHigh, long dstLow, int id) {}

  private static final class Parts {
    final BitSet filled = new BitSet();
    byte[] bytes = {};
    int length = Integer.MAX_VALUE;
  }

  private final LruMap<Key, Parts> unfinished = new LruMap<>(MOST_UNFINISHED, () -> {});

  /** The whole datagram, its UDP header included, if this fragment completes it. */
  byte @Nullable [] add(Prefix sender, Packet packet) {
    int length = packet.ipLength - (packet.transportOffset - packet.ipOffset);
    int from = packet.fragmentOffset;
    if (length <= 0
        || length > packet.frameEnd - packet.transportOffset
        || from + length > LONGEST) {
      return null;
    }
    Key key = new Key(sender, packet.dstHigh, packet.dstLow, packet.fragmentId);
    Parts parts = unfinished.get(key, Parts::new);
    if (parts.bytes.length < from + length) {
      parts.bytes = Arrays.copyOf(parts.bytes, from + length);
    }
    System.arraycopy(packet.data, packet.transportOffset, parts.bytes, from, length);
    parts.filled.set(from, from + length);
    if (!packet.moreFragments) {
      parts.length = from + length;
    }
    if (parts.filled.nextClearBit(0) < parts.length) {
      return null;
    }
    unfinished.remove(key);
    return Arrays.copyOf(parts.bytes, parts.length);
  }
}
