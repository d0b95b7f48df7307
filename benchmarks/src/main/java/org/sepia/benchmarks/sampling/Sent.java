package org.sepia.benchmarks.sampling;

import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.LinkType;
import org.sepia.capture.internal.packet.Packet;

/** A generated packet. Its offset counts the payload that its sender sent before it. */
record Sent(
    long nanos, int flow, boolean tcp, boolean fromClient, int flags, int offset, int length) {
  private static final byte[] BLANK = new byte[1514];

  boolean has(int anyOfFlags) {
    return (flags & anyOfFlags) != 0;
  }

  int transportLength() {
    return (tcp ? 20 : 8) + length;
  }

  /** Fills in a packet as the decoder would have. */
  Packet decode(Packet packet) {
    int frame = 34 + transportLength();
    long client = 0x0a000000L + flow / 16;
    long server = 0xc6120000L + flow % 251;
    int clientPort = 32_768 + flow % 16;
    packet.wrap(LinkType.ETHERNET, BLANK, 0, frame, frame);
    packet.nanos = nanos;
    packet.ipVersion = 4;
    packet.ipOffset = 14;
    packet.transportOffset = 34;
    packet.ipLength = frame - 14;
    packet.protocol = tcp ? FlowRecord.TCP : FlowRecord.UDP;
    packet.hasPorts = true;
    packet.srcLow = fromClient ? client : server;
    packet.dstLow = fromClient ? server : client;
    packet.srcPort = fromClient ? clientPort : 443;
    packet.dstPort = fromClient ? 443 : clientPort;
    packet.tcpFlags = flags;
    packet.payloadLength = length;
    return packet;
  }
}
