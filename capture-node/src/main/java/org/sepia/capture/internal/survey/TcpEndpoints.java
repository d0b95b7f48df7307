package org.sepia.capture.internal.survey;

import com.google.common.collect.ComparisonChain;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.Packet;

/**
 * One direction of a TCP connection. Strangers choose these, so they are comparable: a hash map
 * then stays logarithmic however many collide.
 */
record TcpEndpoints(
    int ipVersion, long srcHigh, long srcLow, int srcPort, long dstHigh, long dstLow, int dstPort)
    implements Comparable<TcpEndpoints> {

  static TcpEndpoints of(Packet packet) {
    return new TcpEndpoints(
        packet.ipVersion,
        packet.srcHigh,
        packet.srcLow,
        packet.srcPort,
        packet.dstHigh,
        packet.dstLow,
        packet.dstPort);
  }

  TcpEndpoints reversed() {
    return new TcpEndpoints(ipVersion, dstHigh, dstLow, dstPort, srcHigh, srcLow, srcPort);
  }

  void describe(FlowRecord flow) {
    flow.ipVersion = ipVersion;
    flow.protocol = FlowRecord.TCP;
    flow.srcHigh = srcHigh;
    flow.srcLow = srcLow;
    flow.srcPort = srcPort;
    flow.dstHigh = dstHigh;
    flow.dstLow = dstLow;
    flow.dstPort = dstPort;
  }

  @Override
  public int compareTo(TcpEndpoints other) {
    return ComparisonChain.start()
        .compare(srcPort, other.srcPort)
        .compare(dstPort, other.dstPort)
        .compare(srcLow, other.srcLow)
        .compare(dstLow, other.dstLow)
        .compare(srcHigh, other.srcHigh)
        .compare(dstHigh, other.dstHigh)
        .compare(ipVersion, other.ipVersion)
        .result();
  }
}
