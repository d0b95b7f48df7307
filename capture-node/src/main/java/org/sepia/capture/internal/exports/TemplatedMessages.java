package org.sepia.capture.internal.exports;

import static org.sepia.capture.internal.packet.BigEndian.u16;
import static org.sepia.capture.internal.packet.BigEndian.u32;

/** NetFlow v9 and IPFIX: sets of templates, and sets of records laid out by them. */
final class TemplatedMessages {
  /** Each is filed twice, so this is room for half as many. */
  static final int MOST_TEMPLATES = 32_768;

  private static final int FIRST_DATA_SET = 256;
  private static final int UNCOUNTED = -1;

  private record Key(ExportStream stream, int id) {}

  private final LruMap<Key, Template> templates;
  private final RecordValues fields = new RecordValues();
  private final DataRecords records;
  private final Sequences sequences;
  private final ExportProblemCounts problems;

  TemplatedMessages(
      DecodedFlows decoded,
      Sequences sequences,
      RunningTotals totals,
      ExportProblemCounts problems) {
    this.sequences = sequences;
    this.problems = problems;
    templates = new LruMap<>(MOST_TEMPLATES, problems);
    records = new DataRecords(decoded, totals, problems);
  }

  /** The header's count is of no use: exporters differ on what it counts. */
  void netflow9(Datagram datagram) {
    byte[] data = datagram.data();
    int at = datagram.start();
    ExportStream stream = datagram.stream(ExportFormat.NETFLOW9, u32(data, at + 16));
    long exported = datagram.exportMillis(u32(data, at + 8) * 1000);
    sequences.datagram(stream, u32(data, at + 12));
    sets(new ExportHeader(stream, exported, u32(data, at + 4)), data, at + 20, datagram.end());
  }

  /** A datagram should hold one message, but some hold several. */
  void ipfix(Datagram datagram) {
    byte[] data = datagram.data();
    int at = datagram.start();
    while (at + 16 <= datagram.end() && u16(data, at) == 10 && u16(data, at + 2) >= 16) {
      int end = Math.min(at + u16(data, at + 2), datagram.end());
      ExportStream stream = datagram.stream(ExportFormat.IPFIX, u32(data, at + 12));
      long exported = datagram.exportMillis(u32(data, at + 4) * 1000);
      int count =
          sets(new ExportHeader(stream, exported, ExportHeader.NO_UPTIME), data, at + 16, end);
      if (count == UNCOUNTED) {
        sequences.forget(stream);
      } else {
        sequences.records(stream, u32(data, at + 8), count);
      }
      at = end;
    }
    expectPadding(data, at, datagram.end());
  }

  /** Returns the number of data records, or {@link #UNCOUNTED} if some could not be read. */
  private int sets(ExportHeader message, byte[] data, int start, int end) {
    int templateSet = message.isIpfix() ? 2 : 0;
    int count = 0;
    boolean whole = true;
    int at = start;
    while (at + 4 <= end && u16(data, at + 2) >= 4) {
      int id = u16(data, at);
      int setEnd = at + u16(data, at + 2);
      if (setEnd > end) {
        problems.add(ExportProblem.MALFORMED);
        whole = false;
        setEnd = end;
      }
      if (id >= FIRST_DATA_SET) {
        int read = dataSet(message, id, data, at + 4, setEnd);
        whole &= read != UNCOUNTED;
        count += read;
      } else if ((id & ~1) == templateSet) {
        templateSet(message, id != templateSet, data, at + 4, setEnd);
      } else {
        problems.add(ExportProblem.MALFORMED);
      }
      at = setEnd;
    }
    return expectPadding(data, at, end) && whole ? count : UNCOUNTED;
  }

  private void templateSet(ExportHeader message, boolean options, byte[] data, int start, int end) {
    int at = start;
    while (at + 4 <= end && u16(data, at) != 0) {
      if (message.isIpfix() && u16(data, at + 2) == 0) {
        // A withdrawal, which RFC 7011, section 8.4, has us ignore over UDP.
        at += 4;
        continue;
      }
      Key exact = new Key(message.stream(), u16(data, at));
      Key loose = new Key(message.stream().onAnyPort(), exact.id());
      Template template = Template.parse(data, at + 2, end, message.isIpfix(), options);
      if (template == null || exact.id() < FIRST_DATA_SET) {
        // The old layout would turn the new records into nonsense.
        templates.remove(exact);
        templates.remove(loose);
        problems.add(ExportProblem.MALFORMED);
        return;
      }
      templates.put(exact, template);
      templates.put(loose, template);
      at = template.definitionEnd;
    }
  }

  private int dataSet(ExportHeader message, int id, byte[] data, int start, int end) {
    // Two processes on one host differ only in their port, yet some exporters keep changing theirs.
    Template template = templates.get(new Key(message.stream(), id));
    if (template == null) {
      template = templates.get(new Key(message.stream().onAnyPort(), id));
    }
    if (template == null) {
      problems.add(ExportProblem.NO_TEMPLATE);
      return UNCOUNTED;
    }
    int count = 0;
    for (int at = start; end - at >= template.shortestRecord; count++) {
      at = fields.read(template, data, at, end);
      if (at == RecordValues.CUT_SHORT) {
        problems.add(ExportProblem.MALFORMED);
        return UNCOUNTED;
      }
      if (template.options) {
        records.options(fields, message);
      } else {
        records.flow(id, template, fields, message);
      }
    }
    return count;
  }

  /** Some exporters fill the datagram with zeros. Anything else of a set's size is damage. */
  private boolean expectPadding(byte[] data, int start, int end) {
    for (int at = start; at < end && end - start >= 4; at++) {
      if (data[at] != 0) {
        problems.add(ExportProblem.MALFORMED);
        return false;
      }
    }
    return true;
  }
}
