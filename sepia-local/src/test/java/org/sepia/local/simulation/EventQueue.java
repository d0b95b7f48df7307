package org.sepia.local.simulation;

import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;

/** A fake clock, the events that are due by it, and all of a schedule's luck. */
final class EventQueue {
  static final Instant ORIGIN = Instant.parse("2030-01-01T00:00:00Z");

  private record Event(long millis, long order, Runnable action) {}

  final SplittableRandom luck;
  private final Queue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::millis).thenComparingLong(Event::order));
  private final List<String> story = new ArrayList<>();
  private long millis;
  private long count;

  EventQueue(long seed) {
    luck = new SplittableRandom(seed);
  }

  long millis() {
    return millis;
  }

  Clock clock(long skewMillis) {
    InstantSource source = () -> ORIGIN.plusMillis(millis + skewMillis);
    return source.withZone(ZoneOffset.UTC);
  }

  void after(long delayMillis, Runnable action) {
    events.add(new Event(millis + delayMillis, count++, action));
    if (events.size() > 50_000) {
      throw new AssertionError("Messages multiply without end.");
    }
  }

  boolean chance(double probability) {
    return luck.nextDouble() < probability;
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(luck.nextInt(choices.size()));
  }

  void runUntil(long end) {
    while (!events.isEmpty() && events.element().millis() <= end) {
      Event event = events.remove();
      millis = event.millis();
      event.action().run();
    }
    millis = end;
  }

  void tell(String what) {
    story.add("%8.3f %s".formatted(millis / 1000.0, what));
  }

  /** What has happened, for whoever has to explain a failure. */
  String story() {
    return String.join("\n", story);
  }
}
