package org.sepia.internal.circuit;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.field.BinaryField;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.sharing.KeyStream;

/** t + 1 members, whose shares give their terms, and who are trusted to deal what they should. */
final class MemberHolders implements Holders {
  private static final Row.Source NOT_A_DEALER = (position, count, block) -> {};

  private final Lane lane;
  private final int[] dealers;

  /** This member's place among them, or -1. */
  private final int place;

  MemberHolders(Lane lane) {
    this.lane = lane;
    dealers = lane.nextDealers();
    place = Ints.indexOf(dealers, lane.session().committee().self());
  }

  @Override
  public int count() {
    return dealers.length;
  }

  @Override
  public boolean includeSelf(int holder) {
    return holder == place;
  }

  @Override
  public KeyStream random(int holder) {
    return lane.ownRandom();
  }

  @Override
  public List<long[][]> terms(Arithmetic field, List<long[]> sharings) {
    long weight = lane.weight(field, dealers);
    return sharings.stream().map(shares -> each(unused -> field.terms(shares, weight))).toList();
  }

  @Override
  public long[] shareSum(Kernels field, long[][] numbers, int length) {
    long[] shares = new long[length];
    Row.Source own = place < 0 ? NOT_A_DEALER : Row.copying(numbers[place]);
    lane.deal(field, dealers, 1, List.of(new Row(own, shares)));
    return shares;
  }

  @Override
  public List<long[][]> shareEach(
      BinaryField field, IntFunction<long[][]> bits, int width, int words) {
    long[][] own = place < 0 ? new long[width][0] : bits.apply(place);
    long[][][] shares = new long[dealers.length][width][words * field.stride()];
    List<Row> rows = new ArrayList<>();
    for (int b = 0; b < width; b++) {
      long[] bit = own[b];
      long[][] byDealer = new long[dealers.length][];
      for (int dealer = 0; dealer < dealers.length; dealer++) {
        byDealer[dealer] = shares[dealer][b];
      }
      rows.add(Row.apart(Row.widening(word -> bit[word], field.stride()), byDealer));
    }
    lane.deal(field, dealers, 1, rows);
    return List.of(shares);
  }

  @Override
  public void shareXor(Kernels field, List<IntFunction<Row.Source>> bits, long[][] into) {
    List<Row> rows = new ArrayList<>();
    for (int k = 0; k < into.length; k++) {
      rows.add(new Row(place < 0 ? NOT_A_DEALER : bits.get(k).apply(place), into[k]));
    }
    Randomness.dealXor(lane, field.field(), dealers, rows, into);
  }
}
