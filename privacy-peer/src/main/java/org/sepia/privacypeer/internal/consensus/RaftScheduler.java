package org.sepia.privacypeer.internal.consensus;

import io.microraft.executor.RaftNodeExecutor;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.TimeUnit;

/**
 * MicroRaft's tasks, timers and clock. Its time passes with the real one, but never backwards, and
 * more slowly on a peer that is overloaded: timeouts there would only add elections to the load.
 */
final class RaftScheduler implements RaftNodeExecutor, InstantSource {
  /** What a longer gap between two calls counts for. Answers may be queued behind it. */
  private static final long LONGEST_GAP_MILLIS = 250;

  /**
   * Delays are rounded down to this, which removes MicroRaft's jitter and makes runs repeatable.
   */
  static final long GRAIN_MILLIS = 100;

  private record Item(long due, long order, Runnable task) {}

  private final Clock clock;
  private final Queue<Item> items =
      new PriorityQueue<>(Comparator.comparingLong(Item::due).thenComparingLong(Item::order));
  private long count;
  private long lastReading;

  /** Not 0, which MicroRaft takes for the time of a heartbeat that never came. */
  private long elapsed = Duration.ofDays(1).toMillis();

  RaftScheduler(Clock clock) {
    this.clock = clock;
    this.lastReading = clock.millis();
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(elapsed);
  }

  /** Runs what is due, with time passing so many times more slowly. */
  void runDue(int slowdown) {
    long reading = clock.millis();
    long gap = Math.max(0, Math.min(reading - lastReading, LONGEST_GAP_MILLIS));
    elapsed += gap / slowdown;
    lastReading = reading - gap % slowdown;
    while (!items.isEmpty() && items.element().due() <= elapsed) {
      items.remove().task().run();
    }
  }

  @Override
  public void execute(Runnable task) {
    schedule(task, 0, TimeUnit.MILLISECONDS);
  }

  @Override
  public void submit(Runnable task) {
    execute(task);
  }

  @Override
  public void schedule(Runnable task, long delay, TimeUnit unit) {
    long grains = delay == 0 ? 0 : Math.max(1, unit.toMillis(delay) / GRAIN_MILLIS);
    items.add(new Item(elapsed + grains * GRAIN_MILLIS, count++, task));
  }
}
