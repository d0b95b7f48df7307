package org.sepia.results.internal.sightings;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sepia.results.internal.store.ResultStore;
import org.sepia.results.internal.store.Span;
import org.sepia.results.internal.store.Tlp;
import org.sepia.results.internal.text.Text;
import org.sepia.results.internal.text.TextTable;

/**
 * What {@code sepia sightings} prints. Scripts rely on its names.
 *
 * @param more whether the limit left some out
 */
public record SightingReport(int version, List<Row> sightings, boolean more) {
  /** After this long without a result, or two of its periods, a job says nothing of the present. */
  private static final Duration STALE = Duration.ofDays(1);

  /** A {@link Sighting}, and how it stands in its job's latest result. */
  public record Row(
      String key,
      String job,
      String state,
      String firstSeen,
      String lastSeen,
      int windows,
      @Nullable Integer peers,
      @Nullable Boolean ours,
      Tlp tlp) {}

  /** The first so many of these. */
  public static SightingReport of(
      List<Sighting> found, int limit, SightingStore store, ResultStore results, Instant now) {
    List<Row> rows =
        found.stream()
            .limit(limit)
            .map(
                one ->
                    new Row(
                        one.key(),
                        one.job(),
                        state(one, store, results, now),
                        one.first().toString(),
                        one.last().toString(),
                        one.windows(),
                        one.peers(),
                        one.ours(),
                        one.tlp()))
            .toList();
    return new SightingReport(1, rows, found.size() > limit);
  }

  private static String state(
      Sighting sighting, SightingStore store, ResultStore results, Instant now) {
    Instant latest =
        results
            .latestResult(sighting.job(), Span.ALWAYS)
            .filter(window -> window.isBefore(sighting.last()))
            .orElse(null);
    if (latest == null) {
      return "past";
    }
    Duration period = Duration.between(latest, sighting.last());
    if (now.isAfter(sighting.last().plus(Comparators.max(STALE, period.multipliedBy(2))))) {
      return "past";
    } else if (sighting.windows() == 1) {
      return "new";
    }
    Optional<Instant> before = results.latestResult(sighting.job(), new Span(Instant.MIN, latest));
    return before.isEmpty() || store.isIn(sighting, before.get()) ? "continuing" : "returned";
  }

  /** For a terminal. */
  public String text() {
    if (sightings.isEmpty()) {
      return "There is no such sighting. A job reveals only the keys that reach its threshold, so"
          + " members may have seen others; 'sepia explain JOB' gives it.\n";
    }
    List<String> heading =
        List.of("key", "job", "state", "first seen", "last seen", "windows", "members", "by us");
    return new TextTable(heading, sightings.stream().map(SightingReport::cells).toList()).text("")
        + (more ? "There are more; see --last.\n" : "");
  }

  private static List<String> cells(Row row) {
    return List.of(
        row.key(),
        row.job(),
        row.state(),
        row.firstSeen(),
        row.lastSeen(),
        Text.number(row.windows()),
        row.peers() == null ? "-" : Text.number(row.peers()),
        row.ours() == null ? "unknown" : row.ours() ? "yes" : "no");
  }
}
