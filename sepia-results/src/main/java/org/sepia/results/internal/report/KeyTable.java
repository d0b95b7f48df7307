package org.sepia.results.internal.report;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.sepia.protocol.ResultType;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.Snapshot;
import org.sepia.results.internal.analysis.StoredTerms;
import org.sepia.results.internal.analysis.View;
import org.sepia.results.internal.text.Text;

/**
 * The keys that a job revealed, each once.
 *
 * @param from the first window whose keys are here, which may be later than the report's first
 * @param threshold which keys the job reveals, and so why another is not here
 * @param over how far each of its results looks back, if that is more than its period
 * @param partial whether some window revealed more keys than a history holds
 * @param own whether they were revealed to us alone
 * @param rows the last seen first, then by the most networks and by weight
 */
record KeyTable(
    String job,
    String protocol,
    long from,
    long to,
    String threshold,
    @Nullable String over,
    boolean partial,
    boolean own,
    List<Row> rows) {
  /**
   * One key over all the windows that revealed it. What the job withholds is null.
   *
   * @param active whether the last of them is the latest window of a job that is still running
   * @param ours in how many of them we reported it
   * @param unknown in how many of them we have no input of our own to look it up in
   * @param peers the most that reported it in one window
   * @param lastPeers how many did in the last
   */
  record Row(
      String key,
      long first,
      long last,
      boolean active,
      int windows,
      int ours,
      int unknown,
      double ourWeight,
      @Nullable Integer peers,
      @Nullable Integer lastPeers,
      @Nullable Double weight,
      Set<String> reporters) {
    static Row of(Snapshot.Event event, long window, boolean active, boolean known) {
      return new Row(
          event.key(),
          window,
          window,
          active,
          1,
          event.ours() ? 1 : 0,
          event.ours() || known ? 0 : 1,
          requireNonNullElse(event.localWeight(), 0L).doubleValue(),
          event.peers(),
          event.peers(),
          event.weight() == null ? null : event.weight().doubleValue(),
          new TreeSet<>(requireNonNullElse(event.reporters(), List.of())));
    }

    Row plus(Row later) {
      return new Row(
          key,
          first,
          later.last,
          later.active,
          windows + later.windows,
          ours + later.ours,
          unknown + later.unknown,
          ourWeight + later.ourWeight,
          peers == null || later.peers == null
              ? later.peers
              : Integer.valueOf(Math.max(peers, later.peers)),
          later.lastPeers,
          weight == null || later.weight == null
              ? later.weight
              : Double.valueOf(weight + later.weight),
          Sets.newTreeSet(Sets.union(reporters, later.reporters)));
    }

    Sentence when() {
      return Sentence.of(
          "Reported by %s %s %s.",
          Text.count(requireNonNullElse(lastPeers, 0), "network"),
          active ? "in the latest result, of" : "when last seen, at",
          Instant.ofEpochSecond(last));
    }

    Sentence ourPart() {
      if (ours > 0) {
        return Sentence.of(
            "We reported it in %s, with a mean weight of %s.",
            Text.count(ours, "window"), Wording.amount(ourWeight / ours));
      }
      return unknown == 0
          ? Sentence.of("We did not report it.")
          : Sentence.of(
              "Whether we saw it is not known: we have no input for %s.",
              Text.count(unknown, "window"));
    }
  }

  static Optional<KeyTable> of(Excerpt job, String self) {
    StoredTerms terms = job.terms();
    if (terms.shape().kind() != ResultType.Kind.ROWS) {
      return Optional.empty();
    }
    Optional<Series> counts = job.job().series(Series.EVENTS);
    Map<String, Row> rows = new LinkedHashMap<>();
    List<Map.Entry<Integer, Snapshot>> snapshots = job.snapshots();
    View view = revealedIn(terms);
    boolean partial = false;
    for (Map.Entry<Integer, Snapshot> entry : snapshots) {
      int at = entry.getKey();
      Snapshot snapshot = entry.getValue();
      boolean active = job.current() && at == job.last();
      boolean known =
          job.timeline().roster(at).inputs().contains(self)
              && counts.filter(series -> Double.isNaN(series.local(at))).isEmpty();
      partial |=
          counts.filter(series -> series.value(view, at) > snapshot.events().size()).isPresent();
      for (Snapshot.Event event : snapshot.events()) {
        rows.merge(
            event.key(), Row.of(event, job.timeline().startSecond(at), active, known), Row::plus);
      }
    }
    return Optional.of(
        new KeyTable(
            job.name(),
            terms.protocol(),
            job.timeline()
                .startSecond(
                    firstCovered(
                        job, snapshots.isEmpty() ? job.last() : snapshots.get(0).getKey())),
            job.end().getEpochSecond(),
            Wording.threshold(terms),
            terms.settings().get("over"),
            partial,
            terms.shape().own(),
            rows.values().stream()
                .sorted(
                    comparing(Row::last)
                        .thenComparingInt(row -> requireNonNullElse(row.lastPeers(), 0))
                        .thenComparingDouble(row -> requireNonNullElse(row.weight(), 0.0))
                        .thenComparingLong(Row::first)
                        .reversed())
                .toList()));
  }

  private static View revealedIn(StoredTerms terms) {
    return terms.shape().own() ? View.LOCAL : View.AGGREGATE;
  }

  /** A window without keys has no snapshot, and is covered all the same. */
  private static int firstCovered(Excerpt job, int firstSnapshot) {
    int first = firstSnapshot;
    Optional<Series> counts = job.job().series(Series.EVENTS);
    View view = revealedIn(job.terms());
    while (first > job.from() && counts.isPresent() && !(counts.get().value(view, first - 1) > 0)) {
      first--;
    }
    return first;
  }

  /** Whether it has keys that were revealed to all for how many reported them. */
  boolean isOfCommonKeys() {
    return !own && !rows.isEmpty() && rows.get(0).lastPeers() != null;
  }

  List<Row> active() {
    return rows.stream().filter(Row::active).toList();
  }

  /** For a table {@link #isOfCommonKeys of common keys}: the first, and all that are active. */
  OverviewCard card() {
    Row top = rows.get(0);
    List<Row> active = active();
    return new OverviewCard(
        (requireNonNullElse(top.lastPeers(), 0) > 1
                ? "Seen by several networks: "
                : "Seen by one network: ")
            + top.key(),
        "seen",
        top.active() ? OverviewCard.ONGOING : null,
        top.when(),
        List.of(),
        List.of(
            Sentence.of(
                "This page has it in %s of the job %s, from %s.%s",
                Text.count(top.windows(), "window"),
                job,
                Instant.ofEpochSecond(top.first()),
                over == null ? "" : " Each looks back " + over + ", so it may have stopped."),
            top.ourPart()),
        "All " + Text.count(active.size(), "key") + " in the latest result",
        active.stream()
            .filter(row -> active.size() > 1)
            .map(
                row ->
                    new OverviewCard.Part(
                        row.key(), row.when().then(row.ourPart()), null, row.key()))
            .toList(),
        null,
        top.key());
  }
}
