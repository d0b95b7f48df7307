package org.sepia.privacypeer.internal.consensus;

import io.microraft.executor.RaftNodeExecutor;
import java.time.Clock;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.TimeUnit;

/** MicroRaft's tasks and timers, run by the caller's thread and the caller's clock. */
final class Agenda implements RaftNodeExecutor {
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

  /** Milliseconds that have passed, which unlike the clock never go back. */
  private long elapsed;

  Agenda(Clock clock) {
    this.clock = clock;
    this.lastReading = clock.millis();
  }

  void runDue() {
    long reading = clock.millis();
    elapsed += Math.max(0, reading - lastReading);
    lastReading = reading;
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
