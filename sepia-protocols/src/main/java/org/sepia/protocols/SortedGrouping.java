package org.sepia.protocols;

import com.google.common.math.IntMath;
import com.google.common.math.LongMath;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sepia.mpc.Engine;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretBits;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Column;
import org.sepia.protocol.Job;

/**
 * Sorts the events obliviously, so that those with one key are neighbours, and adds up each run.
 * The cost is linear in the number of events, and nothing is opened but random permutations.
 *
 * <p>Short keys are shared bit by bit, and sorted as they are. Long ones are shared as limbs, and
 * sorted by a secret fingerprint. Neighbours are still compared on the whole key, so distinct keys
 * never merge; a collision, with probability under 2^-40, could only split a key's run in two.
 */
final class SortedGrouping implements Grouping {
  /** Up to here, sorting on every bit is cheaper than making a fingerprint's bits. */
  static final int MAX_SHORT_BITS = 192;

  private static final int BITS_AT_ONCE = 1 << 22;

  private final int slots;
  private final long rows;
  private final int threshold;
  private final int bits;
  private final Field field;

  SortedGrouping(Job job) {
    slots = job.bounds().length();
    rows = (long) job.inputPeers() * slots;
    threshold = job.threshold();
    bits = job.bounds().keyFormat().bits();
    field = Field.forEquality(Math.max(rows, 1 << 16));
  }

  /** Whether the keys are sorted as they are, so that a grouped table is in their order. */
  boolean isShort() {
    return bits <= MAX_SHORT_BITS;
  }

  @Override
  public Field field() {
    return field;
  }

  @Override
  public long base() {
    return isShort() ? 1L << (field.bits() - 1) : field.modulus();
  }

  @Override
  public List<Column> keyColumns() {
    return isShort()
        ? Collections.nCopies(bits, new Column(field, slots, 1))
        : Collections.nCopies(Limbs.count(bits, base()), new Column(field, slots, base() - 1));
  }

  @Override
  public List<long[]> share(@Nullable BigInteger[] keys) {
    if (!isShort()) {
      return Limbs.split(keys, Limbs.count(bits, base()), base());
    }
    long[][] columns = new long[bits][slots];
    for (int slot = 0; slot < slots; slot++) {
      BigInteger key = keys[slot];
      for (int bit = 0; key != null && bit < bits; bit++) {
        columns[bit][slot] = key.testBit(bit) ? 1 : 0;
      }
    }
    return List.of(columns);
  }

  @Override
  public List<SecretVector> limbs(List<SecretVector> keyColumns) {
    return isShort() ? Limbs.ofBits(SecretBits.of(keyColumns)) : keyColumns;
  }

  @Override
  public Table group(List<SecretVector> keyColumns, List<SecretVector> amounts) {
    Table events = new Table(limbs(keyColumns), amounts);
    Engine engine = events.engine();
    SecretBits order = SecretBits.of(isShort() ? keyColumns : fingerprint(keyColumns));
    Table sorted = events.with(engine.sort(order, events.columns()));
    SecretVector runGoesOn = padded(Limbs.equalsNext(sorted.key()));

    // With the last row of each run moved to the front, a run's total is the difference between
    // two neighbouring running sums. Those may wrap around; the difference comes out right.
    List<SecretVector> columns = new ArrayList<>(sorted.key());
    sorted.amounts().forEach(amount -> columns.add(amount.wrapping().prefixSums()));
    columns.add(runGoesOn.not().convert(events.reports().field()));
    List<SecretVector> ends = engine.sort(SecretBits.of(List.of(runGoesOn)), columns);
    Table running = events.with(ends);
    List<SecretVector> totals =
        running.amounts().stream().map(sums -> sums.minus(shiftedDown(sums))).toList();
    return new Table(running.key(), Table.keepWhere(ends.get(ends.size() - 1), totals));
  }

  /**
   * The bits of random affine combinations of the limbs, drawn after the keys were shared. For two
   * different keys each combination is a pair of independent uniform elements, whose low l - 1 bits
   * agree with probability below 2^-(l-2).
   */
  private List<SecretVector> fingerprint(List<SecretVector> limbs) {
    Engine engine = limbs.get(0).engine();
    int n = limbs.get(0).length();
    int terms = limbs.size() + 1;
    long[] coefficients = engine.publicRandom(field, combinations() * terms);
    List<SecretVector> combinations = new ArrayList<>();
    for (int at = 0; at < coefficients.length; at += terms) {
      SecretVector sum = engine.constant(field, coefficients[at]).repeat(n);
      for (int limb = 0; limb < limbs.size(); limb++) {
        sum = sum.plus(limbs.get(limb).wrapping().times(coefficients[at + 1 + limb]));
      }
      combinations.add(sum);
    }
    List<SecretVector> fingerprint = new ArrayList<>();
    for (SecretVector bit : engine.concat(combinations).bits(field.bits() - 1).bits()) {
      for (int k = 0; k < combinations.size(); k++) {
        fingerprint.add(bit.slice(k * n, (k + 1) * n));
      }
    }
    return fingerprint;
  }

  /** Enough that no two of the rows collide, except with probability under 2^-40. */
  private int combinations() {
    int needed = 40 + 2 * LongMath.log2(rows, RoundingMode.CEILING);
    return IntMath.divide(needed, field.bits() - 2, RoundingMode.CEILING);
  }

  private int sortBits() {
    return isShort() ? bits : combinations() * (field.bits() - 1);
  }

  @Override
  public SecretVector repeats(List<SecretVector> keyColumns, SecretVector present) {
    int n = present.length();
    SecretVector faults =
        isShort() ? outOfOrder(keyColumns, present) : neighboursOnceSorted(keyColumns, present);
    // An input peer's last row has no neighbour of its own.
    return padded(faults)
        .times(IntStream.range(0, n).mapToLong(i -> (i + 1) % slots == 0 ? 0 : 1).toArray());
  }

  /** Keys in strictly ascending order are distinct: after an event must come a larger one. */
  private SecretVector outOfOrder(List<SecretVector> keyBits, SecretVector present) {
    int pairs = present.length() - 1;
    List<SecretVector> ascending = new ArrayList<>(List.of(present.slice(0, 0)));
    for (int from = 0; from < pairs; from += BITS_AT_ONCE / bits) {
      int to = Math.min(pairs, from + BITS_AT_ONCE / bits);
      ascending.add(slice(keyBits, from, to).lessThan(slice(keyBits, from + 1, to + 1)));
    }
    SecretVector fine = present.engine().concat(ascending).and(present.slice(1, pairs + 1));
    return present.slice(0, pairs).and(fine.not());
  }

  /**
   * Long keys are too costly to compare for order, so each peer's own are sorted by fingerprint.
   */
  private SecretVector neighboursOnceSorted(List<SecretVector> limbs, SecretVector present) {
    Engine engine = present.engine();
    int n = present.length();
    List<SecretVector> order = new ArrayList<>(List.of(present));
    order.addAll(fingerprint(limbs));
    for (int bit = 1; bit < n / slots; bit <<= 1) {
      int mask = bit;
      long[] ofPeer =
          IntStream.range(0, n).mapToLong(i -> Integer.signum((i / slots) & mask)).toArray();
      order.add(engine.constant(field, ofPeer));
    }
    Table events = new Table(limbs, List.of(present));
    Table sorted = events.with(engine.sort(SecretBits.of(order), events.columns()));
    SecretVector both = sorted.reports().slice(0, n - 1).and(sorted.reports().slice(1, n));
    return both.and(Limbs.equalsNext(sorted.key()));
  }

  private static SecretBits slice(List<SecretVector> bits, int from, int to) {
    return SecretBits.of(bits.stream().map(bit -> bit.slice(from, to)).toList());
  }

  private static SecretVector padded(SecretVector x) {
    return x.engine().concat(List.of(x, x.engine().constant(x.field(), 0)));
  }

  private static SecretVector shiftedDown(SecretVector x) {
    return x.engine()
        .concat(List.of(x.engine().constant(x.field(), 0), x.slice(0, x.length() - 1)));
  }

  /** The turns of a shuffle, or as many as it is worth where it uses a network instead. */
  int turns() {
    return IntMath.binomial(2 * Math.min(threshold, 7) + 1, Math.min(threshold, 7));
  }

  @Override
  public double cost() {
    double shuffledCell = 0.5 + turns() / (2.0 * threshold * (threshold + 1));
    double perBit = 2 + 2 * shuffledCell + (isShort() ? 0 : 3 * threshold + 5);
    return sortBits() * (rows * perBit + (2 * turns() + 4) / 3.0 * ROUND);
  }

  @Override
  public long words(int amounts) {
    long table = Limbs.count(bits, base()) + amounts + 2L;
    long keys = isShort() ? bits : 3L * sortBits();
    long scratch = 8 * Math.min(BITS_AT_ONCE, rows * bits);
    long permutations = threshold < 7 ? turns() / 2 : 0; // a network holds only bits
    return rows * (keys + Math.max(20 + table, 7 * table) + permutations) + scratch;
  }
}
