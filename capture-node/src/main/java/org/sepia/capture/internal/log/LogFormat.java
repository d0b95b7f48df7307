package org.sepia.capture.internal.log;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The kinds of text that hold flows or alerts. */
public enum LogFormat {
  NFDUMP_CSV,
  NFDUMP_JSON,
  GOFLOW2_JSON,
  SURICATA_EVE,
  SNORT_FAST,
  ZEEK_CONN,
  ZEEK_NOTICE;

  /** A title may stand above a header, and a log may begin in the middle of a line. */
  private static final int FIRST_LINES = 12;

  private static final Pattern EVE = member("event_type");
  private static final Pattern NFDUMP = member("export_sysid|t_first|src[46]_addr");
  private static final Pattern NO_FLOWS =
      Pattern.compile("\\[\\s*+(" + NfdumpFlows.NO_FLOWS + "|\\]\\s*+$)|" + NfdumpFlows.NO_FLOWS);
  private static final Pattern GOFLOW2 = member("time_received_ns|time_flow_end_ns");
  private static final Pattern TIMED = member("ts");
  private static final Pattern CONN = member("conn_state|orig_ip_bytes");
  private static final Pattern NOTICE = member("note");
  private static final Pattern FIELDS =
      Pattern.compile("(?m)^#fields.*?\\b(?:(note)|conn_state|orig_ip_bytes)\\b");

  private static Pattern member(String names) {
    return Pattern.compile("[{,]\\s*+\"(" + names + ")\"\\s*+:");
  }

  /** The format of a file that begins with this text. */
  public static Optional<LogFormat> of(String start) {
    Matcher fields = FIELDS.matcher(start);
    if (fields.find()) {
      return Optional.of(fields.group(1) == null ? ZEEK_CONN : ZEEK_NOTICE);
    }
    if (GOFLOW2.matcher(start).find()) {
      return Optional.of(GOFLOW2_JSON);
    }
    if (EVE.matcher(start).find()) {
      return Optional.of(SURICATA_EVE);
    }
    if (NFDUMP.matcher(start).find() || NO_FLOWS.matcher(start).lookingAt()) {
      return Optional.of(NFDUMP_JSON);
    }
    if (TIMED.matcher(start).find() && CONN.matcher(start).find()) {
      return Optional.of(ZEEK_CONN);
    }
    if (TIMED.matcher(start).find() && NOTICE.matcher(start).find()) {
      return Optional.of(ZEEK_NOTICE);
    }
    List<String> lines = start.lines().map(String::strip).limit(FIRST_LINES).toList();
    if (lines.stream().anyMatch(line -> FastAlerts.START.matcher(line).lookingAt())) {
      return Optional.of(SNORT_FAST);
    }
    return lines.stream().anyMatch(NfdumpCsv::begins) ? Optional.of(NFDUMP_CSV) : Optional.empty();
  }

  /** The format of a log that is followed, from any one of its lines. */
  public static LogFormat ofLine(String line) throws BadEntryException {
    if (line.startsWith("#")) {
      return ZEEK_CONN; // the same parser reads notices
    }
    return of(line)
        .filter(format -> format != NFDUMP_CSV)
        .orElseThrow(() -> new BadEntryException("it is of no log that can be followed"));
  }

  public EntryParser parser(LogTime time) {
    return switch (this) {
      case NFDUMP_CSV -> new NfdumpCsv(time);
      case NFDUMP_JSON -> new NfdumpFlows(time);
      case GOFLOW2_JSON -> new GoflowRecords();
      case SURICATA_EVE -> new EveEvents(time);
      case SNORT_FAST -> new FastAlerts(time);
      case ZEEK_CONN, ZEEK_NOTICE -> new ZeekLogs(time);
    };
  }

  public boolean holdsAlerts() {
    return this == SURICATA_EVE || this == SNORT_FAST || this == ZEEK_NOTICE;
  }

  public boolean holdsFlows() {
    return this != SNORT_FAST && this != ZEEK_NOTICE;
  }

  /** The name that {@code sepia inspect} prints. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
