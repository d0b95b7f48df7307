package org.sepia.results.internal.outputs;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.sepia.results.internal.history.ResultJournal;
import org.sepia.results.internal.sightings.AnnouncementStore;
import org.sepia.results.internal.sightings.Sighting;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.Span;
import org.sepia.results.internal.store.Tlp;

/** Announcements of what a result changed: new sightings, and anomalies that began or ended. */
record AnnouncementBacklog(
    String output,
    Output.Announcements announced,
    ResultJournal journal,
    Supplier<Publisher> publisher)
    implements Backlog {
  /** The name of the list in a delivery's JSON object. */
  static final String LIST = "announcements";

  private static final int MOST_IN_A_DELIVERY = 500;

  /** A key of which the output has not been told, or so long ago that it has expired. */
  record NewSighting(
      int version,
      String type,
      UUID id,
      String federation,
      String job,
      @Nullable String feature,
      String window,
      Tlp tlp,
      String key,
      String firstSeen,
      String lastSeen,
      int windows,
      @Nullable Integer peers,
      @Nullable Boolean ours,
      String expires) {}

  @Override
  public void add(String job, Instant window, Instant now) {
    // A result that has expired when it comes, as that of a replayed window, is no news.
    journal
        .results()
        .resultEnd(job, window)
        .filter(end -> end.plus(announced.expiry()).isAfter(now))
        .ifPresent(
            end ->
                journal.transaction(
                    () -> {
                      if (announced.sightings()) {
                        addSightings(job, window, end);
                      }
                      if (announced.anomalies()) {
                        addAnomalies(job, window, end);
                      }
                    }));
  }

  private void addSightings(String job, Instant window, Instant end) {
    AnnouncementStore store = journal.announcements();
    Publisher author = publisher.get();
    String feature = author.feature(job).orElse(null);
    Instant expires = end.plus(announced.expiry());
    for (Sighting one : store.renew(output, job, window, end, announced.minPeers(), expires)) {
      NewSighting sighting =
          new NewSighting(
              1,
              "sighting",
              author.id(one),
              author.federation(),
              job,
              feature,
              window.toString(),
              one.tlp(),
              one.key(),
              one.first().toString(),
              one.last().toString(),
              one.windows(),
              one.peers(),
              one.ours(),
              expires.toString());
      store.add(output, job, window, one.key(), Json.line(sighting));
    }
  }

  private void addAnomalies(String job, Instant window, Instant end) {
    AnnouncementStore store = journal.announcements();
    // A late result is judged with the next one in order.
    if (journal.results().latestResult(job, Span.ALWAYS).filter(window::equals).isEmpty()) {
      return;
    }
    Span learnt =
        new Span(window.minus(AnomalyChanges.lookBack(Duration.between(window, end))), end);
    journal
        .history()
        .job(job, learnt)
        .ifPresent(
            history -> {
              List<AnomalyChange> open =
                  List.of(Json.parse(store.openAnomalies(output, job), AnomalyChange[].class));
              AnomalyChanges changes = new AnomalyChanges(history, open, publisher.get());
              changes
                  .changes()
                  .forEach(change -> store.add(output, job, window, null, Json.line(change)));
              store.setOpenAnomalies(output, job, Json.line(changes.open()));
            });
  }

  @Override
  public Optional<Delivery> first() {
    List<AnnouncementStore.Waiting> waiting =
        journal.announcements().first(output, MOST_IN_A_DELIVERY);
    if (waiting.isEmpty()) {
      return Optional.empty();
    }
    AnnouncementStore.Waiting last = waiting.get(waiting.size() - 1);
    String json =
        waiting.stream()
            .map(one -> one.json().strip())
            .collect(Collectors.joining(",", "{\"version\":1,\"" + LIST + "\":[", "]}"));
    return Optional.of(
        new Delivery(
            last.job(),
            last.window(),
            waiting.size(),
            json,
            () -> journal.announcements().removeUpTo(output, last)));
  }

  @Override
  public int size() {
    return journal.announcements().size(output);
  }
}
