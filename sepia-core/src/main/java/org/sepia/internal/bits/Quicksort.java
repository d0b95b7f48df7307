package org.sepia.internal.bits;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.math.IntMath;
import com.google.common.primitives.ImmutableIntArray;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Sorts secret rows by shuffling them, and then opening the outcome of each comparison (Hamada et
 * al., 2012). Every key is first extended by its row's position, which makes the sort stable and
 * all keys distinct. So the outcomes are those of a uniformly random permutation, whatever the keys
 * were: they, and the sizes and number of the rounds, depend on the shuffle alone.
 *
 * <p>Each level compares the rows of every unsorted part with that part's first row, or with as
 * many of its first rows as make the level worth its rounds. A long run starts better: a sample of
 * it is sorted, and every other row finds its place among those by binary search.
 */
public final class Quicksort {
  private static final int LEAST_COMPARISONS = 1 << 15;

  private static final int SAMPLED_FROM = 1 << 11;

  /** A sample is an eighth to a sixteenth of its run. */
  private static final int SAMPLE_SHIFT = 3;

  private final Gates gates;
  private final Transposition transposition;
  private final long[][] limbs;
  private final int keyWidth;

  /** The rows, as far as they are sorted. */
  private final int[] order;

  private final int run;

  private int[] left = {};
  private int[] right = {};

  /** Within a part, 2g for a row with g pivots below it, and 2g + 1 for a pivot with as many. */
  private final int[] places;

  private final int[] moved;

  /** For shuffled rows whose lowest bits are distinct within each run. */
  Quicksort(Gates gates, long[][] limbs, int keyWidth, int rows, int run) {
    this.gates = gates;
    this.limbs = limbs;
    this.keyWidth = keyWidth;
    transposition = new Transposition(gates.field().stride());
    order = IntStream.range(0, rows).toArray();
    this.run = run;
    places = new int[run];
    moved = new int[run];
  }

  /** The first {@code keep} rows, once each run is in ascending order of the rows' highest bits. */
  public static long[][] sort(
      Gates gates, long[][] bits, int keyWidth, int rows, int run, int keep) {
    int k = gates.field().stride();
    int positionWidth = IntMath.log2(run, RoundingMode.CEILING);
    int otherWidth = bits.length - keyWidth;
    Circuit circuit = new Circuit(gates, rows);
    Transposition transposition = new Transposition(k);
    // From the lowest bit: the position, the key, and the rest.
    long[][] key = circuit.window(bits, otherWidth, keyWidth);
    long[][] limbs =
        transposition.toRows(
            Circuit.join(
                circuit.window(key, -positionWidth, positionWidth + keyWidth),
                circuit.window(bits, 0, otherWidth)),
            rows);
    for (int row = 0; row < rows; row++) {
      limbs[0][row * k] ^= (row % run) & gates.one();
    }
    limbs = gates.shuffle(limbs, rows, run);
    int[] order = new Quicksort(gates, limbs, positionWidth + keyWidth, rows, run).order(keep);
    long[][] sorted = transposition.toBits(limbs, positionWidth + bits.length, order, keep);
    return Circuit.join(
        Arrays.copyOfRange(sorted, positionWidth + keyWidth, sorted.length),
        Arrays.copyOfRange(sorted, positionWidth, positionWidth + keyWidth));
  }

  /** The rows' order, which is right for the first {@code keep}. */
  int[] order(int keep) {
    if (run < SAMPLED_FROM || keep < order.length / 2) {
      sortParts(firstOfEachRun(run), keep);
    } else {
      int sample = (Integer.highestOneBit(run) >> SAMPLE_SHIFT) - 1;
      sortParts(firstOfEachRun(sample), order.length);
      sortParts(mergeWithSample(sample, search(sample)), keep);
    }
    return order;
  }

  private ImmutableIntArray firstOfEachRun(int size) {
    return ImmutableIntArray.copyOf(
        IntStream.range(0, size > 1 ? 2 * (order.length / run) : 0)
            .map(i -> i / 2 * run + i % 2 * size));
  }

  /** For each row after the samples, of 2^k - 1 sorted rows, how many of its run's are smaller. */
  private int[] search(int sample) {
    int others = run - sample;
    int count = order.length / run * others;
    int[] rows = new int[count];
    Arrays.setAll(rows, i -> i + (i / others + 1) * sample);
    long[][] keys = transposition.toBits(limbs, keyWidth, rows, count);
    int[] smaller = new int[count];
    for (int step = (sample + 1) / 2; step > 0; step /= 2) {
      for (int first = 0, start = 0; first < count; first += others, start += run) {
        for (int i = first; i < first + others; i++) {
          rows[i] = order[start + smaller[i] + step - 1];
        }
      }
      long[] less = isLess(keys, rows, count);
      for (int i = 0; i < count; i++) {
        smaller[i] += step & (((int) (less[i >> 6] >>> i) & 1) - 1);
      }
    }
    return smaller;
  }

  /** Puts the other rows between those of the sample, and returns the parts that this makes. */
  private ImmutableIntArray mergeWithSample(int sample, int[] smaller) {
    ImmutableIntArray.Builder parts = ImmutableIntArray.builder();
    for (int start = 0, first = 0; start < order.length; start += run, first += run - sample) {
      for (int i = 0; i < run; i++) {
        places[i] = i < sample ? 2 * i + 1 : 2 * smaller[first + i - sample];
      }
      arrange(start, run, sample, parts, order.length);
    }
    return parts.build();
  }

  /**
   * Sorts parts, each given by where it starts and ends, as far as they start before {@code keep}.
   */
  private void sortParts(ImmutableIntArray first, int keep) {
    ImmutableIntArray parts = first;
    // Distinct keys need more levels with a probability far below 2^-40.
    int levels = 40 + 6 * IntMath.log2(run, RoundingMode.CEILING);
    while (!parts.isEmpty()) {
      checkState(
          levels-- > 0,
          "A sort was given shares that are not of bits. Verification would name the input peer.");
      int unsorted = 0;
      for (int p = 0; p < parts.length(); p += 2) {
        unsorted += parts.get(p + 1) - parts.get(p);
      }
      int pivots = Math.max(1, LEAST_COMPARISONS / unsorted);
      if (left.length < unsorted * pivots) {
        left = new int[Math.max(unsorted, LEAST_COMPARISONS)];
        right = new int[left.length];
      }
      long[] less = compare(parts, pivots);
      ImmutableIntArray.Builder next = ImmutableIntArray.builder();
      for (int p = 0, outcome = 0; p < parts.length(); p += 2) {
        outcome = partition(parts.get(p), parts.get(p + 1), pivots, less, outcome, next, keep);
      }
      parts = next.build();
    }
  }

  /** For each part and each of its pivots, whether each later row is smaller. */
  private long[] compare(ImmutableIntArray parts, int pivots) {
    int count = 0;
    for (int p = 0; p < parts.length(); p += 2) {
      int from = parts.get(p);
      int to = parts.get(p + 1);
      for (int pivot = from; pivot < Math.min(from + pivots, to - 1); pivot++) {
        int later = to - pivot - 1;
        System.arraycopy(order, pivot + 1, left, count, later);
        Arrays.fill(right, count, count + later, order[pivot]);
        count += later;
      }
    }
    return isLess(transposition.toBits(limbs, keyWidth, left, count), right, count);
  }

  /** Opens whether each key is smaller than that of a row. */
  private long[] isLess(long[][] keys, int[] rows, int count) {
    long[] less =
        new Circuit(gates, count)
            .lessThan(keys, transposition.toBits(limbs, keyWidth, rows, count));
    return gates.open(new long[][] {less}, count)[0];
  }

  /** Moves a part's rows between its pivots, keeping their order; returns the next outcome. */
  private int partition(
      int from,
      int to,
      int mostPivots,
      long[] less,
      int first,
      ImmutableIntArray.Builder next,
      int keep) {
    int size = to - from;
    int pivots = Math.min(mostPivots, size - 1);

    Arrays.fill(places, 0, pivots, 1);
    Arrays.fill(places, pivots, size, 0);
    int outcome = first;
    for (int pivot = 0; pivot < pivots; pivot++) {
      for (int i = pivot + 1; i < size; i++, outcome++) {
        int smaller = (int) (less[outcome >> 6] >>> outcome) & 1;
        places[i] += 2 - 2 * smaller;
        if (i < pivots) {
          places[pivot] += 2 * smaller;
        }
      }
    }
    arrange(from, size, pivots, next, keep);
    return outcome;
  }

  /** Orders a part's rows by their {@link #places}, and notes the parts that are left. */
  private void arrange(int from, int size, int pivots, ImmutableIntArray.Builder next, int keep) {
    int[] starts = new int[2 * pivots + 2];
    for (int i = 0; i < size; i++) {
      starts[places[i] + 1]++;
    }
    for (int place = 0; place <= 2 * pivots; place++) {
      if (starts[place + 1] > 1 && from + starts[place] < keep) {
        next.add(from + starts[place]).add(from + starts[place] + starts[place + 1]);
      }
      starts[place + 1] += starts[place];
    }
    for (int i = 0; i < size; i++) {
      moved[starts[places[i]]++] = order[from + i];
    }
    System.arraycopy(moved, 0, order, from, size);
  }
}
