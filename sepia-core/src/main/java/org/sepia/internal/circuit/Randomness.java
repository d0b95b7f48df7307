package org.sepia.internal.circuit;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.BinaryField;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.sharing.KeyStream;
import org.sepia.mpc.Field;

/** Secrets that nobody knows: some {@link Holders} each contribute one. */
public final class Randomness {
  private Randomness() {}

  /** Uniformly random elements. */
  public static long[] elements(Lane lane, Field field, int length) {
    long[] elements = new long[length];
    if (lane.isActive()) {
      lane.active().fillRandom(lane.session().kernels(field), elements);
      return elements;
    }
    lane.deal(
        lane.session().kernels(field),
        lane.nextDealers(),
        1,
        List.of(elementsRow(lane, field, elements)));
    return elements;
  }

  /** So many words of uniformly random bits, in a binary field. */
  public static long[] words(Lane lane, BinaryField field, int count) {
    long[] shares = new long[count * field.stride()];
    if (lane.isActive()) {
      lane.active().fillRandom(field, shares);
      return shares;
    }
    long[] own = new long[count];
    lane.ownRandom().fill(BinaryField.BITS, own, count);
    lane.deal(
        field,
        lane.nextDealers(),
        1,
        List.of(new Row(Row.widening(i -> own[i], field.stride()), shares)));
    return shares;
  }

  /** Fills arrays with uniformly random bits, and others with elements in the same rounds. */
  public static void fill(Lane lane, Field field, long[][] withBits, long[]... withElements) {
    if (lane.isActive()) {
      Kernels kernels = lane.session().kernels(field);
      Holders groups = Holders.next(lane);
      IntFunction<Row.Source> bits =
          group -> (position, count, block) -> groups.random(group).fillBits(block, count);
      groups.shareXor(kernels, Collections.nCopies(withBits.length, bits), withBits);
      Arrays.stream(withElements).forEach(elements -> lane.active().fillRandom(kernels, elements));
      return;
    }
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
  static void dealXor(Lane lane, Field field, int[] dealers, List<Row> rows, long[][] withBits) {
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
    parity(field, dealers.length).apply(lane, withBits);
  }

  /** The lowest bit of a number up to this one. */
  static Lookup parity(Field field, int most) {
    return new Lookup(field, LongStream.rangeClosed(0, most).map(sum -> sum & 1).toArray());
  }

  /** A stream that every member knows and none could predict. */
  public static KeyStream coins(Lane lane) {
    Field field = Field.holding(1L << 60);
    long[] seed = elements(lane, field, 4);
    if (lane.isActive()) {
      // The cheats know the coins from the first honest share on, so by then every honest member
      // must have received all that the coins are to test.
      lane.agree(0);
    }
    lane.open(field, List.of(new Row(Row.copying(seed), seed)));
    Hasher hasher = Hashing.sha256().newHasher();
    Arrays.stream(seed).forEach(hasher::putLong);
    return KeyStream.keyedBy(hasher.hash());
  }

  private static Row elementsRow(Lane lane, Field field, long[] into) {
    KeyStream random = lane.ownRandom();
    return new Row((position, count, block) -> random.fill(field, block, count), into);
  }
}
