package org.sepia.results.internal.report;

import static java.util.Comparator.comparingInt;

import com.google.common.collect.Sets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.sepia.protocol.ResultType;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.Snapshot;
import org.sepia.results.internal.analysis.StoredTerms;
import org.sepia.results.internal.text.Text;

/**
 * The keys that a job revealed, each once.
 *
 * @param from the first window whose keys are here, which may be later than the report's first
 * @param latest the start of the last window that has a result
 * @param rows by the most networks, then by weight
 */
record KeyTable(String job, String protocol, long from, long to, long latest, List<Row> rows) {

  /**
   * One key over all the windows that revealed it. What the job withholds is null.
   *
   * @param ours in how many of them we reported it
   * @param peers the most that reported it in one window
   */
  record Row(
      String key,
      long first,
      long last,
      int windows,
      int ours,
      double ourWeight,
      @Nullable Integer peers,
      @Nullable Double weight,
      Set<String> reporters) {
    static Row of(Snapshot.Event event, long window) {
      return new Row(
          event.key(),
          window,
          window,
          1,
          event.ours() ? 1 : 0,
          Objects.requireNonNullElse(event.localWeight(), 0L).doubleValue(),
          event.peers(),
          event.weight() == null ? null : event.weight().doubleValue(),
          new TreeSet<>(Objects.requireNonNullElse(event.reporters(), List.of())));
    }

    Row plus(Row later) {
      return new Row(
          key,
          first,
          later.last,
          windows + later.windows,
          ours + later.ours,
          ourWeight + later.ourWeight,
          peers == null || later.peers == null
              ? later.peers
              : Integer.valueOf(Math.max(peers, later.peers)),
          weight == null || later.weight == null
              ? later.weight
              : Double.valueOf(weight + later.weight),
          Sets.newTreeSet(Sets.union(reporters, later.reporters)));
    }
  }

  static Optional<KeyTable> of(Excerpt job) {
    StoredTerms terms = job.terms();
    if (terms.shape().kind() != ResultType.Kind.ROWS) {
      return Optional.empty();
    }
    Map<String, Row> rows = new LinkedHashMap<>();
    List<Snapshot> snapshots = job.snapshots();
    for (Snapshot snapshot : snapshots) {
      for (Snapshot.Event event : snapshot.events()) {
        rows.merge(event.key(), Row.of(event, snapshot.window().getEpochSecond()), Row::plus);
      }
    }
    return Optional.of(
        new KeyTable(
            job.name(),
            terms.protocol(),
            job.timeline().startSecond(firstCovered(job, snapshots)),
            job.end().getEpochSecond(),
            job.timeline().startSecond(job.lastResult().orElse(job.from())),
            rows.values().stream()
                .sorted(
                    comparingInt((Row row) -> Objects.requireNonNullElse(row.peers(), 0))
                        .thenComparingDouble(row -> Objects.requireNonNullElse(row.weight(), 0.0))
                        .thenComparingInt(Row::windows)
                        .reversed())
                .toList()));
  }

  /** A window without keys has no snapshot, and is covered all the same. */
  private static int firstCovered(Excerpt job, List<Snapshot> snapshots) {
    int first =
        snapshots.isEmpty() ? job.to() - 1 : job.timeline().indexOf(snapshots.get(0).window());
    Optional<Series> counts = job.job().series(Series.EVENTS);
    while (first > job.from() && counts.isPresent() && !(counts.get().aggregate(first - 1) > 0)) {
      first--;
    }
    return first;
  }

  /** The key that the most networks reported, if the job reveals how many did. */
  Optional<OverviewCard> card() {
    if (rows.isEmpty() || rows.get(0).peers() == null) {
      return Optional.empty();
    }
    Row top = rows.get(0);
    List<Sentence> story = new ArrayList<>();
    story.add(
        Sentence.of(
            "Up to %s reported it at once, in %s from %s to %s.",
            Text.count(Objects.requireNonNullElse(top.peers(), 0), "network"),
            Text.count(top.windows(), "window"),
            Instant.ofEpochSecond(top.first()),
            Instant.ofEpochSecond(top.last())));
    story.add(
        top.ours() == 0
            ? Sentence.of("We did not report it.")
            : Sentence.of(
                "We reported it in %s of them, with a mean weight of %s.",
                Text.number(top.ours()), Wording.amount(top.ourWeight() / top.ours())));
    String aside =
        rows.size() == 1
            ? "The only key that the job %s revealed.".formatted(job)
            : "The most widely seen of %s that the job %s revealed."
                .formatted(Text.count(rows.size(), "key"), job);
    return Optional.of(
        new OverviewCard(
            "Seen by several networks: " + top.key(),
            null,
            top.last() == latest,
            story,
            aside,
            null,
            top.key()));
  }
}
