package org.sepia.capture.internal.exports;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import org.sepia.capture.internal.flow.FlowRecord;

/**
 * A total counter, such as {@code octetTotalCount}, repeats all that the flow's earlier records
 * said. This marks what is repeated, so that jobs count it once. A flow is known by its key and its
 * start, so an exporter that starts a flow anew with each record, as YAF does, repeats nothing.
 */
public final class RunningTotals {
  private static final int MOST_OPEN = 131_072;
  private static final int MOST_IDLE = 16_384;

  // Values of flowEndReason. YAF marks a continued flow in the top bit.
  private static final long REASON = 0x7f;
  private static final long NOT_GIVEN = 0;
  private static final long IDLE_TIMEOUT = 1;
  private static final long ACTIVE_TIMEOUT = 2;

  /** A flow that is younger at the first export is unlikely to have been reported before it. */
  private static final long USUAL_ACTIVE_TIMEOUT_MILLIS = 60_000;

  private static final long WRAP = 1L << 32;

  private record Reported(long packets, long bytes, long endMillis) {}

  private long forgotten;
  private final LruMap<Long, Reported> open = new LruMap<>(MOST_OPEN, () -> forgotten++);

  /** Few exporters take an idle flow up again, so forgetting one is no loss to speak of. */
  private final LruMap<Long, Reported> idle = new LruMap<>(MOST_IDLE, () -> {});

  private long firstExport;

  void note(
      ExportHeader message, RecordValues fields, FlowRecord flow, ExportProblemCounts problems) {
    firstExport = firstExport == 0 ? message.exportMillis() : firstExport;
    long start = start(fields, flow);
    long key = key(message.stream(), fields, flow, start);
    Reported before = open.remove(key);
    before = before == null ? idle.remove(key) : before;
    Reported after = new Reported(flow.packets, flow.bytes, flow.endMillis);
    if (before == null) {
      if (flow.startMillis < firstExport - USUAL_ACTIVE_TIMEOUT_MILLIS) {
        problems.add(ExportProblem.EARLIER_TOTALS);
        flow.earlierTotal = true;
      }
    } else if (flow.packets >= before.packets() && flow.bytes >= before.bytes()) {
      flow.repeatedPackets = before.packets();
      flow.repeatedBytes = before.bytes();
    } else if (flow.endMillis < before.endMillis()) { // overtaken on the way
      flow.repeatedPackets = flow.packets;
      flow.repeatedBytes = flow.bytes;
      after = before;
    } else if (flow.packets > before.packets() && before.bytes() < WRAP) {
      // More packets in fewer bytes: a counter of 32 bits has wrapped, if the packets can fill it.
      long added = flow.bytes + WRAP - before.bytes();
      if (added / (flow.packets - before.packets()) <= 0xffff) {
        flow.bytes += WRAP;
        flow.repeatedPackets = before.packets();
        flow.repeatedBytes = before.bytes();
      }
    }
    long reason = fields.get(Element.END_REASON) & REASON;
    if (reason == NOT_GIVEN || reason == ACTIVE_TIMEOUT) {
      open.put(key, after);
      problems.add(ExportProblem.FORGOTTEN, forgotten);
      forgotten = 0;
    } else if (reason == IDLE_TIMEOUT && start != 0) {
      idle.put(key, after);
    }
  }

  /** As the record states it, or 0. A time worked out from the export's would vary. */
  private static long start(RecordValues fields, FlowRecord flow) {
    long stated =
        fields.get(Element.START_MILLIS)
            | fields.get(Element.START_NTP)
            | fields.get(Element.START_SECONDS)
            | fields.get(Element.START_UPTIME);
    boolean derived =
        fields.has(Element.END_MILLIS) && fields.has(Element.DURATION_MILLIS) && stated == 0;
    return derived ? flow.startMillis : stated;
  }

  private static long key(ExportStream stream, RecordValues fields, FlowRecord flow, long start) {
    Hasher key =
        Hashing.murmur3_128()
            .newHasher()
            .putLong(stream.exporter().high())
            .putLong(stream.exporter().low())
            .putLong(stream.domain())
            .putLong(start)
            .putLong(flow.srcHigh)
            .putLong(flow.srcLow)
            .putLong(flow.dstHigh)
            .putLong(flow.dstLow)
            .putInt(flow.protocol)
            .putInt(flow.srcPort)
            .putInt(flow.dstPort)
            .putInt(flow.tos)
            .putLong(flow.inputInterface)
            .putLong(fields.get(Element.DIRECTION))
            .putLong(fields.get(Element.FLOW_ID))
            .putLong(fields.get(Element.OTHER_KEYS));
    // These follow the route, which may change during a flow, unless they are what defines it.
    if (flow.ipVersion == 0 || fields.get(Element.DIRECTION) == 1) {
      key.putLong(flow.outputInterface);
    }
    if (flow.ipVersion == 0) {
      key.putLong(flow.srcAs).putLong(flow.dstAs);
    }
    return key.hash().asLong();
  }
}
