package org.sepia.capture.internal.sampling;

import org.sepia.capture.internal.packet.Packet;

/** Hashes that are the same for both directions of a flow. */
final class BiFlows {
  private BiFlows() {}

  /** Of the addresses, the protocol, and the ports if there are any. */
  static long hash(Packet packet, long seed) {
    int srcPort = packet.hasPorts ? packet.srcPort : 0;
    int dstPort = packet.hasPorts ? packet.dstPort : 0;
    long source = end(seed, packet.srcHigh, packet.srcLow, srcPort);
    long destination = end(seed, packet.dstHigh, packet.dstLow, dstPort);
    return mix(source + destination + (packet.ipVersion << 8 | packet.protocol));
  }

  /** Of the addresses alone, which is all that a later fragment shares with its flow. */
  static long hosts(Packet packet) {
    return mix(end(1, packet.srcHigh, packet.srcLow, 0) + end(1, packet.dstHigh, packet.dstLow, 0));
  }

  /** The {@code which}-th of a hash's independent positions in an array. */
  static int index(long hash, int which, int length) {
    return (int) (((mix(hash + which) >>> 32) * length) >>> 32);
  }

  private static long end(long seed, long high, long low, int port) {
    return mix(mix(mix(seed ^ high) ^ low) ^ port);
  }

  /** A bijection in which every bit of the input sways every bit of the output. */
  private static long mix(long value) {
    long x = (value ^ value >>> 30) * 0xbf58476d1ce4e5b9L;
    x = (x ^ x >>> 27) * 0x94d049bb133111ebL;
    return x ^ x >>> 31;
  }
}
