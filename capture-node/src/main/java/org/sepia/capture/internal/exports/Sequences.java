package org.sepia.capture.internal.exports;

/** Tells from sequence numbers what an exporter sent and we never saw. */
final class Sequences {
  private static final int MOST_STREAMS = 16_384;

  /** A longer jump is a restart. */
  private static final int LONGEST_GAP = 1 << 24;

  private static final class Position {
    int number;
    int step;
    boolean wasBehind;
  }

  private final LruMap<ExportStream, Position> positions;
  private final ExportProblemCounts problems;

  Sequences(ExportProblemCounts problems) {
    this.problems = problems;
    positions = new LruMap<>(MOST_STREAMS, problems);
  }

  /** For a protocol that numbers its datagrams. */
  void datagram(ExportStream stream, long number) {
    advance(stream, (int) number, 1, ExportProblem.MISSING_DATAGRAMS);
  }

  /** For a protocol that numbers its records. */
  void records(ExportStream stream, long number, int count) {
    advance(stream, (int) number, count, ExportProblem.MISSING_RECORDS);
  }

  /** Starts afresh, after a datagram whose records could not be counted. */
  void forget(ExportStream stream) {
    positions.remove(stream);
  }

  private void advance(ExportStream stream, int number, int step, ExportProblem missing) {
    Position last = positions.get(stream);
    if (last == null) {
      last = new Position();
      positions.put(stream, last);
    } else {
      int advance = number - last.number;
      // One step back is a datagram that was overtaken. Two in a row are a restart.
      last.wasBehind = advance < 0 && !last.wasBehind;
      if (last.wasBehind) {
        return;
      }
      // Some exporters number a datagram by its last record rather than its first.
      if (advance > last.step && advance != step && advance < LONGEST_GAP) {
        problems.add(missing, advance - last.step);
      }
    }
    last.number = number;
    last.step = step;
  }
}
