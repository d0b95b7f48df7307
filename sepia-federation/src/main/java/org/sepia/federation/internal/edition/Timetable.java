package org.sepia.federation.internal.edition;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;

/**
 * The periods of a group of jobs, and when each falls due. Periods that are computed as they end
 * are those of a replay that runs in real time from 1970 on.
 *
 * @param from the start of the first period
 * @param until the end of the last
 * @param at when the first period's turn begins
 * @param pace how long each turn is; a period falls due at the end of its own
 */
public record Timetable(Duration every, Instant from, Instant until, Instant at, Duration pace) {
  static Timetable live(Duration every) {
    return new Timetable(every, Instant.EPOCH, Instant.MAX, Instant.EPOCH, every);
  }

  boolean hasStart(Instant start) {
    return start.getNano() == 0
        && !start.isBefore(from)
        && start.isBefore(until)
        && (start.getEpochSecond() - from.getEpochSecond()) % every.toSeconds() == 0;
  }

  Instant due(Instant start) {
    long turn = Math.floorDiv(start.getEpochSecond() - from.getEpochSecond(), every.toSeconds());
    return at.plusSeconds((turn + 1) * pace.toSeconds());
  }

  /** When the last period of a replay falls due. */
  public Instant lastDue() {
    return due(until.minus(every));
  }

  /** The starts of the periods that fall due after an instant, in order. */
  Stream<Instant> dueAfter(Instant time) {
    long turns = Math.max(0, time.getEpochSecond() - at.getEpochSecond()) / pace.toSeconds();
    return Stream.iterate(
        from.plusSeconds(turns * every.toSeconds()), until::isAfter, start -> start.plus(every));
  }
}
