package org.sepia.results.internal.analysis;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sepia.results.internal.analysis.Anomaly.Direction;

/** The {@link DailyProfile}, widened by a margin of five times the series' own noise. */
final class DailyBaseline implements Baseline {
  private static final double SIGMAS = 5;

  /** The least margin, about 10%, so that a very steady series is not held to its steadiness. */
  private static final double LEAST_MARGIN = 0.1;

  /** The standard deviation of a normal variable over its mean absolute deviation. */
  private static final double NORMAL = Math.sqrt(Math.PI / 2);

  /** How many windows are compared with the profile before the first verdict. */
  static final int WARM_UP = 12;

  /** From this level, a count of 3,000, chance is within the least margin. */
  private static final double LARGE_COUNT = 8;

  private static final int PARTS_OF_DAY = 8;

  /** A mean that forgets, and that one wild value cannot drag along. */
  private static final class Spread {
    private final int memory;
    private int count;
    private double mean;

    Spread(int memory) {
      this.memory = memory;
    }

    void add(double deviation) {
      double clipped = count < WARM_UP ? deviation : Math.min(deviation, 4 * mean + 0.01);
      count = Math.min(count + 1, memory);
      mean += (clipped - mean) / count;
    }
  }

  private final Scale scale;
  private final DailyProfile profile;

  /** From window to window, by part of the day, as thin traffic at night is noisier. */
  private final Spread[] steps = new Spread[PARTS_OF_DAY];

  /** From the profile, which takes in the slow wandering that steps do not show. */
  private final Spread strays = new Spread(576);

  private Spread step;
  private boolean known;
  private double margin;
  private double previous = Double.NaN;
  private @Nullable Direction outside;

  DailyBaseline(Scale scale, long window) {
    this.scale = scale;
    profile = new DailyProfile(window);
    Arrays.setAll(steps, part -> new Spread(144));
    step = steps[0];
  }

  @Override
  public boolean moveTo(long second) {
    known = profile.moveTo(second);
    step = steps[Math.floorMod(second / (86_400 / PARTS_OF_DAY), PARTS_OF_DAY)];
    double noise = NORMAL * Math.max(strays.mean, step.mean / Math.sqrt(2));
    margin = Math.max(LEAST_MARGIN, SIGMAS * noise);
    return known && strays.count >= WARM_UP;
  }

  @Override
  public double low(double slack) {
    return Math.min(profile.low() - margin - slack, byChance(profile.low(), -1));
  }

  @Override
  public double high(double slack) {
    return Math.max(profile.high() + margin + slack, byChance(profile.high(), 1));
  }

  @Override
  public double centre() {
    return known ? (profile.low() + profile.high()) / 2 : 0;
  }

  /** A single window counts only if it is out by twice the margin, as traffic comes in bursts. */
  @Override
  public @Nullable Direction judge(double level, double slack) {
    Direction before = outside;
    double above = level - profile.high() - margin - slack;
    double below = profile.low() - margin - slack - level;
    outside = above > 0 ? Direction.UP : below > 0 ? Direction.DOWN : null;
    if (outside != null && level > low(slack) && level < high(slack)) {
      outside = null;
    }
    return outside == before || Math.max(above, below) > margin ? outside : null;
  }

  /** Small counts vary by their square root, however steady they have been. */
  private double byChance(double usual, int sign) {
    if (!scale.counts() || usual > LARGE_COUNT) {
      return usual;
    }
    double expected = scale.value(usual);
    return scale.level(expected + sign * SIGMAS * Math.sqrt(expected + 1));
  }

  @Override
  public void learn(double level, boolean unusual) {
    if (!Double.isNaN(previous)) {
      step.add(Math.abs(level - previous));
    }
    previous = level;
    if (known && !unusual) {
      strays.add(Math.min(Math.abs(level - profile.low()), Math.abs(level - profile.high())));
    }
    profile.add(level);
  }
}
