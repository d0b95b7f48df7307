package org.sepia.capture.internal.meter;

import static org.sepia.capture.internal.packet.BigEndian.u16;
import static org.sepia.capture.internal.packet.BigEndian.u64;

import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.LinkType;
import org.sepia.capture.internal.packet.Packet;

/**
 * Takes nearly every frame straight to its row, without filling in a {@link Packet}: Ethernet with
 * at most one VLAN tag, then unfragmented TCP or UDP right after a plain IPv4 or IPv6 header. It is
 * tested against {@link LinkFrames}, which decodes the rest.
 */
final class UsualFrames {
  static final int UNUSUAL = -1;

  private static final int ETHERNET_HEADER = 14;
  private static final int VLAN = 0x8100;
  private static final int IPV4 = 0x0800;
  private static final int IPV6 = 0x86dd;

  /** Version 4, and a header of five words. */
  private static final int PLAIN_IPV4 = 0x45;

  /** UDP's header, and TCP's up to its flags. */
  private static final int UDP_NEEDS = 8;

  private static final int TCP_NEEDS = 14;

  private UsualFrames() {}

  /** Where the IP header of a frame that is not yet decoded begins, or {@link #UNUSUAL}. */
  static int ipOffset(Packet frame) {
    byte[] data = frame.data;
    int ip = frame.frameOffset + ETHERNET_HEADER;
    if (frame.link != LinkType.ETHERNET || frame.frameEnd - ip < 20 + UDP_NEEDS) {
      return UNUSUAL;
    }
    int type = u16(data, ip - 2);
    if (type == VLAN) {
      ip += 4;
      type = u16(data, ip - 2);
    }
    long start = u64(data, ip);
    int captured = frame.frameEnd - ip;
    boolean usual =
        type == IPV4
            ? (start & 0xff00_0000_0000_3fffL) == (long) PLAIN_IPV4 << 56
                && holdsHeader(data[ip + 9], Math.min((char) (start >>> 32), captured) - 20)
            : type == IPV6
                && start >>> 60 == 6
                && holdsHeader(data[ip + 6], Math.min((char) (start >>> 16), captured - 40));
    return usual ? ip : UNUSUAL;
  }

  private static boolean holdsHeader(int protocol, int bytes) {
    return protocol == FlowRecord.TCP
        ? bytes >= TCP_NEEDS
        : protocol == FlowRecord.UDP && bytes >= UDP_NEEDS;
  }

  static boolean isTcp(byte[] data, int ip) {
    return data[ip + (data[ip] == PLAIN_IPV4 ? 9 : 6)] == FlowRecord.TCP;
  }

  static void write(Packet frame, int ip, long[] rows, int at) {
    byte[] data = frame.data;
    long start = u64(data, ip);
    if (start >>> 56 == PLAIN_IPV4) {
      long both = u64(data, ip + 12);
      rows[at + FlowRows.SRC_HIGH] = rows[at + FlowRows.DST_HIGH] = 0;
      rows[at + FlowRows.SRC_LOW] = both >>> 32;
      rows[at + FlowRows.DST_LOW] = both & 0xffff_ffffL;
      long state = transport(data, ip + 20, data[ip + 9]) | (start & FlowRows.TOS);
      FlowRows.complete(rows, at, state, frame.nanos, (char) (start >>> 32));
    } else {
      rows[at + FlowRows.SRC_HIGH] = u64(data, ip + 8);
      rows[at + FlowRows.SRC_LOW] = u64(data, ip + 16);
      rows[at + FlowRows.DST_HIGH] = u64(data, ip + 24);
      rows[at + FlowRows.DST_LOW] = u64(data, ip + 32);
      long state =
          transport(data, ip + 40, data[ip + 6]) | (start >>> 4 & FlowRows.TOS) | FlowRows.IPV6;
      FlowRows.complete(rows, at, state, frame.nanos, 40 + (char) (start >>> 16));
    }
  }

  private static long transport(byte[] data, int at, long protocol) {
    long flags = protocol == FlowRecord.TCP ? data[at + 13] : 0;
    return u64(data, at) >>> 32 | protocol << 32 | FlowRows.HAS_PORTS | flags << 56;
  }
}
