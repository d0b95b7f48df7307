package org.sepia.capture.internal.log;

import com.google.common.base.CharMatcher;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;

/** The one-line alerts of Snort 2, Snort 3 and Suricata: in a fast log, or as syslog's message. */
final class FastAlerts implements EntryParser {
  private static final String ACTION = "(?:\\[\\w++\\]\\s++)?";
  private static final String RULE = "\\[(?<gid>\\d{1,10}):(?<sid>\\d{1,10}):\\d{1,10}\\]";

  /** The time, an action such as {@code [Drop]}, and the rule. */
  static final Pattern START =
      Pattern.compile("(?<time>" + LogTime.SNORT + ")\\s++" + ACTION + "\\[\\*\\*\\]\\s++" + RULE);

  /** A message to syslog has neither the time nor the marks. */
  static final Pattern MESSAGE = Pattern.compile(ACTION + RULE + " ");

  private static final String MARK = "[**]";
  private static final Pattern PRIORITY = Pattern.compile("\\[Priority: (\\d{1,9})\\]");
  private static final Pattern PACKET =
      Pattern.compile("\\{([^{}\\s]++)\\}\\s++(\\S++) -> (\\S++)\\s*+");

  private static final Pattern NOT_IP = Pattern.compile("\\{\\w++\\}\\s++->\\s*+");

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
    record.startMillis = record.endMillis = time.parseAny(start.group("time"));
    read(start, entry.substring(close), record);
    return true;
  }

  /** Reads an alert that was sent to syslog, or returns false if the message is something else. */
  static boolean parseMessage(String message, FlowRecord record) throws BadEntryException {
    Matcher start = MESSAGE.matcher(message);
    if (!start.lookingAt()) {
      return false;
    }
    read(start, message.substring(Math.max(0, message.lastIndexOf("[Priority: "))), record);
    return true;
  }

  private static void read(Matcher rule, String tail, FlowRecord record) throws BadEntryException {
    record.signature = Long.parseLong(rule.group("gid")) + ":" + Long.parseLong(rule.group("sid"));
    Matcher priority = PRIORITY.matcher(tail);
    record.severity = priority.find() ? Integer.parseInt(priority.group(1)) : 0;
    int brace = tail.lastIndexOf('{');
    boolean withoutIp =
        brace < 0
            ? tail.contains("[Raw pkt:") || (record.severity > 0 && tail.endsWith("]"))
            : NOT_IP.matcher(tail.substring(brace)).matches();
    if (withoutIp) {
      return; // as for ARP, or a frame that cannot be decoded
    }
    Matcher packet = PACKET.matcher(tail.substring(Math.max(0, brace)));
    if (!packet.matches()) {
      throw new BadEntryException("it does not end in a protocol and two addresses");
    }
    record.protocol = Endpoints.protocol(packet.group(1));
    readEnds(packet.group(2), packet.group(3), record);
  }

  /**
   * A port follows even an IPv6 address after a bare colon. Snort prints one for TCP and UDP alone,
   * and not for their later fragments; Suricata always does, with ICMP's type and code in them.
   */
  private static void readEnds(String source, String destination, FlowRecord record)
      throws BadEntryException {
    if (!hasPort(source, record) || !hasPort(destination, record)) {
      Endpoints.setAddresses(source, destination, record);
      record.absent |= FlowRecord.SRC_PORT | FlowRecord.DST_PORT;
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
}
