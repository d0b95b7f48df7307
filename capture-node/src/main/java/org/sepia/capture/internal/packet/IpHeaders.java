package org.sepia.capture.internal.packet;

import static org.sepia.capture.internal.packet.BigEndian.u16;
import static org.sepia.capture.internal.packet.BigEndian.u32;
import static org.sepia.capture.internal.packet.BigEndian.u64;
import static org.sepia.capture.internal.packet.BigEndian.u8;

import org.sepia.capture.internal.flow.FlowRecord;

/** Reads an IP header and the transport header after it. Checksums are not looked at. */
final class IpHeaders {
  private static final int HOP_BY_HOP = 0;
  private static final int ROUTING = 43;
  private static final int FRAGMENT = 44;
  private static final int NO_NEXT_HEADER = 59;
  private static final int DESTINATION = 60;

  private IpHeaders() {}

  static boolean decode(Packet packet, int at) {
    if (at + 20 > packet.frameEnd) {
      return false;
    }
    packet.ipOffset = at;
    packet.hasPorts = false;
    packet.srcPort = packet.dstPort = packet.tcpFlags = packet.tcpSequence = 0;
    packet.payloadLength = packet.payloadCaptured = 0;
    packet.payloadOffset = packet.frameEnd;
    int version = u8(packet.data, at) >> 4;
    return version == 4 ? version4(packet, at) : version == 6 && version6(packet, at);
  }

  private static boolean version4(Packet packet, int at) {
    byte[] data = packet.data;
    int header = (data[at] & 0xf) * 4;
    int length = u16(data, at + 2);
    packet.ipLength = length == 0 ? restOfFrame(packet, at) : length;
    if (header < 20 || packet.ipLength < header) {
      return false;
    }
    packet.ipVersion = 4;
    packet.tos = u8(data, at + 1);
    packet.protocol = u8(data, at + 9);
    packet.srcHigh = packet.dstHigh = 0;
    packet.srcLow = u32(data, at + 12);
    packet.dstLow = u32(data, at + 16);
    int fragmentation = u16(data, at + 6);
    packet.fragment = (fragmentation & 0x3fff) != 0;
    packet.fragmentOffset = (fragmentation & 0x1fff) * 8;
    packet.moreFragments = (fragmentation & 0x2000) != 0;
    packet.fragmentId = u16(data, at + 4);
    packet.transportOffset = at + header;
    if (packet.fragmentOffset == 0) {
      transport(packet, at + header);
    }
    return true;
  }

  private static boolean version6(Packet packet, int start) {
    if (start + 40 > packet.frameEnd) {
      return false;
    }
    byte[] data = packet.data;
    int length = u16(data, start + 4);
    int next = u8(data, start + 6);
    packet.ipVersion = 6;
    packet.ipLength =
        length == 0 && next != NO_NEXT_HEADER ? restOfFrame(packet, start) : 40 + length;
    packet.tos = u16(data, start) >> 4 & 0xff;
    packet.srcHigh = u64(data, start + 8);
    packet.srcLow = u64(data, start + 16);
    packet.dstHigh = u64(data, start + 24);
    packet.dstLow = u64(data, start + 32);
    packet.fragment = false;
    int end = start + Math.min(packet.ipLength, packet.frameEnd - start);
    int at = start + 40;
    packet.fragmentOffset = 0;
    while (packet.fragmentOffset == 0 && isExtension(next) && at + 8 <= end) {
      int size = 8;
      if (next == FRAGMENT) {
        packet.fragment = (u16(data, at + 2) & 0xfff9) != 0;
        packet.fragmentOffset = u16(data, at + 2) & 0xfff8;
        packet.moreFragments = (data[at + 3] & 1) != 0;
        packet.fragmentId = (int) u32(data, at + 4);
      } else {
        size += 8 * u8(data, at + 1);
      }
      next = u8(data, at);
      at += size;
    }
    packet.protocol = next;
    packet.transportOffset = at;
    if (packet.fragmentOffset == 0) {
      transport(packet, at);
    }
    return true;
  }

  private static boolean isExtension(int header) {
    return header == HOP_BY_HOP || header == ROUTING || header == FRAGMENT || header == DESTINATION;
  }

  /** With segmentation offload, a packet is captured before its length is filled in. */
  private static int restOfFrame(Packet packet, int at) {
    return packet.wireLength - (at - packet.frameOffset);
  }

  private static void transport(Packet packet, int at) {
    byte[] data = packet.data;
    int sent = packet.ipLength - (at - packet.ipOffset);
    int captured = Math.min(sent, packet.frameEnd - at);
    int protocol = packet.protocol;
    if (protocol != FlowRecord.TCP && protocol != FlowRecord.UDP) {
      if ((protocol == FlowRecord.ICMP || protocol == FlowRecord.ICMPV6) && captured >= 2) {
        packet.dstPort = u16(data, at);
      }
      return;
    }
    if (captured < 4) {
      return;
    }
    packet.hasPorts = true;
    packet.srcPort = u16(data, at);
    packet.dstPort = u16(data, at + 2);
    int header = 8;
    if (protocol == FlowRecord.TCP) {
      if (captured < 14) {
        return;
      }
      packet.tcpSequence = (int) u32(data, at + 4);
      packet.tcpFlags = u8(data, at + 13);
      header = Math.max(20, (u8(data, at + 12) >> 4) * 4);
    }
    packet.payloadOffset = Math.min(at + header, packet.frameEnd);
    packet.payloadLength = Math.max(0, sent - header);
    packet.payloadCaptured = Math.max(0, captured - header);
  }
}
