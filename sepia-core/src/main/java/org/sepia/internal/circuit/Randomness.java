package org.sepia.internal.circuit;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.sharing.KeyStream;
import org.sepia.mpc.Field;

/** Secrets that nobody knows: t + 1 members each contribute one, so one at least is hidden. */
public final class Randomness {
  private Randomness() {}

  /** Uniformly random elements. */
  public static long[] elements(Lane lane, Field field, int length) {
    long[] elements = new long[length];
    lane.deal(
        lane.session().kernels(field),
        lane.nextDealers(),
        1,
        List.of(elementsRow(lane, field, elements)));
    return elements;
  }

  /** Fills arrays with uniformly random bits, and others with elements in the same rounds. */
  public static void fill(Lane lane, Field field, long[][] withBits, long[]... withElements) {
    KeyStream random = lane.ownRandom();
    List<Row> rows = new ArrayList<>();
    for (long[] bits : withBits) {
      rows.add(new Row((position, count, block) -> random.fillBits(block, count), bits));
    }
    for (long[] elements : withElements) {
      rows.add(elementsRow(lane, field, elements));
    }
    dealXor(lane, field, lane.nextDealers(), rows, withBits);
  }

  /** Deals the rows, and leaves in some of their outputs the XOR of the bits that were dealt. */
  public static void dealXor(
      Lane lane, Field field, int[] dealers, List<Row> rows, long[][] withBits) {
    if (dealers.length == 2) {
      // The XOR of two bits is the square of their difference.
      boolean subtracts = dealers[1] == lane.session().committee().self();
      lane.deal(lane.session().kernels(field), dealers, subtracts ? field.modulus() - 1 : 1, rows);
      Kernels kernels = lane.session().kernels(field);
      lane.multiply(
          field, Arrays.stream(withBits).map(x -> Products.row(kernels, x, x, x)).toList());
      return;
    }
    lane.deal(lane.session().kernels(field), dealers, 1, rows);
    // What was dealt is the sum of the dealers' bits. Its parity is their XOR.
    new Lookup(field, LongStream.rangeClosed(0, dealers.length).map(sum -> sum & 1).toArray())
        .apply(lane, withBits);
  }

  /** A stream that every member knows and none could predict. */
  public static KeyStream coins(Lane lane) {
    Field field = Field.holding(1L << 60);
    long[] seed = elements(lane, field, 4);
    lane.open(field, List.of(new Row(Row.copying(seed), seed)));
    Hasher hasher = Hashing.sha256().newHasher();
    Arrays.stream(seed).forEach(hasher::putLong);
    return new KeyStream(Arrays.copyOf(hasher.hash().asBytes(), KeyStream.KEY_BYTES));
  }

  private static Row elementsRow(Lane lane, Field field, long[] into) {
    KeyStream random = lane.ownRandom();
    return new Row((position, count, block) -> random.fill(field, block, count), into);
  }
}
