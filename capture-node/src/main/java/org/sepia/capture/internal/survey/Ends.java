package org.sepia.capture.internal.survey;

import com.google.common.collect.ComparisonChain;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.Packet;

/**
 * One direction of a TCP connection. Strangers choose these, so they are comparable: a hash map
 * then stays logarithmic however many collide.
 */
record Ends(
    int ipVersion, long srcHigh, long srcLow, int srcPort, long dstHigh, long dstLow, int dstPort)
    implements Comparable<Ends> {

  static Ends of(Packet packet) {
    return new Ends(
        packet.ipVersion,
        packet.srcHigh,
        packet.srcLow,
        packet.srcPort,
        packet.dstHigh,
        packet.dstLow,
        packet.dstPort);
  }

  Ends reversed() {
    return new Ends(ipVersion, dstHigh, dstLow, dstPort, srcHigh, srcLow, srcPort);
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
  public int compareTo(Ends other) {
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
