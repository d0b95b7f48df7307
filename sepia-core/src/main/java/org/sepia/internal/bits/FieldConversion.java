package org.sepia.internal.bits;

import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.sepia.internal.circuit.Holders;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.BinaryField;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.field.Modulus;

/**
 * Between shares in a prime field and shares of bits.
 *
 * <p>Some {@link Holders} have terms y of an element x, which over the integers add up to x + k p.
 * Each shares the bits of the fraction y / p. The fractions add up to k + x / p, so their sum's
 * integer part is k, and its first fraction bit says whether x is above p / 2. With k known on
 * shares, x is the sum of the terms less k p, modulo any other number. Nothing is opened.
 */
public final class FieldConversion {
  /** Up to this width it is cheaper to convert each bit than to mask the number. */
  private static final int FEW_BITS = 3;

  private static final int LIMB_BITS = 62;

  private final SharedGates gates;
  private final Circuit circuit;
  private final int length;
  private final Holders holders;
  private final Transposition plain = new Transposition(1);

  /** For one conversion of so many elements. */
  public FieldConversion(Lane lane, SharedGates gates, int length) {

    this.gates = gates;
    this.length = length;
    circuit = new Circuit(gates, length);
    holders = Holders.next(lane);
  }

  /** Whether each element is above p / 2. */
  public long[] isNegative(Kernels field, long[] shares) {
    int width = fractionBits(field);
    long[][] terms = terms(field, shares);
    List<long[][]> two = circuit.carrySave(deal(h -> fractions(field, h, terms[h]), width), width);
    long[] carry =
        circuit.carry(
            circuit.window(two.get(0), 0, width - 1), circuit.window(two.get(1), 0, width - 1));
    return circuit.xor(carry, circuit.xor(two.get(0)[width - 1], two.get(1)[width - 1]));
  }

  /** The lowest bits, at most 64, of each element less a public number, in two's complement. */
  public long[][] toBits(Kernels field, long[] shares, long less, int width) {
    long[][] terms = terms(field, shares);
    int fractionBits = fractionBits(field);
    List<long[][]> dealt =
        deal(
            h -> {
              long own = h == 0 ? less : 0;
              long[] low = Arrays.stream(terms[h]).map(y -> y - own).toArray();
              return Circuit.join(
                  fractions(field, h, terms[h]), plain.toBits(new long[][] {low}, width));
            },
            fractionBits + width);
    List<long[][]> addends =
        new ArrayList<>(Lists.transform(dealt, x -> circuit.window(x, fractionBits, width)));
    for (long[][] wraps : wraps(Lists.transform(dealt, x -> circuit.window(x, 0, fractionBits)))) {
      for (int place = 0; place < wraps.length; place++) {
        if (wraps[place] != circuit.zero()) {
          addends.add(
              circuit.constant(
                  wraps[place], BigInteger.valueOf(-field.id()).shiftLeft(place), width));
        }
      }
    }
    return circuit.sum(addends, width);
  }

  /** Shares in another prime field of the same numbers, or of their residues. */
  public long[] convert(Kernels field, long[] shares, Kernels target) {
    long[][] terms = terms(field, shares);
    long[] wraps =
        weightedSum(target, wraps(deal(h -> fractions(field, h, terms[h]), fractionBits(field))));
    long[] sum = holders.shareSum(target, terms, length);
    return target.subtract(
        sum, target.multiply(wraps, target.modulus().reduce(field.id()), wraps), sum);
  }

  /** Shares in a prime field of a number, or of its residue. */
  public long[] toField(long[][] bits, Kernels field) {
    if (!opensMasked(bits.length)) {
      return weightedSum(field, List.<long[][]>of(bits));
    }
    long[] shares = new long[length];
    for (int from = (bits.length - 1) / LIMB_BITS * LIMB_BITS; from >= 0; from -= LIMB_BITS) {
      long[][] limb = circuit.window(bits, from, Math.min(LIMB_BITS, bits.length - from));
      field.multiply(shares, field.modulus().reduce(1L << LIMB_BITS), shares);
      field.add(shares, unmask(limb, field), shares);
    }
    return shares;
  }

  /** Whether {@link #toField} opens a masked value for a number of this width. */
  public static boolean opensMasked(int width) {
    return width > FEW_BITS;
  }

  /**
   * Each holder shares a random r as wide as x, in bits and in the field. The low bits c of x plus
   * all r are uniformly random, and are opened. Then x is c, plus the few bits above, less all r.
   */
  private long[] unmask(long[][] x, Kernels field) {
    long[][] own = holders.each(h -> random(h, x.length));
    List<long[][]> addends =
        new ArrayList<>(deal(h -> plain.toBits(new long[][] {own[h]}, x.length), x.length));
    long[] masks = holders.shareSum(field, own, length);
    addends.add(x);
    int carries = IntMath.log2(addends.size(), RoundingMode.CEILING);
    long[][] sum = circuit.sum(addends, x.length + carries);
    long[] masked = plain.toRows(gates.open(circuit.window(sum, 0, x.length), length), length)[0];
    long[] shares = weightedSum(field, List.<long[][]>of(circuit.window(sum, x.length, carries)));
    field.multiply(shares, field.modulus().reduce(1L << x.length), shares);
    field.add(shares, field.multiply(masked, 1, masked), shares);
    return field.subtract(shares, masks, shares);
  }

  private long[] random(int holder, int width) {
    long[] numbers = new long[length];
    holders.random(holder).fill(BinaryField.BITS, numbers, length);
    Arrays.setAll(numbers, i -> numbers[i] >>> (Long.SIZE - width));
    return numbers;
  }

  /** The sum of some narrow numbers, bit by bit: the holders share their terms, whose XOR it is. */
  private long[] weightedSum(Kernels field, List<long[][]> numbers) {
    List<long[]> secret = new ArrayList<>();
    List<Integer> places = new ArrayList<>();
    for (long[][] number : numbers) {
      for (int place = 0; place < number.length; place++) {
        if (number[place] != circuit.zero()) {
          secret.add(number[place]);
          places.add(place);
        }
      }
    }
    List<IntFunction<Row.Source>> sources = new ArrayList<>();
    for (long[][] terms : holders.terms(gates.field(), secret)) {
      sources.add(h -> eachBit(terms[h]));
    }
    long[][] bits = new long[secret.size()][length];
    holders.shareXor(field, sources, bits);
    if (places.equals(List.of(0))) {
      return bits[0];
    }
    long[] sum = new long[length];
    for (int i = 0; i < bits.length; i++) {
      long[] bit = bits[i];
      field.add(sum, field.multiply(bit, field.modulus().reduce(1L << places.get(i)), bit), sum);
    }
    return sum;
  }

  private static Row.Source eachBit(long[] words) {
    return (position, count, block) -> {
      for (int i = 0; i < count; i++) {
        block[i] = (words[(position + i) >> 6] >>> (position + i)) & 1;
      }
    };
  }

  /** Narrow numbers that add up to k. */
  private List<long[][]> wraps(List<long[][]> fractions) {
    int width = fractions.get(0).length;
    int more = IntMath.log2(holders.count(), RoundingMode.CEILING);
    List<long[][]> two = circuit.carrySave(fractions, width + more);
    long[] carry =
        circuit.carry(circuit.window(two.get(0), 0, width), circuit.window(two.get(1), 0, width));
    return List.of(
        new long[][] {carry},
        circuit.window(two.get(0), width, more),
        circuit.window(two.get(1), width, more));
  }

  private long[][] terms(Kernels field, long[] shares) {
    return holders.terms(field, List.of(shares)).get(0);
  }

  /** So many that one unit for each holder is less than 1 / (2 p). */
  private int fractionBits(Kernels field) {
    return field.field().bits() + 1 + IntMath.log2(holders.count(), RoundingMode.CEILING);
  }

  /** The bits of y / p, rounded down. The first holder adds what all may have lost by that. */
  private long[][] fractions(Kernels field, int holder, long[] terms) {
    int width = fractionBits(field);
    Modulus modulus = field.modulus();
    long raise = holder == 0 ? holders.count() : 0;
    long[] high = field.multiply(terms, modulus.productScale(), new long[length]);
    if (width <= Long.SIZE) {
      Arrays.setAll(high, i -> (modulus.quotient(high[i]) >>> (Long.SIZE - width)) + raise);
      return plain.toBits(new long[][] {high}, width);
    }
    long[] low = field.multiply(high, modulus.productScale(), new long[length]);
    for (int i = 0, extra = width - Long.SIZE; i < length; i++) {
      long first = modulus.quotient(high[i]);
      long rest = (modulus.quotient(low[i]) >>> (Long.SIZE - extra)) + raise;
      first += rest >>> extra;
      low[i] = (first << extra) | (rest & ((1L << extra) - 1));
      high[i] = first >>> (Long.SIZE - extra);
    }
    return plain.toBits(new long[][] {low, high}, width);
  }

  /** Shares of each holder's own plain number. */
  private List<long[][]> deal(IntFunction<long[][]> own, int width) {
    return holders.shareEach(gates.field(), own, width, Slices.words(length));
  }
}
