package org.sepia.results.internal.analysis;

/** What a detector makes of one window in one view of a series. */
public enum Verdict {
  /** The window failed. */
  NO_RESULT,
  NO_VALUE,
  /** The detector has no normal range for the window yet. */
  LEARNING,
  /** The roster has just changed, and the step that it makes is being measured. */
  NEW_ROSTER,
  NORMAL,
  /** Outside the normal range, but neither far nor long enough to be part of an anomaly. */
  BORDERLINE,
  HIGH,
  LOW;

  static Verdict of(Anomaly.Direction direction) {
    return direction == Anomaly.Direction.UP ? HIGH : LOW;
  }

  public boolean isJudged() {
    return this == NORMAL || this == BORDERLINE || isUnusual();
  }

  /** Whether the window is part of an anomaly. */
  public boolean isUnusual() {
    return this == HIGH || this == LOW;
  }
}
