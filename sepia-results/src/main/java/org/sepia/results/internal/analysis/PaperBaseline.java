package org.sepia.results.internal.analysis;

import com.google.common.math.StatsAccumulator;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.sepia.results.internal.analysis.Anomaly.Direction;

/** The mean of the training period, plus or minus three standard deviations, for good. */
final class PaperBaseline implements Baseline {
  /** Keeps rounding from making a constant series unusual. */
  private static final double ROUNDING = 1e-9;

  private final Scale scale;
  private final long training;
  private final StatsAccumulator seen = new StatsAccumulator();
  private long first;
  private boolean trained;
  private double low;
  private double high;

  PaperBaseline(Scale scale, Duration training) {
    this.scale = scale;
    this.training = training.toSeconds();
  }

  @Override
  public boolean moveTo(long second) {
    if (seen.count() == 0) {
      first = second;
    } else if (!trained && seen.count() > 1 && second - first >= training) {
      double reach = 3 * seen.sampleStandardDeviation();
      low = scale.level(Math.max(0, seen.mean() - reach)) - ROUNDING;
      high = scale.level(seen.mean() + reach) + ROUNDING;
      trained = true;
    }
    return trained;
  }

  @Override
  public double low(double slack) {
    return low - slack;
  }

  @Override
  public double high(double slack) {
    return high + slack;
  }

  @Override
  public double centre() {
    return 0; // it expects the same of every window
  }

  @Override
  public @Nullable Direction judge(double level, double slack) {
    return level > high + slack ? Direction.UP : level < low - slack ? Direction.DOWN : null;
  }

  @Override
  public void learn(double level, boolean unusual) {
    if (!trained) {
      seen.add(scale.value(level));
    }
  }
}
