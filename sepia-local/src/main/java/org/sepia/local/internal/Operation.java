package org.sepia.local.internal;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.sepia.internal.sharing.KeyStream;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;

/** An operation that {@code sepia bench} times, with the cleartext to check it against. */
public enum Operation {
  /** Products of any elements of GF(2^61 - 1). */
  MULTIPLY(Field.holding(1L << 60), 10_000_000),
  /** Equality of 32-bit values. */
  EQUAL(Field.forEquality(0xffff_ffffL), 600_000),
  /** Comparison of 32-bit values, in a field where they are below p / 2. */
  LESS_THAN(Field.forComparison(0xffff_ffffL), 1_000_000),
  /** The paper's comparison of any elements, on 32-bit values in GF(2^33 - 9). */
  LESS_THAN_ANY(Field.of((1L << 33) - 9), 60_000),
  /** One sort of so many rows of three 32-bit values by the first, whose bits it must extract. */
  SORT(Field.forComparison(0xffff_ffffL), 25_000),
  /** Comparison of 32-bit values that are shared as words. */
  LESS_THAN_BITS(Field.holding(0xffff_ffffL), 10_000_000),
  /** Equality of those. */
  EQUAL_BITS(Field.holding(0xffff_ffffL), 10_000_000),
  /** One sort of so many rows of three of those by the first. */
  SORT_BITS(Field.holding(0xffff_ffffL), 200_000);

  private static final int VALUE_BITS = 32;

  private final Field field;
  private final int defaultCount;

  Operation(Field field, int defaultCount) {
    this.field = field;
    this.defaultCount = defaultCount;
  }

  /** The name on the command line. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  Field field() {
    return field;
  }

  /** A count that takes some tenths of a second. The work grows with the square of the peers. */
  public int defaultCount(int privacyPeers) {
    return sorts() ? defaultCount : defaultCount * 9 / (privacyPeers * privacyPeers);
  }

  /** How many vectors of the count's length go in and come out. */
  int vectors() {
    return this == SORT ? VALUE_BITS + 40 : this == SORT_BITS ? 32 : 3;
  }

  private boolean sorts() {
    return this == SORT || this == SORT_BITS;
  }

  /** Whether its operands are shared as words. */
  boolean takesWords() {
    return name().endsWith("_BITS");
  }

  /** The results of an operation on words, which are to be opened one after another. */
  List<SecretWords> applyToWords(List<SecretWords> operands) {
    SecretWords x = operands.get(0);
    SecretWords y = operands.get(1);
    if (!sorts()) {
      return List.of(this == EQUAL_BITS ? x.equal(y) : x.lessThan(y));
    }
    SecretWords sorted = operands.get(2).join(y).join(x).sort(VALUE_BITS, x.length());
    return IntStream.of(2, 1, 0)
        .mapToObj(k -> sorted.bits(k * VALUE_BITS, (k + 1) * VALUE_BITS))
        .toList();
  }

  /** Random operands. A third of the compared pairs are equal, so that both answers are checked. */
  List<long[]> operands(int count) {
    KeyStream random = KeyStream.fresh();
    long[] x = random.elements(MULTIPLY.field, count);
    long[] y = random.elements(MULTIPLY.field, count);
    if (this != MULTIPLY) {
      Arrays.setAll(x, i -> x[i] & 0xffff_ffffL);
      Arrays.setAll(y, i -> (i % 3 == 0 ? x[i] : y[i]) & 0xffff_ffffL);
    }
    return sorts() ? List.of(x, y, LongStream.range(0, count).toArray()) : List.of(x, y);
  }

  List<SecretVector> apply(List<SecretVector> operands) {
    SecretVector x = operands.get(0);
    SecretVector y = operands.get(1);
    return switch (this) {
      case MULTIPLY -> List.of(x.times(y));
      case EQUAL -> List.of(x.equal(y));
      case LESS_THAN -> List.of(x.lessThanBounded(y));
      case LESS_THAN_ANY -> List.of(x.lessThan(y));
      case SORT -> x.engine().sort(x.bits(VALUE_BITS), operands);
      case LESS_THAN_BITS, EQUAL_BITS, SORT_BITS ->
          throw new IllegalStateException(this + " takes words.");
    };
  }

  /** The results in the clear, one column after another. */
  long[] expected(List<long[]> operands) {
    long[] x = operands.get(0);
    long[] y = operands.get(1);
    IntStream all = IntStream.range(0, x.length);
    BigInteger p = BigInteger.valueOf(field.modulus());
    return switch (this) {
      case MULTIPLY ->
          all.mapToLong(
                  i ->
                      BigInteger.valueOf(x[i])
                          .multiply(BigInteger.valueOf(y[i]))
                          .mod(p)
                          .longValue())
              .toArray();
      case EQUAL, EQUAL_BITS -> all.mapToLong(i -> x[i] == y[i] ? 1 : 0).toArray();
      case LESS_THAN, LESS_THAN_ANY, LESS_THAN_BITS ->
          all.mapToLong(i -> x[i] < y[i] ? 1 : 0).toArray();
      case SORT, SORT_BITS -> {
        List<Integer> order = all.boxed().sorted(Comparator.comparingLong(i -> x[i])).toList();
        yield operands.stream().flatMapToLong(c -> order.stream().mapToLong(i -> c[i])).toArray();
      }
    };
  }
}
