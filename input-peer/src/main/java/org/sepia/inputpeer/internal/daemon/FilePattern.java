package org.sepia.inputpeer.internal.daemon;

import com.google.common.collect.ImmutableSortedMap;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.edition.Batch;

/** The name of each window's file, with fields for the window's start as in {@code strftime}. */
final class FilePattern {
  private static final Pattern FIELD = Pattern.compile("%(.?)");
  private static final ImmutableSortedMap<String, String> FORMATS =
      ImmutableSortedMap.of(
          "Y",
          "uuuu",
          "y",
          "uu",
          "m",
          "MM",
          "d",
          "dd",
          "j",
          "DDD",
          "F",
          "uuuu-MM-dd",
          "H",
          "HH",
          "M",
          "mm",
          "S",
          "ss",
          "z",
          "xx");

  /** The times of files are coarser than the clock, and may be another host's. */
  private static final Duration CLOCK_SLACK = Duration.ofMillis(250);

  private final String place;
  private final Path folder;
  private final String pattern;
  private final ZoneId zone;

  /** Relative to a folder; messages say that it stands at {@code place}. */
  FilePattern(String place, Path folder, String pattern, ZoneId zone) {
    this.place = place;
    this.folder = folder;
    this.pattern = pattern;
    this.zone = zone;
    name(Instant.EPOCH); // refuses an unknown field
  }

  Path name(Instant start) {
    ZonedDateTime time = start.atZone(zone);
    return folder.resolve(FIELD.matcher(pattern).replaceAll(match -> field(match.group(1), time)));
  }

  private String field(String letter, ZonedDateTime time) {
    String format = FORMATS.get(letter);
    if (format != null) {
      return DateTimeFormatter.ofPattern(format, Locale.ROOT).format(time);
    }
    int weekday = time.getDayOfWeek().getValue();
    return switch (letter) {
      case "s" -> Long.toString(time.toEpochSecond());
      case "u" -> Integer.toString(weekday);
      case "w" -> Integer.toString(weekday % 7);
      case "W" -> week(time, weekday - 1);
      case "U" -> week(time, weekday % 7);
      case "%" -> "%";
      default ->
          throw new ConfigException(
              place,
              "%" + letter + " is no field",
              "use %" + String.join(", %", FORMATS.keySet()) + ", %W, %U, %u, %w, %s or %%");
    };
  }

  /** The days of a year before its first whole week are in week 0. */
  private static String week(ZonedDateTime time, int daysIntoWeek) {
    return String.format(Locale.ROOT, "%02d", (time.getDayOfYear() + 6 - daysIntoWeek) / 7);
  }

  /** Refuses a pattern under which two windows of this length would read the same file. */
  void checkTells(Duration window) {
    Instant start = LocalDate.of(2001, 1, 1).atStartOfDay(zone).toInstant();
    Stream<Duration> steps =
        Stream.of(
            window,
            Duration.ofMinutes(1),
            Duration.ofHours(1),
            Duration.ofDays(1),
            Duration.ofDays(7),
            Duration.ofDays(31));
    boolean repeats =
        steps
            .filter(step -> step.compareTo(window) >= 0)
            .anyMatch(step -> name(start).equals(name(start.plus(step))));
    if (repeats) {
      throw new ConfigException(
          place,
          "different windows of " + window.toSeconds() + " s would have the same file",
          "put the window's start in the name, as in nfcapd.%Y%m%d%H%M"
              + (window.toSeconds() % 60 == 0 ? "" : "%S"));
    }
  }

  /**
   * A window's file or folder, which need not be there yet.
   *
   * @throws BadInputException if it would hold more than that window, or less
   */
  Path find(Batch batch) throws BadInputException {
    Duration window = batch.edition().timing().window();
    checkTells(window);
    Path file = name(batch.start());
    ZonedDateTime time = batch.start().atZone(zone);
    ZonedDateTime earlier = time.withEarlierOffsetAtOverlap();
    ZonedDateTime later = time.withLaterOffsetAtOverlap();
    if (!earlier.equals(later) && name(earlier.toInstant()).equals(name(later.toInstant()))) {
      throw new BadInputException(
          file.toString(),
          "the clocks go back, so two windows have this name",
          "name the files in UTC, and set time-zone");
    }
    for (int parts = 2; parts <= 60; parts++) {
      Path inner = name(batch.start().plus(window.dividedBy(parts)));
      if (window.toSeconds() % parts == 0 && !inner.equals(file) && Files.exists(inner)) {
        throw new BadInputException(
            inner.toString(),
            "this file begins within a window",
            "rotate the files every " + window.toSeconds() + " s");
      }
    }
    if (file.toFile().isFile()
        && String.valueOf(file.getFileName()).startsWith("nfcapd.")
        && file.toFile().lastModified() < batch.end().minus(CLOCK_SLACK).toEpochMilli()
        && isCollecting(file.getParent())) {
      throw new BadInputException(
          file.toString(),
          "nfcapd was stopped during the window, and has not appended the rest to this file",
          "wait for the next, and see that nfcapd rotates with the windows");
    }
    return file;
  }

  /** Whether an nfcapd has its current file in this folder, or above these folders of dates. */
  private static boolean isCollecting(@Nullable Path within) {
    if (within == null) {
      return false;
    }
    String[] current = within.toFile().list((parent, name) -> name.startsWith("nfcapd.current"));
    return (current != null && current.length > 0)
        || (String.valueOf(within.getFileName()).matches("[0-9-]+")
            && isCollecting(within.getParent()));
  }
}
