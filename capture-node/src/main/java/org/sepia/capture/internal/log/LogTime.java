package org.sepia.capture.internal.log;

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

  /** Reads a number of seconds as milliseconds. */
  static long millisOf(String seconds) throws BadEntryException {
    if (!SECONDS.matcher(seconds).matches()) {
      throw new BadEntryException("its duration is not a number of seconds");
    }
    BigDecimal millis = new BigDecimal(seconds).movePointRight(3);
    return millis.min(BigDecimal.valueOf(END * 1000)).longValue();
  }

  /** A time of a day whose year is not given. */
  long withoutYear(MonthDay day, LocalTime time) throws BadEntryException {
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
