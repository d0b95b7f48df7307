package org.sepia.daemon.internal;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;

/** When to try again: at once the first time, then after pauses that double up to a limit. */
public final class Backoff {
  private final Duration first;
  private final Duration longest;
  private Duration pause;
  private Instant tried = Instant.MIN;
  private Instant due = Instant.MIN;

  public Backoff(Duration first, Duration longest) {
    this.first = first;
    this.longest = Comparators.max(first, longest);
    pause = first;
  }

  /** Also true if the clock was set back, which must not prolong the pause. */
  public boolean isDue(Instant now) {
    return !now.isBefore(due) || now.isBefore(tried);
  }

  public void tried(Instant now) {
    tried = now;
    due = now.plus(pause);
    pause = Comparators.min(pause.multipliedBy(2), longest);
  }

  public void reset() {
    pause = first;
    due = Instant.MIN;
  }
}
