package org.sepia.capture.internal.exports;

import org.sepia.capture.internal.exports.ExportOptions.Direction;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.LinkFrames;
import org.sepia.capture.internal.packet.LinkType;
import org.sepia.capture.internal.packet.Packet;

/**
 * sFlow v5. A flow sample is one packet, however many of its records describe it, and its bytes are
 * those of the frame wherever the sample tells them.
 */
final class Sflow {
  private static final int FLOW_SAMPLE = 1;
  private static final int EXPANDED_FLOW_SAMPLE = 3;
  private static final int RAW_HEADER = 1;
  private static final int ETHERNET_FRAME = 2;
  private static final int IPV4 = 3;
  private static final int IPV6 = 4;
  private static final int GATEWAY = 1003;
  private static final int NO_INTERFACE = 0x3fff_ffff;
  private static final int MOST_SOURCES = 65_536;

  private record DataSource(ExportStream stream, long type, long index) {}

  private final Packet packet = new Packet();
  private final LruMap<DataSource, Long> drops;
  private final DecodedFlows decoded;
  private final Sequences sequences;
  private final ExportProblemCounts problems;

  Sflow(DecodedFlows decoded, Sequences sequences, ExportProblemCounts problems) {
    this.decoded = decoded;
    this.sequences = sequences;
    this.problems = problems;
    drops = new LruMap<>(MOST_SOURCES, problems);
  }

  void decode(Datagram datagram) {
    Xdr in = new Xdr(datagram.data(), datagram.start() + 4, datagram.end());
    long agent = in.address();
    ExportStream stream =
        datagram.stream(ExportFormat.SFLOW, Long.rotateLeft(agent, 32) ^ in.u32());
    sequences.datagram(stream, in.u32());
    in.skip(4); // the uptime; sFlow has no clock
    for (long left = in.u32(); left > 0 && in.isIntact(); left--) {
      long format = in.u32();
      Xdr sample = in.opaque();
      if (in.isIntact() && (format == FLOW_SAMPLE || format == EXPANDED_FLOW_SAMPLE)) {
        sample(stream, sample, format == EXPANDED_FLOW_SAMPLE, datagram.arrivalMillis());
      }
    }
    if (!in.isIntact()) {
      problems.add(ExportProblem.MALFORMED);
    }
  }

  private void sample(ExportStream stream, Xdr in, boolean expanded, long millis) {
    FlowRecord flow = decoded.draft();
    in.skip(4); // the sample's sequence number
    long id = in.u32();
    DataSource source =
        expanded
            ? new DataSource(stream, id, in.u32())
            : new DataSource(stream, id >>> 24, id & 0xff_ffff);
    long rate = in.u32();
    in.skip(4); // the sample pool
    long dropped = in.u32();
    flow.inputInterface = singleInterface(in, expanded);
    flow.outputInterface = singleInterface(in, expanded);
    flow.startMillis = flow.endMillis = millis;
    flow.packets = 1;
    if (!records(in, flow)) {
      problems.add(ExportProblem.MALFORMED);
      return;
    }
    noteDrops(source, dropped);
    if (flow.ipVersion == 0) {
      problems.add(ExportProblem.NOT_IP);
    } else {
      decoded.keep((double) rate, true, direction(source, flow));
    }
  }

  /** The interface's index, or 0 if the packet was discarded, multicast or the device's own. */
  private static long singleInterface(Xdr in, boolean expanded) {
    long first = in.u32();
    long format = expanded ? first : first >>> 30;
    long index = expanded ? in.u32() : first;
    return format == 0 && index != NO_INTERFACE ? index : 0;
  }

  /** A source of type 0 is an interface, which saw the packet either come or go. */
  private static Direction direction(DataSource source, FlowRecord flow) {
    if (source.type() != 0 || source.index() == 0) {
      return Direction.BOTH;
    }
    if (source.index() == flow.inputInterface) {
      return Direction.INGRESS;
    }
    return source.index() == flow.outputInterface ? Direction.EGRESS : Direction.BOTH;
  }

  /** The agent gives a running total. */
  private void noteDrops(DataSource source, long total) {
    Long before = drops.get(source);
    if (before != null && total > before) {
      problems.add(ExportProblem.AGENT_DROPS, total - before);
    }
    drops.put(source, total);
  }

  /** The raw header outranks the agent's own decoding, in whichever order they come. */
  private boolean records(Xdr in, FlowRecord flow) {
    long frameLength = 0;
    boolean fromHeader = false;
    for (long left = in.u32(); left > 0 && in.isIntact(); left--) {
      long format = in.u32();
      Xdr record = in.opaque();
      if (format == RAW_HEADER && !fromHeader) {
        long protocol = record.u32();
        frameLength = record.u32();
        record.skip(4); // how many bytes were stripped
        fromHeader = header(protocol, record.opaque(), frameLength, flow);
      } else if (format == ETHERNET_FRAME && frameLength == 0) {
        frameLength = record.u32();
      } else if ((format == IPV4 || format == IPV6) && flow.ipVersion == 0) {
        decodedByAgent(record, format == IPV6, flow);
      } else if (format == GATEWAY) {
        gateway(record, flow);
      }
      if (!record.isIntact()) {
        return false;
      }
    }
    flow.bytes = frameLength > 0 ? frameLength : flow.bytes;
    return in.isIntact();
  }

  private boolean header(long protocol, Xdr header, long frameLength, FlowRecord flow) {
    LinkType link =
        switch ((int) protocol) {
          case 1 -> LinkType.ETHERNET;
          case 7, 14 -> LinkType.PPP;
          case 11, 12 -> LinkType.RAW;
          case 13 -> LinkType.MPLS;
          case 15 -> LinkType.WIFI;
          default -> null;
        };
    if (link == null) {
      return false;
    }
    int wireLength = (int) Math.min(frameLength, Integer.MAX_VALUE);
    packet.wrap(link, header.data, header.position(), header.remaining(), wireLength);
    if (!LinkFrames.decode(packet)) {
      return false;
    }
    packet.describe(flow);
    return true;
  }

  private static void decodedByAgent(Xdr in, boolean six, FlowRecord flow) {
    flow.ipVersion = six ? 6 : 4;
    flow.bytes = in.u32();
    flow.protocol = (int) in.u32() & 0xff;
    flow.srcHigh = six ? in.u64() : 0;
    flow.srcLow = six ? in.u64() : in.u32();
    flow.dstHigh = six ? in.u64() : 0;
    flow.dstLow = six ? in.u64() : in.u32();
    flow.srcPort = (int) in.u32() & 0xffff;
    flow.dstPort = (int) in.u32() & 0xffff;
    flow.tcpFlags = (int) in.u32() & 0xff;
    flow.tos = (int) in.u32() & 0xff;
  }

  /** The destination's AS ends the path. With no path, it is the router's own. */
  private static void gateway(Xdr in, FlowRecord flow) {
    in.address();
    flow.dstAs = in.u32();
    flow.srcAs = in.u32();
    in.skip(4); // the peer's AS
    for (long segments = in.u32(); segments > 0 && in.isIntact(); segments--) {
      in.skip(4); // whether it is a set or a sequence
      long length = in.u32();
      if (length > 0) {
        in.skip(4 * (length - 1));
        flow.dstAs = in.u32();
      }
    }
  }
}
