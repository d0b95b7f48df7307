package org.sepia.results.internal.outputs;

import com.google.common.collect.Range;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.Backoff;
import org.sepia.results.internal.store.Problems;

/** Hands one output its backlog in order. It never waits. */
final class OutputQueue {
  /** A month of five-minute windows for ten jobs. */
  static final int MOST_PENDING = 100_000;

  /** So that a backlog leaves the node time for its windows. */
  private static final int MOST_AT_ONCE = 16;

  private record Attempt(Backlog.Delivery delivery, CompletableFuture<Destination.Answer> answer) {}

  private final String name;
  private final Backlog backlog;
  private final Destination destination;
  private final Problems problems;
  private final Backoff backoff = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(5));
  private Range<Instant> paused = Range.singleton(Instant.MIN);
  private @Nullable Attempt attempt;
  private boolean idle;
  private long dropped;

  OutputQueue(String name, Backlog backlog, Destination destination, Problems problems) {
    this.name = name;
    this.backlog = backlog;
    this.destination = destination;
    this.problems = problems;
  }

  void add(String job, Instant window, Instant now) {
    backlog.add(job, window, now);
    idle = false;
    for (int excess = pending() - MOST_PENDING; excess > 0; ) {
      Backlog.Delivery oldest = backlog.first().orElseThrow();
      oldest.remove().run();
      dropped += oldest.count();
      excess -= oldest.count();
    }
  }

  void advance(Instant now) {
    for (int i = 0; i < MOST_AT_ONCE; i++) {
      if (attempt == null && !idle && backoff.isDue(now) && !paused.contains(now)) {
        attempt = backlog.first().map(this::begin).orElse(null);
        idle = attempt == null;
      }
      if (attempt == null || !attempt.answer().isDone()) {
        return;
      }
      finish(attempt.delivery(), attempt.answer().join(), now);
      attempt = null;
    }
  }

  private Attempt begin(Backlog.Delivery delivery) {
    return new Attempt(
        delivery,
        delivery.json() != null
            ? destination.send(delivery.json())
            : CompletableFuture.completedFuture(
                new Destination.Answer("It is no longer kept.", true)));
  }

  private void finish(Backlog.Delivery delivery, Destination.Answer answer, Instant now) {
    String topic = "output " + name;
    paused = Range.closedOpen(now, now.plus(answer.pause()));
    if (answer.problem() != null && !answer.lasting()) {
      backoff.tried(now);
      problems.raise(
          topic, "The output %s will be tried again: %s".formatted(name, answer.problem()));
      return;
    }
    delivery.remove().run();
    backoff.reset();
    problems.clear(topic);
    if (answer.problem() != null) {
      dropped += delivery.count();
      problems.raise(
          topic,
          "The output %s goes without %s of %s: %s"
              .formatted(name, delivery.job(), delivery.window(), answer.problem()));
    }
  }

  int pending() {
    return backlog.size();
  }

  long dropped() {
    return dropped;
  }
}
