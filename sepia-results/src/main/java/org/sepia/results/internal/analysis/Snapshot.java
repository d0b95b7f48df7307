package org.sepia.results.internal.analysis;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The inside of one window's result.
 *
 * @param bins of a vector: the aggregate's busiest positions and ours, largest aggregate first
 * @param events of a job that reveals keys: the first of them, in the result's order
 */
public record Snapshot(Instant window, List<Bin> bins, List<Event> events) {
  /** Of a long vector, so many of the aggregate's busiest positions are kept, and of ours. */
  public static final int AGGREGATE_BINS = 20;

  public static final int LOCAL_BINS = 10;

  /**
   * One position of a vector.
   *
   * @param local null if we have no value for the window
   */
  public record Bin(int position, String label, @Nullable Long local, long aggregate) {
    /** NaN if there is none. */
    public double value(View view) {
      return view == View.AGGREGATE
          ? (double) aggregate
          : local == null ? Double.NaN : local.doubleValue();
    }
  }

  /**
   * A revealed key, with as much as the job reveals of it.
   *
   * @param key text from other members and from outsiders
   * @param localWeight null unless we reported it
   */
  public record Event(
      String key,
      @Nullable Integer peers,
      @Nullable Long weight,
      @Nullable List<String> reporters,
      @Nullable Long localWeight) {
    /** Whether we reported it ourselves. */
    public boolean ours() {
      return localWeight != null;
    }
  }
}
