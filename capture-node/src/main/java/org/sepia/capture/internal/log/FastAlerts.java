package org.sepia.capture.internal.log;

import com.google.common.base.CharMatcher;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.MonthDay;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;

/** The one-line alerts of Snort 2, Snort 3 and Suricata. */
final class FastAlerts implements EntryParser {
  /** The time, an action such as {@code [Drop]}, and the rule. */
  static final Pattern START =
      Pattern.compile(
          "(\\d\\d)/(\\d\\d)(?:/(\\d{4}|\\d\\d))?-(\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,9})?)"
              + "\\s++(?:\\[\\w++\\]\\s++)?\\[\\*\\*\\]\\s++\\[(\\d{1,10}):(\\d{1,10}):\\d{1,10}\\]");

  private static final String MARK = "[**]";
  private static final Pattern PRIORITY = Pattern.compile("\\[Priority: (\\d{1,9})\\]");
  private static final Pattern PACKET =
      Pattern.compile("\\{([^{}\\s]++)\\}\\s++(\\S++) -> (\\S++)\\s*+");

  private final LogTime time;

  FastAlerts(LogTime time) {
    this.time = time;
  }

  @Override
  public boolean parse(String entry, FlowRecord record) throws BadEntryException {
    Matcher start = START.matcher(entry);
    if (!start.lookingAt()) {
      throw new BadEntryException("it does not begin with a time and a rule's number");
    }
    // The message is free text, so the rest is read from after its closing mark.
    int raw = entry.indexOf("[**] [Raw pkt:");
    int close = entry.lastIndexOf(MARK, raw < 0 ? entry.length() : raw - 1);
    if (close < start.end() || START.matcher(entry).find(start.end())) {
      throw new BadEntryException("it is cut off or run together with another");
    }
    record.startMillis = record.endMillis = millis(start);
    record.signature = Long.parseLong(start.group(5)) + ":" + Long.parseLong(start.group(6));
    String tail = entry.substring(close);
    Matcher priority = PRIORITY.matcher(tail);
    record.severity = priority.find() ? Integer.parseInt(priority.group(1)) : 0;
    int brace = tail.lastIndexOf('{');
    if (brace < 0 && (raw >= 0 || (record.severity > 0 && tail.endsWith("]")))) {
      return true; // a decoder's alert on a frame that holds no IP packet
    }
    Matcher packet = PACKET.matcher(tail.substring(Math.max(0, brace)));
    if (!packet.matches()) {
      throw new BadEntryException("it does not end in a protocol and two addresses");
    }
    record.protocol = Endpoints.protocol(packet.group(1));
    readEnds(packet.group(2), packet.group(3), record);
    return true;
  }

  /**
   * A port follows even an IPv6 address after a bare colon. Snort prints one for TCP and UDP alone,
   * and not for their later fragments; Suricata always does, with ICMP's type and code in them.
   */
  private static void readEnds(String source, String destination, FlowRecord record)
      throws BadEntryException {
    if (!hasPort(source, record) || !hasPort(destination, record)) {
      Endpoints.setAddresses(source, destination, record);
      return;
    }
    int first = source.lastIndexOf(':');
    int second = destination.lastIndexOf(':');
    Endpoints.setAddresses(source.substring(0, first), destination.substring(0, second), record);
    int from = (int) EntryFields.number("port", source.substring(first + 1), 0xffff);
    int to = (int) EntryFields.number("port", destination.substring(second + 1), 0xffff);
    record.srcPort = record.isIcmp() ? 0 : from;
    record.dstPort = record.isIcmp() ? (256 * from + to) & 0xffff : to;
  }

  private static boolean hasPort(String end, FlowRecord record) {
    int colon = end.lastIndexOf(':');
    return colon > 0
        && Prefix.tryParse(CharMatcher.anyOf("[]").trimFrom(end.substring(0, colon))).isPresent()
        && (record.hasPorts() || Prefix.tryParse(end).isEmpty());
  }

  /** Suricata and Snort 2 put the year last, and Snort 3 puts it first. */
  private long millis(Matcher start) throws BadEntryException {
    int first = Integer.parseInt(start.group(1));
    int second = Integer.parseInt(start.group(2));
    try {
      LocalTime clock = LocalTime.parse(start.group(4));
      if (start.group(3) == null) {
        return time.withoutYear(MonthDay.of(first, second), clock);
      }
      int third = Integer.parseInt(start.group(3));
      Integer year = time.year();
      boolean yearFirst =
          first > 12 || (year != null && year == century(first) && year != century(third));
      LocalDate date =
          yearFirst
              ? LocalDate.of(century(first), second, third)
              : LocalDate.of(century(third), first, second);
      return LogTime.checked(time.millis(date.atTime(clock)));
    } catch (DateTimeException e) {
      throw LogTime.impossible();
    }
  }

  private static int century(int year) {
    return year >= 100 ? year : year + (year < 70 ? 2000 : 1900);
  }
}
