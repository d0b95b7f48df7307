package org.sepia.results.internal.outputs;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.Backoff;
import org.sepia.results.internal.history.ResultJournal;
import org.sepia.results.internal.store.PendingOutputs;
import org.sepia.results.internal.store.Problems;
import org.sepia.results.internal.store.ResultStore;

/** Hands one output its conclusions in order, from a queue in the journal. It never waits. */
final class OutputQueue {
  /** A month of five-minute windows for ten jobs. */
  static final int MOST_PENDING = 100_000;

  /** So that a backlog leaves the node time for its windows. */
  private static final int MOST_AT_ONCE = 16;

  private record Attempt(PendingOutputs.Item item, CompletableFuture<Destination.Answer> answer) {}

  private final String name;
  private final Destination destination;
  private final ResultJournal journal;
  private final Problems problems;
  private final Backoff backoff = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(5));
  private @Nullable Attempt attempt;
  private boolean idle;
  private long dropped;

  OutputQueue(String name, Destination destination, ResultJournal journal, Problems problems) {
    this.name = name;
    this.destination = destination;
    this.journal = journal;
    this.problems = problems;
  }

  void add(String job, Instant window) {
    journal.pending().add(name, job, window);
    idle = false;
    if (pending() > MOST_PENDING) {
      journal.pending().first(name).ifPresent(journal.pending()::remove);
      dropped++;
    }
  }

  void advance(Instant now) {
    for (int i = 0; i < MOST_AT_ONCE; i++) {
      if (attempt == null && !idle && backoff.isDue(now)) {
        attempt = journal.pending().first(name).map(this::begin).orElse(null);
        idle = attempt == null;
      }
      if (attempt == null || !attempt.answer().isDone()) {
        return;
      }
      finish(attempt.item(), attempt.answer().join(), now);
      attempt = null;
    }
  }

  private Attempt begin(PendingOutputs.Item item) {
    ResultStore results = journal.results();
    return new Attempt(
        item,
        results
            .find(item.job(), item.window())
            .map(entry -> destination.send(results.document(entry)))
            .orElseGet(
                () ->
                    CompletableFuture.completedFuture(
                        new Destination.Answer("It is no longer kept.", true))));
  }

  private void finish(PendingOutputs.Item item, Destination.Answer answer, Instant now) {
    String topic = "output " + name;
    if (answer.problem() != null && !answer.lasting()) {
      backoff.tried(now);
      problems.raise(
          topic, "The output %s will be tried again: %s".formatted(name, answer.problem()));
      return;
    }
    journal.pending().remove(item);
    backoff.reset();
    problems.clear(topic);
    if (answer.problem() != null) {
      dropped++;
      problems.raise(
          topic,
          "The output %s goes without %s of %s: %s"
              .formatted(name, item.job(), item.window(), answer.problem()));
    }
  }

  int pending() {
    return journal.pending().size(name);
  }

  long dropped() {
    return dropped;
  }
}
