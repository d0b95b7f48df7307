package org.sepia.results.internal.analysis;

import java.time.Instant;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The windows of a job that have ended, oldest first. There may be gaps between them. */
public final class Timeline {
  private final long[] starts;
  private final Roster[] rosters;
  private final StoredTerms[] terms;

  /** Takes over the arrays, which have one length. The starts are Unix seconds, and ascend. */
  public Timeline(long[] starts, Roster[] rosters, StoredTerms[] terms) {
    this.starts = starts;
    this.rosters = rosters;
    this.terms = terms;
  }

  public int size() {
    return starts.length;
  }

  public long startSecond(int window) {
    return starts[window];
  }

  public Instant start(int window) {
    return Instant.ofEpochSecond(starts[window]);
  }

  public Instant end(int window) {
    return Instant.ofEpochSecond(starts[window] + terms[window].windowSeconds());
  }

  public Roster roster(int window) {
    return rosters[window];
  }

  public StoredTerms terms(int window) {
    return terms[window];
  }

  /** The first window that starts then or later, or {@link #size} if none does. */
  public int indexOf(Instant time) {
    int found = Arrays.binarySearch(starts, time.getEpochSecond());
    return found >= 0 ? found : -found - 1;
  }

  /** The windows that reach into a span. */
  public IntStream overlapping(Instant from, Instant to) {
    int first = indexOf(from);
    return IntStream.range(
        first > 0 && end(first - 1).isAfter(from) ? first - 1 : first, indexOf(to));
  }

  Timeline first(int size) {
    return new Timeline(
        Arrays.copyOf(starts, size), Arrays.copyOf(rosters, size), Arrays.copyOf(terms, size));
  }
}
