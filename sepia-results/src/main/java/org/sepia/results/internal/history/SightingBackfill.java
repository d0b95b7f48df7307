package org.sepia.results.internal.history;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.sepia.protocol.ResultType;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.Snapshot;
import org.sepia.results.internal.analysis.StoredTerms;
import org.sepia.results.internal.sightings.SightingStore;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.ResultShape;
import org.sepia.results.internal.store.ResultStore;
import org.sepia.results.internal.store.RevealedKey;
import org.sepia.results.internal.store.Span;
import org.sepia.results.internal.store.Tlp;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the sightings of results that an earlier release stored. It works in short transactions,
 * and after a crash it goes on where it was.
 */
final class SightingBackfill {
  private static final Logger LOG = LoggerFactory.getLogger(SightingBackfill.class);
  private static final int AT_ONCE = 200;

  private SightingBackfill() {}

  static void run(ResultJournal journal) {
    for (String job : journal.history().jobs()) {
      for (int step = 0; !journal.sightings().unsighted(job, 1).isEmpty(); step++) {
        if (step == 10) {
          LOG.info(
              "The stored results of {} are being read for sightings. This is done once.", job);
        }
        journal.transaction(() -> add(journal, job, journal.sightings().unsighted(job, AT_ONCE)));
      }
    }
  }

  private static void add(ResultJournal journal, String job, List<Instant> windows) {
    if (windows.isEmpty()) {
      return; // another process was quicker
    }
    Span span = new Span(windows.get(0), windows.get(windows.size() - 1).plusSeconds(1));
    Optional<JobHistory> history = journal.history().job(job, span);
    for (Instant window : windows) {
      int at = history.map(all -> all.timeline().indexOf(window)).orElse(0);
      Optional<JobHistory> known =
          history.filter(
              all -> at < all.timeline().size() && all.timeline().start(at).equals(window));
      Optional<StoredTerms> terms = known.map(all -> all.timeline().terms(at));
      boolean hadInput =
          known
              .flatMap(all -> all.series(Series.EVENTS))
              .filter(keys -> !Double.isNaN(keys.local(at)))
              .isPresent();
      boolean keyed = mayHaveKeys(terms.map(StoredTerms::shape).orElse(ResultShape.NONE));
      journal
          .sightings()
          .add(
              job,
              window,
              Tlp.of(terms.map(StoredTerms::settings).orElse(Map.of())),
              keyed ? keys(journal, job, window, hadInput) : List.of());
    }
  }

  /** 1.0.0 knew no shape of a plug-in's results. */
  private static boolean mayHaveKeys(ResultShape shape) {
    return shape.equals(ResultShape.NONE) || (shape.kind() == ResultType.Kind.ROWS && !shape.own());
  }

  /** The document has every key. Which were ours is known only of those in the snapshot. */
  private static List<SightingStore.Seen> keys(
      ResultJournal journal, String job, Instant window, boolean hadInput) {
    Map<String, Boolean> ours = new HashMap<>();
    if (hadInput) {
      for (Snapshot snapshot : journal.history().snapshots(job, Span.of(window))) {
        snapshot.events().forEach(event -> ours.put(event.key(), event.ours()));
      }
    }
    ResultStore results = journal.results();
    JsonNode document = Json.parse(results.document(results.find(job, window).orElseThrow()));
    return RevealedKey.in(document).stream()
        .map(key -> new SightingStore.Seen(key.key(), key.peers(), ours.get(key.key())))
        .toList();
  }
}
