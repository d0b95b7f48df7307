package org.sepia.results.internal.store;

import java.time.Instant;

/** The windows that start at or after one instant and before another. */
public record Span(Instant since, Instant until) {
  public static final Span ALWAYS = new Span(Instant.MIN, Instant.MAX);

  /** The one window that starts then. */
  public static Span of(Instant start) {
    return new Span(start, start.plusSeconds(1));
  }
}
