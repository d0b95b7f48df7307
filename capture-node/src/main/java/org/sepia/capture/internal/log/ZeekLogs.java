package org.sepia.capture.internal.log;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.flow.FlowRecord;

/**
 * Zeek's conn, notice and dns logs, as JSON or as rows under the latest {@code #fields} line. A
 * connection is one record, from its originator, with the traffic of both directions.
 */
final class ZeekLogs implements EntryParser {
  /** A notice's type is a name in Zeek's language, and becomes a key of bounded width. */
  private static final Pattern NOTE = Pattern.compile("[A-Za-z_][\\w:]{0,63}");

  private static final Pattern SEPARATOR = Pattern.compile("#separator \\\\x(\\p{XDigit}{2})\\s*");

  /** Unlike #N/A, which a spreadsheet may leave at the start of a row. */
  private static final Pattern HEADER = Pattern.compile("#[a-z ]");

  /**
   * For a request or its reply, Zeek's second port is the other's type and not a code. These are
   * the pairs of ICMP and of ICMPv6, each as 256 times the lower type plus the higher.
   */
  private static final Set<Integer> ICMP_PAIRS = Set.of(0x0008, 0x090a, 0x0d0e, 0x0f10, 0x1112);

  private static final Set<Integer> ICMPV6_PAIRS =
      Set.of(0x8081, 0x8283, 0x8586, 0x8788, 0x8b8c, 0x9091);

  /** Logs with the columns of conn or notice, which say again what those say. */
  static final Pattern REPEATING = Pattern.compile("(?:open_conn|conn_long|notice_alarm)(?![a-z])");

  private final LogTime time;
  private final Map<String, Integer> columns = new HashMap<>();
  private int width;
  private Splitter cells = Splitter.on('\t');
  private String unset = "-";
  private @Nullable String path;

  ZeekLogs(LogTime time) {
    this.time = time;
  }

  @Override
  public boolean parse(String entry, FlowRecord record) throws BadEntryException {
    EntryFields fields = fields(entry);
    if (fields == null) {
      return false;
    }
    String log = fields.has("_path") ? fields.get("_path") : path;
    if (log != null && REPEATING.matcher(log).matches()) {
      return false;
    }
    boolean notice = fields.has("note");
    if (!notice && !fields.has("conn_state") && !fields.has("orig_ip_bytes")) {
      if (log == null && !fields.has("query") && !fields.has("trans_id")) {
        throw new BadEntryException("it is no connection, notice or query");
      }
      // There may be several logs in one stream.
      if ((log != null && !log.startsWith("dns"))
          || !Endpoints.setDomain(fields.get("query"), record)) {
        return false;
      }
    }
    record.startMillis = record.endMillis = time.parse(fields.text("ts"));
    fields.addresses(fields.either("id.orig_h", "src"), fields.either("id.resp_h", "dst"), record);
    record.protocol = fields.protocol("proto");
    if (record.protocol == 0 && fields.port("ip_proto") <= 0xff) {
      record.protocol = fields.port("ip_proto"); // 65535 stands for unknown
    } else if (record.protocol == FlowRecord.ICMP && record.ipVersion == 6) {
      record.protocol = FlowRecord.ICMPV6;
    }
    fields.ports("id.orig_p", fields.either("id.resp_p", "p"), record);
    if (record.isIcmp()) {
      record.dstPort = typeAndCode(record);
      record.srcPort = 0;
    }
    if (record.isQuery()) {
      return true;
    }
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

  /** The values of a row or an object, or null for a line of the header. */
  @Nullable EntryFields fields(String entry) throws BadEntryException {
    if (entry.startsWith("#") && HEADER.matcher(entry).lookingAt()) {
      readHeader(entry);
      return null;
    }
    return width == 0 || entry.startsWith("{") ? EntryFields.ofJson(entry) : row(entry);
  }

  private static int typeAndCode(FlowRecord record) {
    int type = record.srcPort;
    int second = record.dstPort;
    Set<Integer> pairs = record.protocol == FlowRecord.ICMP ? ICMP_PAIRS : ICMPV6_PAIRS;
    boolean pair = pairs.contains(256 * Math.min(type, second) + Math.max(type, second));
    return (256 * type + (pair ? 0 : second)) & 0xffff;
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
    } else if (line.startsWith("#path") && words.size() == 2) {
      path = words.get(1);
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
          String cell = column == null ? unset : row.get(column);
          return cell.equals(unset) || cell.equals("(empty)") ? null : cell;
        });
  }
}
