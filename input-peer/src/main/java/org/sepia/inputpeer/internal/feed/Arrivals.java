package org.sepia.inputpeer.internal.feed;

import java.util.ArrayList;
import java.util.List;
import org.sepia.capture.internal.flow.FlowRecord;

/**
 * When the records of a source arrived, by their number in it. A log does not say, yet a record
 * that is read again after a crash must go to the same window as before. So these steps are stored,
 * and are all that is known of an arrival the first time too. Times are Unix milliseconds.
 */
final class Arrivals {
  /** The earliest arrival of what a source held when it was first opened. */
  static final long UNKNOWN = 0;

  /**
   * The records from number {@code from} up to the next step arrived between these times.
   *
   * @param checksum of all records before it
   */
  record Step(long from, long checksum, long earliest, long latest) {}

  private final List<Step> steps;
  private long taken;
  private long checksum;
  private int current;

  /** Goes on after {@code taken} records with this checksum. */
  Arrivals(long taken, long checksum, List<Step> stored) {
    this.taken = taken;
    this.checksum = checksum;
    steps =
        new ArrayList<>(
            stored.isEmpty() ? List.of(new Step(taken, checksum, UNKNOWN, UNKNOWN)) : stored);
  }

  long checksum() {
    return checksum;
  }

  long taken() {
    return taken;
  }

  /**
   * Counts a record, and returns false if the step that it ends had other records the first time.
   * That happens when one of several nfcapd has appended to a file since, which then comes later
   * and whole.
   */
  boolean take(FlowRecord flow) {
    taken++;
    if (flow.isFlow()) { // a log's alerts depend on the lines before them, and are never reordered
      long mixed =
          ((flow.bytes * 31 + flow.packets) << 32 ^ (long) flow.srcPort << 16 ^ flow.dstPort)
              * 0x9e3779b97f4a7c15L;
      checksum += mixed ^ mixed >>> 29;
    }
    Step next = current();
    if (next.from() != taken || next.checksum() == checksum) {
      return true;
    }
    checksum = next.checksum();
    return false;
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
    Step last = last();
    add(
        taken < last.from()
            ? new Step(last.from(), last.checksum(), last.earliest(), now)
            : new Step(taken, checksum, last.earliest(), now));
  }

  /** All that had come by this time is taken. */
  void caughtUp(long time) {
    add(new Step(taken, checksum, time, time));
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
