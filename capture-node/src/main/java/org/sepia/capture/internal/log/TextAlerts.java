package org.sepia.capture.internal.log;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.log.TextPreset.Counted;

/**
 * The alerts among the lines of a text log. A line that names its program is read by that program's
 * {@link TextPreset}, so one file may hold several; one that names none, by the file's.
 */
final class TextAlerts implements EntryParser {
  /** rsyslog quotes the message, and BSD's syslogd means the line above. */
  private static final Pattern REPEATED =
      Pattern.compile("message repeated (\\d{1,9}) times: \\[ ?(.*)\\]", Pattern.DOTALL);

  private static final Pattern LAST_REPEATED =
      Pattern.compile("(?:\\S++ )??(?:--- )?last message repeated (\\d{1,9}) times?(?: ---)?");

  /** Solaris puts this before a message. */
  private static final Pattern MESSAGE_ID = Pattern.compile("\\[ID \\d++ [\\w.]++\\] ");

  /** sshd admits 100 connections at once that have not logged in. A relay serves many hosts. */
  private static final int CONNECTIONS = 8192;

  private record Client(long high, long low, int port) {}

  private final LogFormat format;
  private final LogTime time;
  private final StampReader stamps;

  /** How the latest line of each recent connection was counted, oldest first. */
  private final Map<Client, Counted> connections = new LinkedHashMap<>();

  private final FlowRecord above = new FlowRecord();
  private @Nullable EntryParser structured;
  private boolean anyWithoutPort;
  private boolean recognised;

  /** Whether a rule has matched the current line. */
  private boolean matched;

  /** Not skipped as unreadable, or a client that wrote these words could spoil a window. */
  private long missedLogins;

  TextAlerts(LogFormat format, LogTime time) {
    this.format = format;
    this.time = time;
    stamps = new StampReader(time);
  }

  @Override
  public boolean parse(String entry, FlowRecord record) throws BadEntryException {
    SyslogLine line = SyslogLine.of(entry);
    Matcher again = line.program().isEmpty() ? LAST_REPEATED.matcher(line.message()) : null;
    if (again != null && again.matches()) {
      record.copy(above);
      record.flows = Long.parseLong(again.group(1));
      record.startMillis = record.endMillis = stamps.millis(line);
      return record.isAlert();
    }
    above.clear();
    String message = line.message();
    again = message.startsWith("[ID ") ? MESSAGE_ID.matcher(message) : null;
    if (again != null && again.lookingAt()) {
      message = message.substring(again.end());
    }
    again = message.startsWith("message repeated") ? REPEATED.matcher(message) : null;
    if (again != null && again.matches()) {
      record.flows = Long.parseLong(again.group(1));
      message = again.group(2).strip();
    }
    matched = false;
    if (!read(line.program(), message, record)) {
      missedLogins += !matched && entry.contains("Failed password") ? 1 : 0;
      return false;
    }
    if (record.endMillis == 0) {
      record.startMillis = record.endMillis = stamps.millis(line);
    }
    above.copy(record);
    return true;
  }

  private boolean read(String program, String message, FlowRecord record) throws BadEntryException {
    for (TextPreset preset : TextPreset.ALL) {
      if (program.isEmpty() ? preset.format() == format : preset.isOf(program)) {
        return read(preset, program, message, record);
      }
    }
    if (FastAlerts.parseMessage(message, record)) {
      return true;
    }
    if (structured == null) {
      structured = LogDetection.ofMessage(message).map(found -> found.parser(time)).orElse(null);
    }
    boolean ofIds = program.startsWith("snort") || program.startsWith("suricata");
    recognised |= ofIds;
    return structured != null
        && (message.startsWith("{") || LogTime.SNORT.matcher(message).lookingAt())
        && structured.parse(message, record);
  }

  private boolean read(TextPreset preset, String program, String message, FlowRecord record)
      throws BadEntryException {
    // The kernel and web servers say much else.
    recognised |=
        !program.isEmpty()
            && (preset.format() == LogFormat.SSHD || preset.format() == LogFormat.FAIL2BAN);
    for (TextPreset.Rule rule : preset.rules()) {
      EntryFields fields = rule.match(message);
      if (fields != null) {
        matched = true;
        recognised |= rule.counted() == Counted.NEVER;
        if (rule.counted() == Counted.NEVER) {
          return false;
        }
        record.protocol = preset.protocol();
        RecordFields.read(fields, preset.signature(), time, record);
        if (preset.format() == LogFormat.ACCESS_LOG) {
          record.download = HttpDownloads.ofAccessLog(fields);
        }
        return preset.rules().size() == 1 || isNews(rule.counted(), record);
      }
    }
    if (program.isEmpty() && format == LogFormat.ACCESS_LOG) {
      throw new BadEntryException("it is in neither the common nor the combined format");
    }
    return false;
  }

  private boolean isNews(Counted counted, FlowRecord record) {
    Counted before =
        connections.put(new Client(record.srcHigh, record.srcLow, record.srcPort), counted);
    anyWithoutPort |= record.srcPort == 0;
    if (anyWithoutPort && before == null && counted != Counted.IN_ADVANCE) {
      // Before OpenSSH 7.2, "Invalid user" names no port.
      before = connections.remove(new Client(record.srcHigh, record.srcLow, 0));
    }
    if (connections.size() > CONNECTIONS) {
      connections.remove(connections.keySet().iterator().next());
    }
    return switch (counted) {
      case ALWAYS -> before != Counted.IN_ADVANCE || --record.flows > 0;
      case AS_LAST_RESORT -> before == null;
      case IN_ADVANCE -> true;
      case NEVER -> false;
    };
  }

  @Override
  public boolean recognisedAny() {
    return recognised;
  }

  @Override
  public void checkNothingIsRight(String file) throws BadInputException {
    if (!recognised) {
      throw new BadInputException(
          file,
          "this is a log with no line of sshd, fail2ban, netfilter, a web server, Snort or Suricata",
          "pick its keys with --pattern, as in 'from (?<key>\\S+)$'");
    }
  }

  @Override
  public List<String> cautions() {
    return missedLogins == 0
        ? List.of()
        : List.of(
            "lines that mention a failed password but are not as sshd and syslog write them ("
                + missedLogins
                + ") are passed over; --pattern can read them");
  }
}
