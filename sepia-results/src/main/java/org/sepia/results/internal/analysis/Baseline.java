package org.sepia.results.internal.analysis;

import org.jspecify.annotations.Nullable;
import org.sepia.results.internal.analysis.Anomaly.Direction;

/**
 * A detector's memory of one view of one series. It sees each window once, in order, as a level.
 */
interface Baseline {
  /** Turns to the window that starts then, and says whether it has a normal range. */
  boolean moveTo(long second);

  /** The ends of the normal range, widened by the slack. No level between them is unusual. */
  double low(double slack);

  double high(double slack);

  /** The level about which the window is expected; if it has no range, any constant. */
  double centre();

  /**
   * On which side a level is unusual, if it is.
   *
   * @param slack by how much the range is widened at each end
   */
  @Nullable Direction judge(double level, double slack);

  void learn(double level, boolean unusual);
}
