package org.sepia.capture.internal.log;

import com.google.common.base.Ascii;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A line as syslog, journalctl or fail2ban writes it. It is read from the left, so nothing in the
 * message can pass for the time or the program.
 *
 * @param stamp empty if the line has none, as when a program logs to standard error
 * @param program empty if it names none
 */
record SyslogLine(String stamp, String program, String message) {
  private static final String CLOCK = "\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d{1,9})?";
  private static final String ISO =
      "\\d{4}-\\d\\d-\\d\\d[T ]" + CLOCK + "(?: ?(?:Z|[+-]\\d\\d(?::?\\d\\d)?))?";

  private static final Pattern STAMP =
      Pattern.compile(
          "(?:<\\d{1,3}>(?<version>1 )?)?(?:\\p{L}{2,4} )??(?<stamp>"
              + ("\\p{L}{3,5}\\.? {1,2}\\d\\d?(?: \\d{4})? " + CLOCK + "(?: \\d{4})?")
              + ("|" + ISO + "|\\d{10}\\.\\d{6}")
              + "|\\[ *+\\d++\\.\\d++(?: <[ \\d.*]++>| ++)?\\](?= \\S++ (?:kernel|[^\\s\\[]++\\[\\d++\\]): )"
              + ")(?<utc> UTC| GMT)? ++");

  private static final String CLASSIC = "MMM _0 00:00:00 ";

  /** After the time in RFC 5424: host, program, process, message type and structured data. */
  private static final Pattern RFC_5424 =
      Pattern.compile(
          "\\S++ (\\S++) \\S++ \\S++ (?:-|(?:\\[(?:[^\\]\"]++|\"(?:[^\"\\\\]++|\\\\.)*+\")*+\\])++) *+\\uFEFF?");

  /** A zone's name, the host and the facility may stand before the program. */
  private static final int MOST_WORDS = 4;

  static SyslogLine of(String line) {
    if (hasClassicStamp(line)) {
      return after(line.substring(0, CLASSIC.length() - 1), line, CLASSIC.length());
    }
    Matcher start = STAMP.matcher(line);
    if (!start.lookingAt()) {
      return new SyslogLine("", "", line);
    }
    String stamp = start.group("stamp") + (start.group("utc") == null ? "" : "Z");
    if (start.group("version") != null) {
      Matcher header = RFC_5424.matcher(line).region(start.end(), line.length());
      if (header.lookingAt()) {
        return new SyslogLine(stamp, header.group(1), line.substring(header.end()));
      }
    }
    return after(stamp, line, start.end());
  }

  /** Most lines have one, and this is quicker than {@link #STAMP}. A year or a zone may follow. */
  private static boolean hasClassicStamp(String line) {
    boolean fits =
        line.length() > CLASSIC.length() && Ascii.isLowerCase(line.charAt(CLASSIC.length()));
    for (int i = 0; fits && i < CLASSIC.length(); i++) {
      char c = line.charAt(i);
      fits =
          switch (CLASSIC.charAt(i)) {
            case 'M' -> Character.isLetter(c);
            case '_' -> c == ' ' || (c >= '0' && c <= '9');
            case '0' -> c >= '0' && c <= '9';
            default -> c == CLASSIC.charAt(i);
          };
    }
    return fits;
  }

  private static SyslogLine after(String stamp, String line, int start) {
    int previous = start;
    for (int word = 0, at = previous; word < MOST_WORDS; word++) {
      int end = line.indexOf(' ', at);
      if (end < 0 || line.charAt(at) == '{') {
        break;
      }
      if (line.charAt(end - 1) == ':') {
        // fail2ban pads its name before the process number.
        int from = line.charAt(at) == '[' ? previous : at;
        int bracket = line.indexOf('[', from);
        String program = line.substring(from, bracket < 0 ? end - 1 : Math.min(bracket, end - 1));
        return new SyslogLine(stamp, program.strip(), line.substring(end).strip());
      }
      previous = at;
      at = end;
      while (at < line.length() - 1 && line.charAt(at) == ' ') {
        at++;
      }
    }
    return new SyslogLine(stamp, "", line.substring(start));
  }

  /**
   * Its time, or 0 if it has none that can be read: uptime, say, or a month in another language.
   */
  long millis(LogTime time) {
    try {
      return stamp.isEmpty() ? 0 : time.parseAny(stamp);
    } catch (BadEntryException e) {
      return 0;
    }
  }
}
