package org.sepia.capture.internal.meter;

import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.Packet;

/**
 * A packet or a flow as eight longs in an array. Both start with the same key, so that a packet's
 * row is the row of a flow of one packet, but for its length.
 */
final class FlowRows {
  static final int WIDTH = 8;

  static final int SRC_HIGH = 0;
  static final int SRC_LOW = 1;
  static final int DST_HIGH = 2;
  static final int DST_LOW = 3;

  /** From the lowest bit: the ports, the protocol, the flags below, TOS and TCP's flags. */
  static final int STATE = 4;

  /** The latest packet's time in milliseconds, above how long before it the record started. */
  static final int TIMES = 5;

  /** Bytes above packets. */
  static final int COUNTS = 6;

  /** {@link FlowRecord#firstSizes}. */
  static final int SIZES = 7;

  static final long IPV6 = 1L << 40;
  static final long HAS_PORTS = 1L << 41;
  private static final long LATER_FRAGMENT = 1L << 42;

  /** The part of the state that tells flows apart. */
  static final long KEY = (1L << 43) - 1;

  /** An earlier record has counted this flow. */
  static final long CONTINUED = 1L << 43;

  /** The flow has earned another turn in a full table. */
  static final long BUSY = 1L << 44;

  static final long TOS = 0xffL << 48;
  static final long TCP_FLAGS = 0xffL << 56;

  private static final int SPAN_BITS = 20;
  private static final long LATEST_MILLIS = (1L << 43) - 1;
  private static final int PACKET_BITS = 24;

  /** Once a counter's top bit is set, the record is reported, so that neither overflows. */
  static final long NEARLY_FULL = 1L << 63 | 1L << (PACKET_BITS - 1);

  private FlowRows() {}

  static void write(Packet packet, long[] rows, int at) {
    rows[at + SRC_HIGH] = packet.srcHigh;
    rows[at + SRC_LOW] = packet.srcLow;
    rows[at + DST_HIGH] = packet.dstHigh;
    rows[at + DST_LOW] = packet.dstLow;
    long state =
        packet.dstPort
            | (long) packet.srcPort << 16
            | (long) packet.protocol << 32
            | (packet.ipVersion == 6 ? IPV6 : 0)
            | (packet.hasPorts ? HAS_PORTS : 0)
            | (packet.fragmentOffset == 0 ? 0 : LATER_FRAGMENT)
            | (long) packet.tos << 48
            | (long) packet.tcpFlags << 56;
    complete(rows, at, state, packet.nanos, packet.ipLength);
  }

  /** Writes all of a packet's row but its addresses. */
  static void complete(long[] rows, int at, long state, long nanos, int ipLength) {
    rows[at + STATE] = state;
    long millis = nanos / 1_000_000;
    rows[at + TIMES] =
        (millis < 0 ? 0 : millis > LATEST_MILLIS ? LATEST_MILLIS : millis) << SPAN_BITS;
    rows[at + COUNTS] = (long) ipLength << PACKET_BITS | 1;
    rows[at + SIZES] = Math.min(ipLength, 0xffff);
  }

  static void describe(long[] rows, int at, FlowRecord flow) {
    long state = rows[at + STATE];
    flow.clear();
    flow.ipVersion = (state & IPV6) == 0 ? 4 : 6;
    flow.srcHigh = rows[at + SRC_HIGH];
    flow.srcLow = rows[at + SRC_LOW];
    flow.dstHigh = rows[at + DST_HIGH];
    flow.dstLow = rows[at + DST_LOW];
    flow.dstPort = (int) state & 0xffff;
    flow.srcPort = (int) state >>> 16;
    flow.protocol = (int) (state >>> 32) & 0xff;
    flow.portsUnknown = (state & HAS_PORTS) == 0;
    flow.tos = (int) (state >>> 48) & 0xff;
    flow.tcpFlags = (int) (state >>> 56);
    flow.startMillis = start(rows[at + TIMES]);
    flow.endMillis = end(rows[at + TIMES]);
    // A later fragment belongs to the flow that its first fragment counts for.
    flow.flows = (state & (CONTINUED | LATER_FRAGMENT)) == 0 ? 1 : 0;
    flow.packets = packets(rows[at + COUNTS]);
    flow.bytes = rows[at + COUNTS] >>> PACKET_BITS;
    flow.firstSizes = (state & LATER_FRAGMENT) == 0 ? rows[at + SIZES] : 0;
  }

  /** The two are less than 17 minutes apart. */
  static long times(long start, long end) {
    return end << SPAN_BITS | (end - start);
  }

  static long start(long times) {
    return end(times) - (times & ((1 << SPAN_BITS) - 1));
  }

  static long end(long times) {
    return times >>> SPAN_BITS;
  }

  static long packets(long counts) {
    return counts & ((1 << PACKET_BITS) - 1);
  }
}
