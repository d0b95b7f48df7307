package org.sepia.internal.bits;

import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.bits.Gates.Gate;

/**
 * Logic, comparison and addition of unsigned numbers, for so many elements at once. Operands may
 * differ in width. A gate on this circuit's own constants is worked out locally.
 */
public final class Circuit {
  /**
   * From so many elements on, a round has enough work that the fewest ANDs beat the fewest rounds.
   */
  private static final int RIPPLE_FROM = 1 << 16;

  private static final int GROUPS_OF_FOUR_FROM = 1 << 12;

  private final Gates gates;
  private final int length;
  private final long[] zero;
  private long @Nullable [] one;

  /** A circuit on bits of so many elements. */
  public Circuit(Gates gates, int length) {
    this.gates = gates;
    this.length = length;
    zero = new long[Slices.words(length) * gates.field().stride()];
  }

  /** The bit that is 0 in every element. */
  public long[] zero() {
    return zero;
  }

  /** The bit that is 1 in every element. */
  public long[] one() {
    if (one == null) {
      one = new long[zero.length];
      for (int i = 0; i < one.length; i += gates.field().stride()) {
        one[i] = gates.one();
      }
    }
    return one;
  }

  /** A public number where the flag is 1, and 0 elsewhere; a negative one modulo 2^width. */
  public long[][] constant(long[] flag, BigInteger value, int width) {
    return bits(width, i -> value.testBit(i) ? flag : zero);
  }

  /** So many bits of a number from a place on. Those that it lacks, at either end, are 0. */
  public long[][] window(long[][] x, int from, int width) {
    return bits(width, i -> from + i >= 0 && from + i < x.length ? x[from + i] : zero);
  }

  /** One number in the low bits, and another above it. */
  public static long[][] join(long[][] low, long[]... high) {
    return ObjectArrays.concat(low, high, long[].class);
  }

  private static long[][] bits(int width, IntFunction<long[]> bit) {
    long[][] bits = new long[width][];
    Arrays.setAll(bits, bit);
    return bits;
  }

  /** a XOR b. Local. */
  public long[] xor(long[] a, long[] b) {
    if (a == zero || b == zero) {
      return a == zero ? b : a;
    }
    if (a == b) {
      return zero;
    }
    long[] sum = new long[a.length];
    for (int i = 0; i < sum.length; i++) {
      sum[i] = a[i] ^ b[i];
    }
    return sum;
  }

  /** x XOR y. Local. */
  public long[][] xor(long[][] x, long[][] y) {
    return bits(Math.max(x.length, y.length), i -> xor(bit(x, i), bit(y, i)));
  }

  /** Every bit of x XOR the flag. Local. */
  public long[][] flip(long[][] x, long[] flag) {
    return bits(x.length, i -> xor(x[i], flag));
  }

  /** NOT a. Local. */
  public long[] not(long[] a) {
    return xor(a, one());
  }

  private long[] bit(long[][] x, int place) {
    return place < x.length ? x[place] : zero;
  }

  private long[][] round(int count, IntFunction<Gate> gate) {
    return round(IntStream.range(0, count).mapToObj(gate).toList());
  }

  private long[][] round(List<Gate> all) {
    long[][] outputs = new long[all.size()][];
    List<Gate> secret = new ArrayList<>();
    for (int i = 0; i < outputs.length; i++) {
      Gate g = all.get(i);
      if (g.a == g.b || g.c == g.d) {
        outputs[i] = g.e;
      } else if (isConstant(g.a) && isConstant(g.b)) {
        outputs[i] = xor(xor(g.c, g.e), g.d);
      } else if (isConstant(g.c) && isConstant(g.d)) {
        outputs[i] = xor(xor(g.a, g.e), g.b);
      } else {
        secret.add(g);
      }
    }
    long[][] evaluated = secret.isEmpty() ? outputs : gates.evaluate(secret);
    for (int i = 0, next = 0; i < outputs.length; i++) {
      outputs[i] = outputs[i] == null ? evaluated[next++] : outputs[i];
    }
    return outputs;
  }

  private boolean isConstant(long[] bit) {
    return bit == zero || bit == one;
  }

  /** x AND y. */
  public long[][] and(long[][] x, long[][] y) {
    return round(
        Math.max(x.length, y.length), i -> new Gate(bit(x, i), zero, bit(y, i), zero, zero));
  }

  /** x OR y. */
  public long[][] or(long[][] x, long[][] y) {
    return round(
        Math.max(x.length, y.length),
        i -> new Gate(bit(y, i), zero, bit(x, i), bit(y, i), bit(x, i)));
  }

  /** x where the flag is 1, and y elsewhere. */
  public long[][] select(long[] flag, long[][] x, long[][] y) {
    return round(
        Math.max(x.length, y.length), i -> new Gate(flag, zero, bit(x, i), bit(y, i), bit(y, i)));
  }

  /** Whether any bit is 1, as a tree. */
  public long[] any(long[][] x) {
    long[][] rest = x;
    while (rest.length > 1) {
      int half = (rest.length + 1) / 2;
      rest = or(window(rest, 0, half), window(rest, half, half));
    }
    return bit(rest, 0);
  }

  /** Whether x = y. */
  public long[] equal(long[][] x, long[][] y) {
    return not(any(xor(x, y)));
  }

  /** Whether x &lt; y. */
  public long[] lessThan(long[][] x, long[][] y) {
    return top(carries(x, y, true, false));
  }

  /** The top bit of x + y alone. */
  public long[] carry(long[][] x, long[][] y) {
    return top(carries(x, y, false, false));
  }

  private long[] top(long[][] x) {
    return x.length == 0 ? zero : x[x.length - 1];
  }

  /** x + y, one bit wider than the wider of them. */
  public long[][] add(long[][] x, long[][] y) {
    return xor(xor(x, y), join(new long[][] {zero}, carries(x, y, false, true)));
  }

  /** x - y, one bit wider than the wider of them; that bit says whether x &lt; y. */
  public long[][] subtract(long[][] x, long[][] y) {
    return xor(xor(x, y), join(new long[][] {zero}, carries(x, y, true, true)));
  }

  /**
   * The carry or the borrow out of each place, or if not {@code all} out of the last alone.
   *
   * <p>Within a group of places it ripples: one AND and one round for each. Every group but the
   * first also finds out whether it would pass on a carry from below, and the groups are then
   * merged as a tree (Sklansky, 1960). So one group is the fewest ANDs, and groups of two the
   * fewest rounds.
   */
  private long[][] carries(long[][] x, long[][] y, boolean borrow, boolean all) {
    int width = Math.max(x.length, y.length);
    int group = length >= RIPPLE_FROM ? 128 : length >= GROUPS_OF_FOUR_FROM ? 4 : 2;
    long[][] makes = new long[width][];
    long[][] passes = new long[width][];
    Round round = new Round();
    for (int step = 0; step < Math.min(group, width); step++) {
      for (int i = step; i < width; i += group) {
        long[] a = bit(x, i);
        long[] b = bit(y, i);
        long[] in = step == 0 ? zero : makes[i - 1];
        round.set(makes, i, new Gate(a, in, b, in, borrow ? b : in));
        if (i >= group) {
          long[] passed = step == 0 ? one() : passes[i - 1];
          round.set(passes, i, new Gate(passed, zero, a, b, borrow ? passed : zero));
        }
        if (!all && step > 0) {
          makes[i - 1] = zero; // for the collector
          passes[i - 1] = zero;
        }
      }
      round.run();
    }
    for (int span = group; span < width; span *= 2) {
      for (int middle = span; middle < width; middle += 2 * span) {
        int end = Math.min(width, middle + span);
        for (int i = all ? middle : end - 1; i < end; i++) {
          round.set(makes, i, new Gate(passes[i], zero, makes[middle - 1], zero, makes[i]));
          if (middle > span) {
            round.set(passes, i, new Gate(passes[i], zero, passes[middle - 1], zero, zero));
          }
        }
      }
      round.run();
    }
    return makes;
  }

  /** Gates that share a round, each with the place for its output. */
  private final class Round {
    private final List<Gate> pending = new ArrayList<>();
    private final List<Consumer<long[]>> places = new ArrayList<>();

    void set(long[][] bits, int place, Gate gate) {
      pending.add(gate);
      places.add(output -> bits[place] = output);
    }

    void run() {
      long[][] outputs = round(pending);
      for (int i = 0; i < outputs.length; i++) {
        places.get(i).accept(outputs[i]);
      }
      pending.clear();
      places.clear();
    }
  }

  /** Two numbers with the same sum as these, modulo 2^width: each round turns threes into twos. */
  public List<long[][]> carrySave(List<long[][]> terms, int width) {
    List<long[][]> rest = new ArrayList<>(Lists.transform(terms, term -> window(term, 0, width)));
    Round round = new Round();
    while (rest.size() > 2) {
      List<long[][]> next = new ArrayList<>();
      for (List<long[][]> three : Lists.partition(rest, 3)) {
        if (three.size() < 3) {
          next.addAll(three);
          continue;
        }
        long[][] carries = bits(width, i -> zero);
        for (int i = 0; i + 1 < width; i++) {
          long[] c = three.get(2)[i];
          round.set(carries, i + 1, new Gate(three.get(0)[i], c, three.get(1)[i], c, c));
        }
        next.add(xor(xor(three.get(0), three.get(1)), three.get(2)));
        next.add(carries);
      }
      round.run();
      rest = next;
    }
    return List.of(rest.get(0), rest.size() > 1 ? rest.get(1) : bits(width, i -> zero));
  }

  /** The sum of one number or more, modulo 2^width. */
  public long[][] sum(List<long[][]> terms, int width) {
    List<long[][]> two = carrySave(terms, width);
    long[][] carries =
        carries(window(two.get(0), 0, width - 1), window(two.get(1), 0, width - 1), false, true);
    return xor(xor(two.get(0), two.get(1)), window(carries, -1, width));
  }
}
