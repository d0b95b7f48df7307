package org.sepia.results.internal.analysis;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Comparators;
import java.time.Duration;

/** How a series' normal range is found. A window's verdict depends on no later window. */
public sealed interface Detector {
  /** The default. */
  static Detector daily() {
    return new Daily();
  }

  /** With the paper's four days of training. */
  static Detector paper() {
    return new Paper(Duration.ofDays(4));
  }

  /** How long it takes to learn a normal range. */
  Duration training();

  /** Compares each window with the same time on the last seven days. */
  record Daily() implements Detector {
    @Override
    public Duration training() {
      return Duration.ofDays(1);
    }
  }

  /** Section 7.2 of the paper: the training period's mean, plus or minus 3 standard deviations. */
  record Paper(Duration training) implements Detector {
    public Paper {
      checkArgument(training.toSeconds() > 0, "The training period must be a second at least.");
    }
  }

  /** About how long a series with windows of this length runs before its first verdict. */
  default Duration firstVerdict(Duration window) {
    return this instanceof Daily
        ? Comparators.max(training(), window).plus(window.multipliedBy(DailyBaseline.WARM_UP))
        : Comparators.max(training(), window.multipliedBy(2));
  }
}
