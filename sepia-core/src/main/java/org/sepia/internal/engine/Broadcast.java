package org.sepia.internal.engine;

import org.sepia.internal.field.Arithmetic;

/** Every member learns every member's values, for one row. */
final class Broadcast extends Exchange {
  private final long[][] values;
  private final int[] peers = others(member -> true);

  /** Collects into one array for each member. */
  Broadcast(Lane lane, Arithmetic field, long[][] values) {
    super(lane, field);
    this.values = values;
  }

  @Override
  boolean carries(int sender, int receiver) {
    return true;
  }

  @Override
  void produce(Row row, int position, int count, byte[][] frames, int at) {
    long[] own = lane.spareBlock();
    row.source.fill(position, count, own);
    for (int member : peers) {
      field.pack(own, count, frames[member], at);
    }
  }

  @Override
  void consume(Row row, int position, int count, byte[][] frames, int at) {
    for (int member : peers) {
      unpack(member, frames[member], at, values[member], position, count);
    }
  }
}
