package org.sepia.capture.internal.packet;

import static org.sepia.capture.internal.packet.BigEndian.u16;
import static org.sepia.capture.internal.packet.BigEndian.u32;
import static org.sepia.capture.internal.packet.BigEndian.u8;

/**
 * Finds the outermost IP header of a frame. Tunnels over IP are not opened. Every step moves
 * forwards and checks the captured length first, so no frame can make it loop or throw.
 */
public final class LinkFrames {
  private static final int NOTHING = -1;
  private static final int LONGEST_802_3_FRAME = 1500;
  private static final int LLC = 4;
  private static final int IPV4 = 0x0800;
  private static final int IPV6 = 0x86dd;
  private static final int BRIDGED_ETHERNET = 0x6558;
  private static final int VLAN = 0x8100;
  private static final int SERVICE_VLAN = 0x88a8;
  private static final int OLD_SERVICE_VLAN = 0x9100;
  private static final int BACKBONE_BRIDGE = 0x88e7;
  private static final int VN_TAG = 0x8926;
  private static final int PPP = 0x880b;
  private static final int PPPOE = 0x8864;
  private static final int MPLS = 0x8847;
  private static final int MPLS_MULTICAST = 0x8848;

  private LinkFrames() {}

  /** Fills in the rest of a {@linkplain Packet#wrap wrapped} packet; false if it is not IP. */
  public static boolean decode(Packet packet) {
    packet.ipVersion = 0;
    int at = packet.frameOffset;
    return switch (packet.link) {
      case ETHERNET -> follow(packet, word(packet, at + 12), at + 14);
      case RAW -> IpHeaders.decode(packet, at);
      case LOOPBACK -> loopback(packet, at);
      case LINUX_COOKED -> cooked(packet, word(packet, at + 14), at + 16);
      case LINUX_COOKED_2 -> cooked(packet, word(packet, at), at + 20);
      case PPP -> follow(packet, PPP, at);
      case PPPOE -> follow(packet, PPPOE, at);
      case MPLS -> follow(packet, MPLS, at);
      case CISCO_HDLC -> follow(packet, word(packet, at + 2), at + 4);
      case WIFI -> wifi(packet, at);
      case RADIOTAP -> wifi(packet, at + Character.reverseBytes((char) word(packet, at + 2)));
      case PFLOG -> IpHeaders.decode(packet, at + ((octet(packet, at) + 3) & ~3));
      case NFLOG -> netfilterLog(packet, at + 4);
    };
  }

  /** Walks the tags and labels from a header of the given EtherType. */
  private static boolean follow(Packet packet, int firstType, int start) {
    int type = firstType;
    int at = start;
    while (type != IPV4 && type != IPV6) {
      switch (type) {
        case VLAN, SERVICE_VLAN, OLD_SERVICE_VLAN -> {
          at += 4;
          type = word(packet, at - 2);
        }
        case VN_TAG -> {
          at += 6;
          type = word(packet, at - 2);
        }
        case BRIDGED_ETHERNET -> {
          at += 14;
          type = word(packet, at - 2);
        }
        case BACKBONE_BRIDGE -> {
          at += 4;
          type = BRIDGED_ETHERNET;
        }
        case PPPOE -> {
          at += 6;
          type = PPP;
        }
        case PPP -> {
          // The address and control bytes are optional, and an odd protocol may take one byte.
          at += word(packet, at) == 0xff03 ? 2 : 0;
          boolean compressed = (octet(packet, at) & 1) == 1;
          type = afterPpp(compressed ? octet(packet, at) : word(packet, at));
          at += compressed ? 1 : 2;
        }
        case MPLS, MPLS_MULTICAST -> {
          // Reading beyond the end gives all ones, and so ends the stack.
          do {
            at += 4;
          } while ((octet(packet, at - 2) & 1) == 0);
          // Nothing names what labels carry. A pseudowire's control word starts with 0.
          if (octet(packet, at) >> 4 != 0) {
            return IpHeaders.decode(packet, at);
          }
          at += 4;
          type = BRIDGED_ETHERNET;
        }
        default -> {
          boolean isLength = type >= 0 && type <= LONGEST_802_3_FRAME;
          if (!isLength || word(packet, at) != 0xaaaa || word(packet, at + 2) != 0x0300) {
            return false;
          }
          type = word(packet, at + 4) == 0 ? word(packet, at + 6) : NOTHING;
          at += 8;
        }
      }
    }
    return IpHeaders.decode(packet, at);
  }

  private static int afterPpp(int protocol) {
    return switch (protocol) {
      case 0x21 -> IPV4;
      case 0x57 -> IPV6;
      case 0x281, 0x283 -> MPLS;
      default -> NOTHING;
    };
  }

  private static boolean cooked(Packet packet, int protocol, int at) {
    return (protocol == LLC || protocol > LONGEST_802_3_FRAME) && follow(packet, protocol, at);
  }

  private static boolean loopback(Packet packet, int at) {
    if (at + 4 > packet.frameEnd) {
      return false;
    }
    int written = (int) u32(packet.data, at);
    return switch (written >>> 16 == 0 ? written : Integer.reverseBytes(written)) {
      case 2, 10, 23, 24, 28, 30 -> IpHeaders.decode(packet, at + 4); // IPv6 differs by system
      default -> false;
    };
  }

  /** Only a data frame that is not encrypted shows its packet. */
  private static boolean wifi(Packet packet, int at) {
    int control = word(packet, at);
    if ((control & 0x4f40) != 0x0800) {
      return false;
    }
    int fourthAddress = (control & 3) == 3 ? 6 : 0;
    int qualityOfService = (control & 0x8000) == 0 ? 0 : (control & 0x80) == 0 ? 2 : 6;
    int length = 24 + fourthAddress + qualityOfService;
    // Some drivers pad the header to a multiple of four bytes.
    return follow(packet, LLC, at + length)
        || (length % 4 != 0 && follow(packet, LLC, at + length + 2));
  }

  /** Attributes in the writer's byte order, of which number 9 is the packet. */
  private static boolean netfilterLog(Packet packet, int start) {
    for (int at = start; at + 4 <= packet.frameEnd; ) {
      boolean big = octet(packet, at + 2) == 0;
      if (octet(packet, at + (big ? 3 : 2)) == 9) {
        return IpHeaders.decode(packet, at + 4);
      }
      int length = big ? word(packet, at) : Character.reverseBytes((char) word(packet, at));
      at += Math.max(4, (length + 3) & ~3);
    }
    return false;
  }

  private static int octet(Packet packet, int at) {
    return at < packet.frameEnd ? u8(packet.data, at) : NOTHING;
  }

  private static int word(Packet packet, int at) {
    return at + 2 <= packet.frameEnd ? u16(packet.data, at) : NOTHING;
  }
}
