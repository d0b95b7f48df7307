package org.sepia.results.internal.analysis;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A span in which one series left its normal range, in our view, in everyone's or in both.
 *
 * @param local null if our own values do not show it, which {@link Verdicts#state} tells from their
 *     being normal
 * @param aggregate null if the aggregate does not show it
 */
public record Anomaly(
    String job,
    String series,
    Instant start,
    Instant end,
    Direction direction,
    @Nullable Excursion local,
    @Nullable Excursion aggregate) {
  /** Where it shows. */
  public enum Scope {
    LOCAL_ONLY,
    GLOBAL_ONLY,
    BOTH
  }

  /** On which side of the normal range. */
  public enum Direction {
    UP,
    DOWN
  }

  /**
   * The anomaly in one view.
   *
   * @param peak the start of the window that lies furthest out
   * @param value the value in that window
   * @param threshold the edge of the normal range in that window
   * @param size the paper's relative size: the value over the threshold, or the reverse for a drop
   */
  public record Excursion(
      Instant start, Instant end, Instant peak, double value, double threshold, double size) {}

  /** The anomaly in one view, or null if that view does not show it. */
  public @Nullable Excursion in(View view) {
    return view == View.LOCAL ? local : aggregate;
  }

  public Scope scope() {
    return aggregate == null ? Scope.LOCAL_ONLY : local == null ? Scope.GLOBAL_ONLY : Scope.BOTH;
  }

  /** The larger of the two views' relative sizes; above 1. */
  public double size() {
    return Math.max(local == null ? 0 : local.size(), aggregate == null ? 0 : aggregate.size());
  }

  /** How much earlier the aggregate showed it than our own values did; zero if it did not. */
  public Duration lead() {
    return local == null || aggregate == null
        ? Duration.ZERO
        : Duration.between(start, local.start());
  }
}
