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

  private final Recent<Origin, Position> positions;
  private final Mishaps mishaps;

  Sequences(Mishaps mishaps) {
    this.mishaps = mishaps;
    positions = new Recent<>(MOST_STREAMS, mishaps);
  }

  /** For a protocol that numbers its datagrams. */
  void datagram(Origin origin, long number) {
    advance(origin, (int) number, 1, Mishap.MISSING_DATAGRAMS);
  }

  /** For a protocol that numbers its records. */
  void records(Origin origin, long number, int count) {
    advance(origin, (int) number, count, Mishap.MISSING_RECORDS);
  }

  /** Starts afresh, after a datagram whose records could not be counted. */
  void forget(Origin origin) {
    positions.remove(origin);
  }

  private void advance(Origin origin, int number, int step, Mishap missing) {
    Position last = positions.get(origin);
    if (last == null) {
      last = new Position();
      positions.put(origin, last);
    } else {
      int advance = number - last.number;
      // One step back is a datagram that was overtaken. Two in a row are a restart.
      last.wasBehind = advance < 0 && !last.wasBehind;
      if (last.wasBehind) {
        return;
      }
      // Some exporters number a datagram by its last record rather than its first.
      if (advance > last.step && advance != step && advance < LONGEST_GAP) {
        mishaps.add(missing, advance - last.step);
      }
    }
    last.number = number;
    last.step = step;
  }
}
