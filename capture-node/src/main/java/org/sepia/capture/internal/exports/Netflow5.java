package org.sepia.capture.internal.exports;

import static org.sepia.capture.internal.packet.BigEndian.u16;
import static org.sepia.capture.internal.packet.BigEndian.u32;
import static org.sepia.capture.internal.packet.BigEndian.u8;

import org.sepia.capture.internal.exports.ExportOptions.Direction;
import org.sepia.capture.internal.flow.FlowRecord;

/** NetFlow v5: a header and records of one fixed layout. */
record Netflow5(DecodedFlows decoded, Sequences sequences, ExportProblemCounts problems) {
  private static final int HEADER = 24;
  private static final int RECORD = 48;

  void decode(Datagram datagram) {
    byte[] data = datagram.data();
    int start = datagram.start();
    int count = u16(data, start + 2);
    long uptime = u32(data, start + 4);
    long exported =
        datagram.exportMillis(u32(data, start + 8) * 1000 + u32(data, start + 12) / 1_000_000);
    ExportStream stream = datagram.stream(ExportFormat.NETFLOW5, u16(data, start + 20));
    sequences.records(stream, u32(data, start + 16), count);
    // The top two bits are the sampling mode, which many exporters leave at 0 although they sample.
    int sampling = u16(data, start + 22);
    int whole = Math.min(count, (datagram.end() - start - HEADER) / RECORD);
    problems.add(ExportProblem.MALFORMED, count - whole);
    for (int i = 0; i < whole; i++) {
      int at = start + HEADER + i * RECORD;
      FlowRecord flow = decoded.draft();
      flow.ipVersion = 4;
      flow.srcLow = u32(data, at);
      flow.dstLow = u32(data, at + 4);
      flow.inputInterface = u16(data, at + 12);
      flow.outputInterface = u16(data, at + 14);
      flow.packets = u32(data, at + 16);
      flow.bytes = u32(data, at + 20);
      long first = FlowTimes.ofUptime(u32(data, at + 24), uptime, exported);
      long last = FlowTimes.ofUptime(u32(data, at + 28), uptime, exported);
      FlowTimes.set(flow, first, last, exported, problems);
      flow.srcPort = u16(data, at + 32);
      flow.dstPort = u16(data, at + 34);
      flow.tcpFlags = u8(data, at + 37);
      flow.protocol = u8(data, at + 38);
      flow.tos = u8(data, at + 39);
      flow.srcAs = u16(data, at + 40);
      flow.dstAs = u16(data, at + 42);
      decoded.keep(sampling & 0x3fff, sampling != 0, Direction.BOTH);
    }
  }
}
