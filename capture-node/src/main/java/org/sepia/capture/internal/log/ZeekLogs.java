package org.sepia.capture.internal.log;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sepia.capture.internal.flow.FlowRecord;

/**
 * Zeek's conn and notice logs, as JSON or as rows under the latest {@code #fields} line. A
 * connection is one record, from its originator, with the traffic of both directions.
 */
final class ZeekLogs implements EntryParser {
  /** A notice's type is a name in Zeek's language, and becomes a key of bounded width. */
  private static final Pattern NOTE = Pattern.compile("[A-Za-z_][\\w:]{0,63}");

  private static final Pattern SEPARATOR = Pattern.compile("#separator \\\\x(\\p{XDigit}{2})\\s*");

  /** Unlike #N/A, which a spreadsheet may leave at the start of a row. */
  private static final Pattern HEADER = Pattern.compile("#[a-z ]");

  private final LogTime time;
  private final Map<String, Integer> columns = new HashMap<>();
  private int width;
  private Splitter cells = Splitter.on('\t');
  private String unset = "-";

  ZeekLogs(LogTime time) {
    this.time = time;
  }

  @Override
  public boolean parse(String entry, FlowRecord record) throws BadEntryException {
    if (entry.startsWith("#") && HEADER.matcher(entry).lookingAt()) {
      readHeader(entry);
      return false;
    }
    EntryFields fields =
        width == 0 || entry.startsWith("{") ? EntryFields.ofJson(entry) : row(entry);
    boolean notice = fields.has("note");
    if (!notice && !fields.has("conn_state") && !fields.has("orig_ip_bytes")) {
      if (fields.has("_path")) {
        return false; // several logs in one stream
      }
      throw new BadEntryException("it is neither a connection nor a notice");
    }
    record.startMillis = record.endMillis = time.parse(fields.text("ts"));
    fields.addresses(fields.either("id.orig_h", "src"), fields.either("id.resp_h", "dst"), record);
    record.protocol = fields.protocol("proto");
    if (record.protocol == 0 && fields.port("ip_proto") <= 0xff) {
      record.protocol = fields.port("ip_proto"); // 65535 stands for unknown
    } else if (record.protocol == FlowRecord.ICMP && record.ipVersion == 6) {
      record.protocol = FlowRecord.ICMPV6;
    }
    int from = fields.port("id.orig_p");
    int to = fields.port(fields.either("id.resp_p", "p"));
    record.srcPort = record.isIcmp() ? 0 : from;
    record.dstPort = record.isIcmp() ? (256 * from + to) & 0xffff : to;
    if (notice) {
      record.signature = note(fields.text("note"));
      return true;
    }
    record.packets = fields.counter("orig_pkts") + fields.counter("resp_pkts");
    // orig_bytes and resp_bytes follow sequence numbers, and can be wrong by gigabytes.
    record.bytes = fields.counter("orig_ip_bytes") + fields.counter("resp_ip_bytes");
    // A negative duration comes of a clock that was set back.
    if (fields.has("duration") && !fields.text("duration").startsWith("-")) {
      record.endMillis += LogTime.millisOf(fields.text("duration"));
    }
    return true;
  }

  private static String note(String note) throws BadEntryException {
    if (!NOTE.matcher(note).matches() || InetAddresses.isInetAddress(note)) {
      throw new BadEntryException("its note is not a name of at most 64 characters");
    }
    return note;
  }

  private void readHeader(String line) {
    Matcher separator = SEPARATOR.matcher(line);
    if (separator.matches()) {
      cells = Splitter.on((char) Integer.parseInt(separator.group(1), 16));
      return;
    }
    List<String> words = cells.trimResults().omitEmptyStrings().splitToList(line);
    if (line.startsWith("#unset_field") && words.size() == 2) {
      unset = words.get(1);
    } else if (line.startsWith("#fields") && words.size() > 1) {
      width = words.size() - 1;
      columns.clear();
      for (int i = 0; i < width; i++) {
        columns.put(words.get(i + 1), i);
      }
    }
  }

  private EntryFields row(String line) throws BadEntryException {
    List<String> row = RowSplitter.checked(cells.trimResults().splitToList(line), width);
    return new EntryFields(
        name -> {
          Integer column = columns.get(name);
          return column == null || row.get(column).equals(unset) ? null : row.get(column);
        });
  }
}
