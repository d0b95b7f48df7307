package org.sepia.internal.window;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.ImmutableLongArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.sepia.internal.field.Kernels;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Column;

/**
 * How an input peer shows that each value of a column is from 0 to max: it also shares the value's
 * digits, and the privacy peers check that every digit is below the base B.
 *
 * <p>The weights make the range exact for any max. If H &gt; B - 1 is the largest value left, a
 * digit of weight G = (H + 1) / B leaves a rest from 0 to H - G (B - 1). The last rest is not
 * shared but derived; where its limit is under B - 1, it is checked a second time, shifted up by
 * the difference.
 *
 * <p>Where positions have their own ranges, the digits are those of the value less its minimum,
 * with the weights of that range. A range that needs fewer digits than the widest gives the others
 * weight 0.
 *
 * <p>In base 2 the check is d (d - 1) = 0. In a larger base the input peer also shares how often
 * each digit occurs, and the check is a {@link DigitLookup}.
 */
final class RangeProof {
  private static final int MAX_DIGIT_BITS = 16;

  private final Column column;
  private final int base;
  private final Soundness soundness;
  private final List<Run> runs;

  /** How a range is split into digits, for each width that the column has. */
  private final Map<Long, Split> splits = new HashMap<>();

  private final int places;
  private final boolean shifted;

  /** Neighbouring positions whose values are from {@code min} to {@code min + width}. */
  private record Run(int from, int to, long min, long width) {}

  /**
   * The digits' weights.
   *
   * @param shift by how much the last rest's limit is under B - 1
   */
  private record Split(ImmutableLongArray weights, long shift) {}

  private RangeProof(Column column, List<Run> runs, int base, Soundness soundness) {
    this.soundness = soundness;
    this.column = column;
    this.runs = runs;
    this.base = base;
    runs.forEach(run -> splits.computeIfAbsent(run.width(), this::split));
    places =
        splits.values().stream().mapToInt(split -> split.weights().length()).reduce(0, Math::max);
    shifted = splits.values().stream().anyMatch(split -> split.shift() > 0);
  }

  private Split split(long width) {
    ImmutableLongArray.Builder weights = ImmutableLongArray.builder();
    long left = width;
    while (isNeeded() && left > base - 1) {
      long weight = (left + 1) / base;
      weights.add(weight);
      left -= weight * (base - 1);
    }
    return new Split(weights.build(), base - 1 - left);
  }

  private static List<Run> runs(Column column) {
    Bounds ranges = column.ranges();
    if (ranges == null) {
      return List.of(new Run(0, column.length(), 0, column.max()));
    }
    List<Run> runs = new ArrayList<>();
    int from = 0;
    for (int to = 1; to <= column.length(); to++) {
      long min = ranges.min(from);
      long max = ranges.max(from);
      if (to == column.length() || ranges.min(to) != min || ranges.max(to) != max) {
        runs.add(new Run(from, to, min, max - min));
        from = to;
      }
    }
    return runs;
  }

  /** The cheapest proof for a column, counting an element shared like one multiplied. */
  static RangeProof of(Column column, Soundness soundness) {
    List<Run> runs = runs(column);
    return IntStream.rangeClosed(1, MAX_DIGIT_BITS)
        .mapToObj(bits -> new RangeProof(column, runs, 1 << bits, soundness))
        .filter(proof -> proof.base == 2 || (proof.isNeeded() && proof.lookupError() < 1.0 / 256))
        .min(Comparator.comparingDouble(RangeProof::cost))
        .orElseThrow();
  }

  /** False for a column in which every field element is allowed. */
  boolean isNeeded() {
    return column.ranges() != null || column.max() < column.field().modulus() - 1;
  }

  private double cost() {
    return witnessLength() + (base == 2 ? 0 : 1.5 * digitCount() * repetitions());
  }

  private double lookupError() {
    double p = column.field().modulus();
    return p <= 2 * base ? 1 : (digitCount() + base + 1.0) / (p - base);
  }

  /** How often the check is made. */
  int repetitions() {
    return base == 2 ? soundness.repetitions(column.field()) : soundness.repetitions(lookupError());
  }

  int base() {
    return base;
  }

  /** How many digits are checked. */
  long digitCount() {
    return (places + (shifted ? 2L : 1L)) * column.length();
  }

  /** How many elements the input peer shares beside the column. */
  long witnessLength() {
    return (long) places * column.length() + (base == 2 ? 0 : base);
  }

  /** The digits of these values, place after place, and then in a larger base their counts. */
  long[] witness(long[] values) {
    int n = values.length;
    long[] witness = new long[Math.toIntExact(witnessLength())];
    long[] counts = new long[base];
    long p = column.field().modulus();
    for (Run run : witness.length > 0 ? runs : List.<Run>of()) {
      Split split = requireNonNull(splits.get(run.width()));
      long[] weights = split.weights().toArray();
      counts[0] += (long) (places - weights.length) * (run.to() - run.from());
      for (int i = run.from(); i < run.to(); i++) {
        long rest = values[i] - run.min();
        rest += p & (rest >> 63);
        for (int place = 0; place < weights.length; place++) {
          long digit = Math.min(base - 1, rest / weights[place]);
          witness[place * n + i] = digit;
          counts[(int) digit]++;
          rest -= digit * weights[place];
        }
        counts[(int) rest & (base - 1)]++;
        if (shifted) {
          counts[(int) (rest + split.shift()) & (base - 1)]++;
        }
      }
    }
    if (base > 2) {
      System.arraycopy(counts, 0, witness, places * n, base);
    }
    return witness;
  }

  /** Shares of all the digits to check, from shares of the column and of its witness. */
  long[] digits(Kernels kernels, long[] values, long[] witness) {
    int n = values.length;
    int shared = places * n;
    long[] digits = new long[Math.toIntExact(digitCount())];
    System.arraycopy(witness, 0, digits, 0, shared);
    for (Run run : runs) {
      Split split = requireNonNull(splits.get(run.width()));
      int count = run.to() - run.from();
      long[] rest = Arrays.copyOfRange(values, run.from(), run.to());
      if (run.min() != 0) {
        kernels.add(rest, Math.floorMod(-run.min(), column.field().modulus()), rest);
      }
      long[] term = new long[count];
      for (int place = 0; place < split.weights().length(); place++) {
        kernels.scale(
            kernels.modulus().factor(split.weights().get(place)),
            witness,
            place * n + run.from(),
            term,
            0,
            count);
        kernels.subtract(rest, term, rest);
      }
      System.arraycopy(rest, 0, digits, shared + run.from(), count);
      if (shifted) {
        kernels.add(rest, split.shift(), rest);
        System.arraycopy(rest, 0, digits, shared + n + run.from(), count);
      }
    }
    return digits;
  }

  /** Shares of how often each digit is said to occur. */
  long[] counts(long[] witness) {
    return Arrays.copyOfRange(witness, witness.length - base, witness.length);
  }
}
