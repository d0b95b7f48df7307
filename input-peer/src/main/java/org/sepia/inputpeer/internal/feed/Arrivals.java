package org.sepia.inputpeer.internal.feed;

import java.util.ArrayList;
import java.util.List;

/**
 * When the records of a source arrived, by their number in it. A log does not say, yet a record
 * that is read again after a crash must go to the same window as before. So these steps are stored,
 * and are all that is known of an arrival the first time too. Times are Unix milliseconds.
 */
final class Arrivals {
  /** The earliest arrival of what a source held when it was first opened. */
  static final long UNKNOWN = 0;

  /** The records from number {@code from} up to the next step arrived between these times. */
  record Step(long from, long earliest, long latest) {}

  private final List<Step> steps;
  private long taken;
  private int current;

  /** Goes on after {@code taken} records. */
  Arrivals(long taken, List<Step> stored) {
    this.taken = taken;
    steps = new ArrayList<>(stored.isEmpty() ? List.of(new Step(taken, UNKNOWN, UNKNOWN)) : stored);
  }

  long taken() {
    return taken;
  }

  /** Counts a record. */
  void take() {
    taken++;
  }

  /** The step of the next record. */
  Step current() {
    while (current + 1 < steps.size() && steps.get(current + 1).from() <= taken) {
      current++;
    }
    return steps.get(current);
  }

  Step last() {
    return steps.get(steps.size() - 1);
  }

  /** What has no step yet came at any time until now. */
  void opened(long now) {
    add(new Step(Math.max(taken, last().from()), last().earliest(), now));
  }

  /** All that had come by this time is taken. */
  void caughtUp(long time) {
    add(new Step(taken, time, time));
  }

  private void add(Step step) {
    steps.removeIf(old -> old.from() >= step.from());
    steps.add(step);
    current = 0;
  }

  /** Forgets the steps before that of a record, and returns the rest. */
  List<Step> keepFrom(long number) {
    while (steps.size() > 1 && steps.get(1).from() <= number) {
      steps.remove(0);
    }
    current = 0;
    return List.copyOf(steps);
  }
}
