package org.sepia.capture.internal.exports;

import org.sepia.capture.internal.exports.ExportOptions.Direction;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.LinkFrames;
import org.sepia.capture.internal.packet.Packet;

/** Gives the data records of NetFlow v9 and IPFIX their meaning. */
final class DataRecords {
  private final DecodedFlows decoded;
  private final ExportProblemCounts problems;
  private final Samplers samplers;
  private final RecordTimes times;
  private final FirewallEvents firewall;
  private final RunningTotals totals;

  DataRecords(DecodedFlows decoded, RunningTotals totals, ExportProblemCounts problems) {
    this.decoded = decoded;
    this.problems = problems;
    samplers = new Samplers(problems);
    times = new RecordTimes(problems);
    firewall = new FirewallEvents(problems);
    this.totals = totals;
  }

  void options(RecordValues fields, ExportHeader message) {
    samplers.learn(message.stream(), fields);
    times.learn(message.stream(), fields);
  }

  void flow(int templateId, Template template, RecordValues fields, ExportHeader message) {
    FlowRecord flow = decoded.draft();
    Counter packets = template.packets;
    Counter bytes = template.bytes;
    flow.packets = packets == null ? 0 : packets.value(fields);
    flow.bytes = bytes == null ? 0 : bytes.value(fields);
    flow.flows = Math.max(1, fields.get(Element.FLOWS));
    if ((flow.packets | flow.bytes) < 0) {
      problems.add(ExportProblem.MALFORMED);
      return;
    }
    addresses(fields, flow);
    transport(fields, flow);
    if (flow.ipVersion == 0
        && (fields.has(Element.FRAME_SECTION) || fields.has(Element.IP_SECTION))) {
      Packet section = fields.section;
      if (fields.get(Element.FRAME_SECTION) + fields.get(Element.IP_SECTION) == 0
          || !LinkFrames.decode(section)) {
        problems.add(ExportProblem.NOT_IP);
        return;
      }
      section.describe(flow);
      flow.packets = packets != null ? flow.packets : 1;
      flow.bytes = bytes != null ? flow.bytes : section.ipLength;
    } else if (packets == null && bytes == null) {
      problems.add(ExportProblem.NO_COUNTERS);
    } else if (packets == null || bytes == null) {
      problems.add(ExportProblem.ONE_COUNTER);
    }
    flow.inputInterface = fields.get(Element.INPUT) & 0xffff_ffffL;
    flow.outputInterface = fields.get(Element.OUTPUT) & 0xffff_ffffL;
    flow.srcAs = fields.get(Element.SRC_AS) & 0xffff_ffffL;
    flow.dstAs = fields.get(Element.DST_AS) & 0xffff_ffffL;
    times.set(flow, fields, message);
    boolean runningPackets = packets != null && packets.running();
    boolean runningBytes = bytes != null && bytes.running();
    if (runningPackets || runningBytes) {
      totals.note(message, fields, flow, problems);
      flow.repeatedPackets = runningPackets ? flow.repeatedPackets : 0;
      flow.repeatedBytes = runningBytes ? flow.repeatedBytes : 0;
    } else if (bytes != null
        && bytes.in() == Element.INITIATOR_BYTES
        && fields.has(Element.FLOW_ID)) {
      firewall.note(
          message.stream(), fields.get(Element.FIREWALL_EVENT), fields.get(Element.FLOW_ID), flow);
    }
    if (fields.get(Element.REVERSE_COUNTER) != 0 || (bytes != null && bytes.leavesOut(fields))) {
      problems.add(ExportProblem.REVERSE_COUNTERS);
    }
    double rate = samplers.rate(message.stream(), templateId, fields);
    decoded.keep(rate, rate == 0 && isSampled(fields, message), direction(fields));
  }

  /** Sampler 0 stands for none. A frame's start is only ever exported for a sample. */
  private boolean isSampled(RecordValues fields, ExportHeader message) {
    if (Samplers.describesSampling(fields)) {
      return true;
    }
    return fields.has(Element.SAMPLER)
        ? fields.get(Element.SAMPLER) != 0 || samplers.samplesAtUnknownRate(message.stream())
        : fields.has(Element.FRAME_SECTION) || samplers.samples(message.stream());
  }

  /** A template may have both kinds of address, and leave one kind at 0. */
  private static void addresses(RecordValues fields, FlowRecord flow) {
    boolean four = fields.has(Element.SRC_IPV4) || fields.has(Element.DST_IPV4);
    boolean six = fields.has(Element.SRC_IPV6) || fields.has(Element.DST_IPV6);
    boolean fourIsEmpty = (fields.get(Element.SRC_IPV4) | fields.get(Element.DST_IPV4)) == 0;
    if (six && (!four || (fourIsEmpty && fields.get(Element.IP_VERSION) != 4))) {
      flow.ipVersion = 6;
      flow.srcHigh = fields.get(Element.SRC_IPV6);
      flow.srcLow = fields.get(Element.SRC_IPV6_LOW);
      flow.dstHigh = fields.get(Element.DST_IPV6);
      flow.dstLow = fields.get(Element.DST_IPV6_LOW);
    } else if (four) {
      flow.ipVersion = 4;
      flow.srcLow = fields.get(Element.SRC_IPV4);
      flow.dstLow = fields.get(Element.DST_IPV4);
    }
  }

  private static void transport(RecordValues fields, FlowRecord flow) {
    flow.protocol = (int) fields.get(Element.PROTOCOL) & 0xff;
    flow.tos = (int) fields.get(Element.TOS) & 0xff;
    flow.tcpFlags = (int) fields.get(Element.TCP_FLAGS) & 0xff;
    flow.srcPort = (int) fields.get(Element.SRC_PORT) & 0xffff;
    flow.dstPort = (int) fields.get(Element.DST_PORT) & 0xffff;
    flow.portsUnknown = !fields.has(Element.SRC_PORT) && !fields.has(Element.DST_PORT);
    if (flow.isIcmp()) {
      long icmp =
          fields.get(Element.ICMP_TYPE_AND_CODE)
              | fields.get(Element.ICMP_TYPE) << 8
              | fields.get(Element.ICMP_CODE);
      flow.dstPort = icmp == 0 ? flow.dstPort : (int) icmp & 0xffff;
    }
  }

  private static Direction direction(RecordValues fields) {
    if (!fields.has(Element.DIRECTION) || fields.get(Element.DIRECTION) > 1) {
      return Direction.BOTH;
    }
    return fields.get(Element.DIRECTION) == 0 ? Direction.INGRESS : Direction.EGRESS;
  }
}
