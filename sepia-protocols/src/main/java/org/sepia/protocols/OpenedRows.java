package org.sepia.protocols;

import static org.sepia.protocols.BucketSlots.LIMB_BITS;
import static org.sepia.protocols.WordEvents.bitsOf;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.math.IntMath;
import com.google.common.primitives.Ints;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretWords;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;
import org.sepia.protocol.ResultType;
import org.sepia.protocols.Events.Amount;

/** How {@link WordEvents} opens the rows of a result, and how they stand in the outcome. */
final class OpenedRows {
  private final Job job;
  private final Set<Amount> shown;
  private final Buckets buckets;

  /** In which the weights of reported keys are added up, if they are shown. */
  private final Field totalField;

  OpenedRows(Job job, Set<Amount> shown, Buckets buckets) {
    this.job = job;
    this.shown = shown;
    this.buckets = buckets;
    totalField =
        Field.holding(shown.containsAll(Set.of(Amount.PEERS, Amount.WEIGHT)) ? job.maxTotal() : 0);
  }

  int width(Amount amount) {
    if (!shown.contains(amount)) {
      return 0;
    }
    return switch (amount) {
      case PEERS -> bitsOf(job.inputPeers());
      case WEIGHT -> bitsOf(job.maxTotal());
      case REPORTERS -> job.inputPeers();
    };
  }

  /** An opened row is its key, and above that each amount that is shown. */
  private int rowBits() {
    return job.bounds().keyFormat().bits() + shown.stream().mapToInt(this::width).sum();
  }

  int limbs() {
    return IntMath.divide(rowBits(), LIMB_BITS, RoundingMode.CEILING);
  }

  /** Opens the lowest bits of rows, and the weights above them only as each key's total. */
  List<BigInteger> byKey(SecretWords rows, int visible) {
    int keyBits = job.bounds().keyFormat().bits();
    List<BigInteger> opened = numbers(rows.bits(0, visible));
    ListMultimap<BigInteger, Integer> ofKey = MultimapBuilder.treeKeys().arrayListValues().build();
    for (int row = 0; row < opened.size(); row++) {
      ofKey.put(bits(opened.get(row), 0, keyBits), row);
    }
    long[] weights = new long[ofKey.keySet().size()];
    if (rows.width() > visible) {
      int[] ends = ofKey.asMap().values().stream().mapToInt(Collection::size).toArray();
      for (int key = 0; key < ends.length; key++) {
        ends[key] += key == 0 ? -1 : ends[key - 1];
      }

      long[] sums =
          rows.bits(visible, rows.width())
              .toField(totalField)
              .at(Ints.toArray(ofKey.values()))
              .wrapping()
              .prefixSums()
              .at(ends)
              .open();
      Arrays.setAll(
          weights,
          key -> Math.floorMod(sums[key] - (key == 0 ? 0 : sums[key - 1]), totalField.modulus()));
    }
    List<BigInteger> result = new ArrayList<>();
    ofKey
        .asMap()
        .forEach(
            (key, reports) -> {
              BigInteger reporters = BigInteger.ZERO;
              for (int report : reports) {
                reporters = reporters.setBit(opened.get(report).shiftRight(keyBits).intValue());
              }
              BigInteger row = BigInteger.ZERO;
              row = below(row, reporters, width(Amount.REPORTERS));
              row = below(row, BigInteger.valueOf(weights[result.size()]), width(Amount.WEIGHT));
              row = below(row, BigInteger.valueOf(reports.size()), width(Amount.PEERS));
              result.add(below(row, key, keyBits));
            });
    return result;
  }

  private static BigInteger below(BigInteger high, BigInteger low, int width) {
    return high.shiftLeft(width).or(bits(low, 0, width));
  }

  /** Opens words of any width. */
  static List<BigInteger> numbers(SecretWords words) {
    return rows(
        byLimb(words).open(), IntMath.divide(words.width(), LIMB_BITS, RoundingMode.CEILING));
  }

  /** The lowest limb of every word, then the next, and so on. */
  static SecretWords byLimb(SecretWords words) {
    List<SecretWords> limbs = new ArrayList<>();
    for (int low = 0; low < words.width(); low += LIMB_BITS) {
      limbs.add(words.bits(low, Math.min(words.width(), low + LIMB_BITS)));
    }
    return words.engine().concatWords(limbs);
  }

  private static BigInteger join(int limbs, IntToLongFunction limb) {
    BigInteger number = BigInteger.ZERO;
    for (int i = limbs - 1; i >= 0; i--) {
      number = number.shiftLeft(LIMB_BITS).or(BigInteger.valueOf(limb.applyAsLong(i)));
    }
    return number;
  }

  private static BigInteger bits(BigInteger number, int from, int width) {
    return number.shiftRight(from).and(BigInteger.ONE.shiftLeft(width).subtract(BigInteger.ONE));
  }

  /** The rows that these numbers make, limb after limb. */
  List<BigInteger> rows(long[] byLimb) {
    return rows(byLimb, limbs());
  }

  private static List<BigInteger> rows(long[] byLimb, int limbs) {
    int length = byLimb.length / limbs;
    return IntStream.range(0, length)
        .mapToObj(row -> join(limbs, limb -> byLimb[limb * length + row]))
        .toList();
  }

  /** Each opened row's limbs, with its key's low bits restored. */
  long[] cells(List<BigInteger> rows) {
    LongStream.Builder cells = LongStream.builder();
    int limbs = limbs();
    for (BigInteger row : rows) {
      BigInteger restored =
          row.xor(
              BigInteger.valueOf(buckets.offset(bits(row, buckets.bits(), buckets.restBits()))));
      for (int limb = 0; limb < limbs; limb++) {
        cells.add(restored.shiftRight(limb * LIMB_BITS).longValue() & ((1L << LIMB_BITS) - 1));
      }
    }
    return cells.build().toArray();
  }

  /**
   * A row that is no key, which only input peers that cheat can have reported, is dropped; but in a
   * ranking it has taken a key's place, and stands as text that says what it is.
   */
  Stream<ResultType.Row> read(long[] opened, List<String> inputPeers) {
    KeyFormat format = job.bounds().keyFormat();
    Function<BigInteger, Stream<Key>> keys =
        shown.equals(Set.of(Amount.WEIGHT))
            ? number -> Stream.of(format.decode(number))
            : number -> format.tryDecode(number).stream();
    int limbs = limbs();
    int weightFrom = format.bits() + width(Amount.PEERS);
    int reportersFrom = weightFrom + width(Amount.WEIGHT);
    return IntStream.range(0, opened.length / limbs)
        .mapToObj(row -> join(limbs, limb -> opened[row * limbs + limb]))
        .flatMap(
            row ->
                keys.apply(bits(row, 0, format.bits()))
                    .map(
                        key ->
                            new ResultType.Row(
                                key,
                                shown.contains(Amount.PEERS)
                                    ? bits(row, format.bits(), width(Amount.PEERS)).intValue()
                                    : null,
                                shown.contains(Amount.WEIGHT)
                                    ? bits(row, weightFrom, width(Amount.WEIGHT)).longValue()
                                    : null,
                                shown.contains(Amount.REPORTERS)
                                    ? IntStream.range(0, inputPeers.size())
                                        .filter(peer -> row.testBit(reportersFrom + peer))
                                        .mapToObj(inputPeers::get)
                                        .toList()
                                    : null)));
  }
}
