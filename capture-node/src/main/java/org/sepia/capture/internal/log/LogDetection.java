package org.sepia.capture.internal.log;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Tells a log's format from its first lines. Lines of syslog and of web servers are set aside
 * before names of fields are looked for, since a user's name there may hold any text.
 */
public final class LogDetection {
  /** A title may stand above a header, and a log may begin in the middle of a line. */
  private static final int FIRST_LINES = 12;

  private static final Pattern TABLE = Pattern.compile("(?i)\"?key\"?(?:[,;\\t].*)?");
  private static final Pattern NO_FLOWS =
      Pattern.compile("\\[\\s*+(" + NfdumpFlows.NO_FLOWS + "|\\]\\s*+$)|" + NfdumpFlows.NO_FLOWS);
  private static final Pattern ZEEK_FIELDS =
      Pattern.compile("(?m)^#fields.*?\\b(?:(note)|(query)|conn_state|orig_ip_bytes)\\b");
  private static final Pattern ZEEK_PATH =
      Pattern.compile("(?m)^#path\\W++(\\w++)|[{,]\\s*+\"_path\"\\s*+:\\s*+\"(\\w++)");
  private static final Pattern ZEEK_START = Pattern.compile("#separator |\\{\"(?:ts|_path)\":");
  private static final Pattern SNORT_ROW =
      Pattern.compile("(?:[^,]{0,200}+, ?){0,20}?" + LogTime.SNORT + " ?,");
  private static final Set<String> SNORT_COLUMNS =
      Set.of("src_ap", "sig_id", "pkt_num", "sid", "rule");
  private static final Set<String> AWS_COLUMNS =
      Set.of("srcaddr", "dstaddr", "pkt_srcaddr", "pkt_dstaddr");

  /** JSON with a member of each of some names. */
  private record Members(LogFormat format, List<Pattern> names) {
    Members(LogFormat format, String... names) {
      this(
          format,
          Stream.of(names)
              .map(
                  name ->
                      Pattern.compile(
                          "[{,]\\s*+\"(?:"
                              + name.replace("=", "\"\\s*+:\\s*+\"")
                              + (name.contains("=") ? ")" : ")\"\\s*+:")))
              .toList());
    }
  }

  private static final List<Members> JSON =
      List.of(
          new Members(LogFormat.GOFLOW2_JSON, "time_received_ns|time_flow_end_ns"),
          new Members(LogFormat.GOFLOW2_JSON, "TimeReceived|TimeFlowEnd", "SrcAddr|DstAddr|Bytes"),
          new Members(LogFormat.SURICATA_EVE, "event_type"),
          new Members(LogFormat.NFDUMP_JSON, "export_sysid|t_first|src[46]_addr"),
          new Members(LogFormat.ZEEK_CONN, "ts", "conn_state|orig_ip_bytes"),
          new Members(LogFormat.ZEEK_NOTICE, "ts", "note"),
          new Members(LogFormat.ZEEK_DNS, "ts", "query", "trans_id|qtype_name|id[._]orig_h"),
          new Members(LogFormat.COWRIE, "eventid=cowrie\\."),
          new Members(LogFormat.SNORT_JSON, "src_ap|dst_ap|pkt_gen"),
          new Members(LogFormat.SNORT_JSON, "src_addr|dst_addr", "rule=\\d++:\\d++:"),
          new Members(LogFormat.SNORT_JSON, "src_addr|dst_addr", "sid"));

  private LogDetection() {}

  /** The format of a file that begins with this text. */
  public static Optional<LogFormat> of(String start) {
    List<String> lines = start.lines().map(LogDetection::unwrapped).toList();
    if (!lines.isEmpty() && TABLE.matcher(lines.get(0)).matches()) {
      return Optional.empty();
    }
    List<String> rest = new ArrayList<>();
    Multiset<LogFormat> texts = LinkedHashMultiset.create();
    for (String line : lines) {
      SyslogLine parts = SyslogLine.of(line);
      Optional<LogFormat> text = text(parts);
      if (text.isPresent()) {
        texts.add(text.get());
      } else if (!parts.program().isEmpty() && ofMessage(parts.message()).isEmpty()) {
        texts.add(LogFormat.SYSLOG);
      } else {
        rest.add(line);
      }
    }
    Optional<LogFormat> structured = structured(rest);
    if (structured.isPresent()) {
      return structured;
    }
    // A fast alert or a row after syslog's header is read as a message.
    return texts.elementSet().stream()
        .max(
            Comparator.comparingInt(format -> format == LogFormat.SYSLOG ? 0 : texts.count(format)))
        .filter(format -> format != LogFormat.SYSLOG || texts.size() * 2 >= rest.size())
        .or(
            () ->
                rest.stream()
                    .map(SyslogLine::of)
                    .filter(line -> !line.program().isEmpty())
                    .findAny()
                    .map(line -> LogFormat.SNORT_SYSLOG));
  }

  /** The format of a log that is followed, from any one of its lines. */
  public static LogFormat ofLine(String line) throws BadEntryException {
    if (unwrapped(line).startsWith("#")) {
      return LogFormat.ZEEK_OTHER; // one parser reads all of them
    }
    return of(line)
        .filter(format -> format != LogFormat.NFDUMP_CSV && format != LogFormat.REQUEST_TABLE)
        .orElseThrow(() -> new BadEntryException("it is of no log that can be followed"));
  }

  /** The format of a log that a program sends to syslog, from one message. */
  static Optional<LogFormat> ofMessage(String message) {
    return message.startsWith("{") || LogTime.SNORT.matcher(message).lookingAt()
        ? structured(List.of(message)).filter(format -> !format.contents().isEmpty())
        : Optional.empty();
  }

  /** Whether the first line of this text names columns, or is another line of Zeek's header. */
  public static boolean isHeader(String text) {
    String line = text.lines().findFirst().orElse("").replace("\u00ef\u00bb\u00bf", "");
    return line.startsWith("#")
        || !PresetRows.header(FieldPreset.AWS_VPC, line).isEmpty()
        || !PresetRows.header(FieldPreset.SNORT, line).isEmpty();
  }

  /** Whether a Zeek log of this name says again what conn or notice says. */
  public static boolean repeatsAnother(String name) {
    return ZeekLogs.REPEATING.matcher(name).lookingAt();
  }

  private static String unwrapped(String line) {
    try {
      return ShippedEntries.unwrap(line.strip()).line();
    } catch (BadEntryException cutOff) {
      return line;
    }
  }

  private static Optional<LogFormat> text(SyslogLine line) {
    if (FastAlerts.MESSAGE.matcher(line.message()).lookingAt()) {
      return Optional.of(LogFormat.SNORT_SYSLOG);
    }
    boolean json = line.message().startsWith("{") || line.message().startsWith("\"");
    return json ? Optional.empty() : TextPreset.of(line).map(TextPreset::format);
  }

  private static Optional<LogFormat> structured(List<String> lines) {
    String text = String.join("\n", lines);
    List<String> paths =
        ZEEK_PATH
            .matcher(text)
            .results()
            .map(path -> path.group(path.group(1) == null ? 2 : 1))
            .toList();
    if (!paths.isEmpty() && paths.stream().allMatch(LogDetection::repeatsAnother)) {
      return Optional.of(LogFormat.ZEEK_OTHER);
    }
    Matcher fields = ZEEK_FIELDS.matcher(text);
    if (fields.find()) {
      return Optional.of(
          fields.group(1) != null
              ? LogFormat.ZEEK_NOTICE
              : fields.group(2) != null ? LogFormat.ZEEK_DNS : LogFormat.ZEEK_CONN);
    }
    for (Members members : JSON) {
      if (members.names().stream().allMatch(name -> name.matcher(text).find())) {
        return Optional.of(members.format());
      }
    }
    if (NO_FLOWS.matcher(text).lookingAt()) {
      return Optional.of(LogFormat.NFDUMP_JSON);
    }
    if (ZEEK_START.matcher(text).lookingAt()) {
      return Optional.of(LogFormat.ZEEK_OTHER);
    }
    return lines.stream().limit(FIRST_LINES).flatMap(line -> row(line).stream()).findFirst();
  }

  private static Optional<LogFormat> row(String line) {
    if (FastAlerts.START.matcher(line).lookingAt()) {
      return Optional.of(LogFormat.SNORT_FAST);
    }
    if (SNORT_ROW.matcher(line).lookingAt()
        || !Collections.disjoint(PresetRows.header(FieldPreset.SNORT, line), SNORT_COLUMNS)) {
      return Optional.of(LogFormat.SNORT_CSV);
    }
    if (SquidLines.LINE.matcher(line).lookingAt()) {
      return Optional.of(LogFormat.SQUID);
    }
    if (DownloadRows.isHeader(line)) {
      return Optional.of(LogFormat.REQUEST_TABLE);
    }
    if (NfdumpCsv.begins(line)) {
      return Optional.of(LogFormat.NFDUMP_CSV);
    }
    List<String> names = PresetRows.header(FieldPreset.AWS_VPC, line);
    boolean ofAws = names.contains("protocol") || !line.contains(",");
    return (ofAws && !Collections.disjoint(names, AWS_COLUMNS))
            || !PresetRows.layout(FieldPreset.AWS_VPC, line).isEmpty()
        ? Optional.of(LogFormat.AWS_VPC)
        : Optional.empty();
  }
}
