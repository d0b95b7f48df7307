package org.sepia.capture.internal.log;

/** Reads the times of a log's lines. In a busy log most are that of the line before. */
final class StampReader {
  private final LogTime time;
  private String stamp = "";
  private long millis;

  StampReader(LogTime time) {
    this.time = time;
  }

  /** As {@link SyslogLine#millis}. */
  long millis(SyslogLine line) {
    if (!line.stamp().equals(stamp)) {
      stamp = line.stamp();
      millis = line.millis(time);
    }
    return millis;
  }
}
