package org.sepia.capture.internal.log;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a log may leave out of its times.
 *
 * @param zone of times without an offset
 * @param year of dates without one, or null for the latest year in which they have passed
 */
public record LogTime(ZoneId zone, @Nullable Integer year, Clock clock) {
  public static final int FIRST_YEAR = 1970;
  public static final int LAST_YEAR = 2199;

  private static final long END = LocalDate.of(LAST_YEAR + 1, 1, 1).toEpochDay() * 86_400_000;
  private static final Pattern SECONDS =
      Pattern.compile("\\d{1,13}(\\.\\d{1,20})?([eE][+-]?\\d{1,2})?");
  private static final Pattern ISO =
      Pattern.compile(
          "(\\d{4})[-/](\\d\\d)[-/](\\d\\d)[T ](\\d\\d):(\\d\\d):(\\d\\d)(?:[.,](\\d{1,9}))?"
              + " ?(Z|[+-]\\d\\d(?::?\\d\\d)?)?");

  /** As syslog, journalctl and ctime write it. The month may be in another language. */
  private static final Pattern SYSLOG =
      Pattern.compile(
          "(?:\\S{2,5} )?(\\S{3,6}) {1,2}(\\d\\d?)(?: (\\d{4}))? (\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,9})?)(?: (\\d{4}))?");

  private static final Pattern WEB =
      Pattern.compile(
          "(\\d\\d)/(\\w{3})/(\\d{4}):(\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,9})?)( [+-]\\d{4})?");

  static final Pattern SNORT =
      Pattern.compile(
          "(\\d\\d)/(\\d\\d)(?:/(\\d{4}|\\d\\d))?-(\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,9})?)");

  private static final List<String> MONTHS =
      List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");

  /** The host's zone, and no year. */
  public static LogTime local() {
    return new LogTime(ZoneId.systemDefault(), null, Clock.systemUTC());
  }

  /** Reads ISO 8601, or seconds or milliseconds since 1970, as milliseconds since 1970. */
  long parse(String text) throws BadEntryException {
    Matcher iso = ISO.matcher(text);
    if (!iso.matches()) {
      if (!SECONDS.matcher(text).matches()) {
        throw new BadEntryException("its time is not written like 2026-01-31 12:05:00");
      }
      long millis = millisOf(text);
      return checked(millis < END ? millis : millis / 1000);
    }
    try {
      LocalDateTime time =
          LocalDateTime.of(
              number(iso, 1),
              number(iso, 2),
              number(iso, 3),
              number(iso, 4),
              number(iso, 5),
              number(iso, 6));
      String offset = iso.group(8);
      long whole =
          offset == null ? millis(time) : time.toInstant(ZoneOffset.of(offset)).toEpochMilli();
      return checked(whole + (iso.group(7) == null ? 0 : millisOf("0." + iso.group(7))));
    } catch (DateTimeException e) {
      throw impossible();
    }
  }

  /** As {@link #parse}, or as syslog, a web server or Snort writes a time. */
  long parseAny(String text) throws BadEntryException {
    try {
      if (text.indexOf(':') < 0 || text.indexOf('-') == 4) {
        // Microseconds and nanoseconds are cut to milliseconds.
        boolean fine = text.length() >= 16 && CharMatcher.inRange('0', '9').matchesAllOf(text);
        return parse(fine ? text.substring(0, 13) : text);
      }
      Matcher parts = SYSLOG.matcher(text);
      if (parts.matches()) {
        MonthDay day = MonthDay.of(month(parts.group(1)), number(parts, 2));
        LocalTime time = LocalTime.parse(parts.group(4));
        String given = parts.group(3) != null ? parts.group(3) : parts.group(5);
        return given == null
            ? withoutYear(day, time)
            : checked(millis(day.atYear(Integer.parseInt(given)).atTime(time)));
      }
      if (parts.usePattern(WEB).matches()) {
        LocalDate day = LocalDate.of(number(parts, 3), month(parts.group(2)), number(parts, 1));
        return parse(day + "T" + parts.group(4) + Strings.nullToEmpty(parts.group(5)));
      }
      return parts.usePattern(SNORT).matches() ? snort(parts) : parse(text);
    } catch (DateTimeException e) {
      throw impossible();
    }
  }

  private static int month(String name) {
    return MONTHS.indexOf(Ascii.toLowerCase(name)) + 1;
  }

  /** Suricata and Snort 2 put the year last, and Snort 3 puts it first. */
  private long snort(Matcher parts) throws BadEntryException {
    int first = number(parts, 1);
    int second = number(parts, 2);
    LocalTime time = LocalTime.parse(parts.group(4));
    if (parts.group(3) == null) {
      return withoutYear(MonthDay.of(first, second), time);
    }
    int third = number(parts, 3);
    boolean yearFirst =
        first > 12 || (year != null && year == century(first) && year != century(third));
    LocalDate date =
        yearFirst
            ? LocalDate.of(century(first), second, third)
            : LocalDate.of(century(third), first, second);
    return checked(millis(date.atTime(time)));
  }

  private static int century(int year) {
    return year >= 100 ? year : year + (year < 70 ? 2000 : 1900);
  }

  /** Reads a number of seconds as milliseconds. */
  static long millisOf(String seconds) throws BadEntryException {
    if (!SECONDS.matcher(seconds).matches()) {
      throw new BadEntryException("its duration is not a number of seconds");
    }
    BigDecimal millis = new BigDecimal(seconds).movePointRight(3);
    return millis.min(BigDecimal.valueOf(END * 1000)).longValue();
  }

  /** A time of a day whose year is not given. */
  private long withoutYear(MonthDay day, LocalTime time) throws BadEntryException {
    if (year != null) {
      if (!day.isValidYear(year)) {
        throw impossible();
      }
      return checked(millis(day.atYear(year).atTime(time)));
    }
    // A day's grace allows for a wrong zone or clock.
    LocalDate latest = LocalDate.now(clock.withZone(zone)).plusDays(1);
    int guess = latest.getYear();
    while (!day.isValidYear(guess) || day.atYear(guess).isAfter(latest)) {
      guess--;
    }
    return checked(millis(day.atYear(guess).atTime(time)));
  }

  /** In the hour that repeats when clocks go back, it is the last reading that has come. */
  long millis(LocalDateTime time) {
    ZonedDateTime earlier = time.atZone(zone);
    long later = earlier.withLaterOffsetAtOverlap().toInstant().toEpochMilli();
    return later <= clock.millis() + 60_000 ? later : earlier.toInstant().toEpochMilli();
  }

  static long checked(long millis) throws BadEntryException {
    // Exporters that send no time give 0, which printed in another zone may fall before 1970.
    if (millis < -86_400_000 || millis >= END) {
      throw impossible();
    }
    return Math.max(0, millis);
  }

  static BadEntryException impossible() {
    return new BadEntryException("its date is impossible");
  }

  private static int number(Matcher parts, int group) {
    return Integer.parseInt(parts.group(group));
  }
}
