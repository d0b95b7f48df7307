package org.sepia.internal.field;

import static org.sepia.internal.field.Modulus.lift;
import static org.sepia.internal.field.Modulus.montgomery;

import org.sepia.internal.field.Modulus.Factor;
import org.sepia.mpc.Field;

/**
 * Arithmetic on runs of field elements: the loops in which the engine spends its time. None
 * allocates, divides or branches on an element. An output may be the same run as an input.
 *
 * <p>The JIT vectorises a loop that only adds, shifts and masks, and indexes all its arrays alike.
 * So the wide multiplications have loops to themselves, and reduction follows as a second pass.
 */
public final class Kernels implements Arithmetic {
  private final Field field;
  private final Modulus modulus;

  /** The kernels of this field. */
  public Kernels(Field field) {
    this.field = field;
    modulus = new Modulus(field);
  }

  /** The field. */
  public Field field() {
    return field;
  }

  @Override
  public long id() {
    return modulus.p();
  }

  @Override
  public int bytes() {
    return field.bytes();
  }

  @Override
  public int stride() {
    return 1;
  }

  @Override
  public long one() {
    return 1;
  }

  @Override
  public long productScale() {
    return modulus.productScale();
  }

  @Override
  public long[] weights(long[] points, long x) {
    return modulus.weights(points, x);
  }

  @Override
  public Combination combination(long... weights) {
    Factor[] factors = modulus.factors(weights);
    return (sources, from, into, at, count) -> combine(factors, sources, from, into, at, count);
  }

  @Override
  public Arithmetic additive() {
    return this;
  }

  @Override
  public long[] terms(long[] shares, long weight) {
    return multiply(shares, weight, new long[shares.length]);
  }

  @Override
  public void terms(long[] shares, long weight, long[] into, int count) {
    scale(modulus.factor(weight), shares, 0, into, 0, count);
  }

  /** The terms may be any numbers below 2^62. */
  @Override
  public void addMultiples(long a, long[] x, long[] into, int at, int count) {
    long p = modulus.p();
    Factor factor = modulus.factor(a);
    long c = factor.value();
    long q = factor.quotient();
    for (int i = 0; i < count; i++) {
      into[at + i] += x[i] * c - Math.multiplyHigh(x[i], q) * p;
    }
    reduceBelowFourP(into, at, count);
  }

  @Override
  public void pack(long[] words, int count, byte[] into, int at) {
    Packing.pack(field, words, count, into, at);
  }

  @Override
  public boolean unpack(byte[] bytes, int from, long[] into, int at, int count) {
    return Packing.unpack(field, bytes, from, into, at, count);
  }

  @Override
  public String toString() {
    return field.toString();
  }

  /** The arithmetic on single elements. */
  public Modulus modulus() {
    return modulus;
  }

  /** {@code into = a + b}, over the whole arrays. */
  public long[] add(long[] a, long[] b, long[] into) {
    long p = modulus.p();
    for (int i = 0; i < into.length; i++) {
      into[i] = lift(a[i] + b[i] - p, p);
    }
    return into;
  }

  /** {@code into = a + constant}, over the whole arrays. */
  public long[] add(long[] a, long constant, long[] into) {
    long p = modulus.p();
    for (int i = 0; i < into.length; i++) {
      into[i] = lift(a[i] + (constant - p), p);
    }
    return into;
  }

  /** {@code into = a - b}, over the whole arrays. */
  public long[] subtract(long[] a, long[] b, long[] into) {
    long p = modulus.p();
    for (int i = 0; i < into.length; i++) {
      into[i] = lift(a[i] - b[i], p);
    }
    return into;
  }

  @Override
  public long multiply(long a, long b) {
    return modulus.multiply(a, b);
  }

  /** {@code into = constant a}, over the whole arrays; a may hold any numbers below 2^62. */
  public long[] multiply(long[] a, long constant, long[] into) {
    scale(modulus.factor(constant), a, 0, into, 0, into.length);
    return into;
  }

  /** {@code into = a b}, over the whole arrays. */
  public long[] multiply(long[] a, long[] b, long[] into) {
    scaledProducts(a, 0, b, 0, into, into.length);
    return multiply(into, modulus.productScale(), into);
  }

  @Override
  public void addTo(long[] a, long[] into, int count) {
    long p = modulus.p();
    for (int i = 0; i < count; i++) {
      into[i] = lift(into[i] + a[i] - p, p);
    }
  }

  @Override
  public void subtractFrom(long[] a, long[] into, int count) {
    long p = modulus.p();
    for (int i = 0; i < count; i++) {
      into[i] = lift(into[i] - a[i], p);
    }
  }

  /**
   * Writes {@code start} plus the elements before each one of a run; returns that plus them all.
   */
  public long runningSums(long start, long[] a, int from, long[] into, int count) {
    long p = modulus.p();
    long sum = start;
    for (int i = 0; i < count; i++) {
      into[i] = sum;
      sum = lift(sum + (a[from + i] - p), p);
    }
    return sum;
  }

  @Override
  public void scaledProducts(long[] a, int aFrom, long[] b, int bFrom, long[] into, int count) {
    long p = modulus.p();
    long inverse = modulus.inverse();
    for (int i = 0; i < count; i++) {
      into[i] = montgomery(a[aFrom + i], b[bFrom + i], p, inverse);
    }
    reduceAboveMinusP(into, 0, count);
  }

  /** {@code into += a b / R}. */
  public void addScaledProducts(long[] a, int aFrom, long[] b, int bFrom, long[] into, int count) {
    long p = modulus.p();
    long inverse = modulus.inverse();
    for (int i = 0; i < count; i++) {
      into[i] += montgomery(a[aFrom + i], b[bFrom + i], p, inverse) + p;
    }
    reduceBelowFourP(into, 0, count);
  }

  /** The sum of a run. Its halves of 32 bits are added apart, and reduced once at the end. */
  public long sum(long[] a, int from, int count) {
    long high = 0;
    long low = 0;
    for (int i = from; i < from + count; i++) {
      high += a[i] >> 32;
      low += a[i] & 0xffffffffL;
    }
    return join(high, low);
  }

  /** The inner product of two runs, divided by R. */
  public long scaledDot(long[] a, int aFrom, long[] b, int bFrom, int count) {
    long p = modulus.p();
    long inverse = modulus.inverse();
    long high = 0;
    long low = 0;
    for (int i = 0; i < count; i++) {
      long product = montgomery(a[aFrom + i], b[bFrom + i], p, inverse);
      high += product >> 32;
      low += product & 0xffffffffL;
    }
    return join(high, low);
  }

  /** The inner product of two runs. */
  public long dot(long[] a, int aFrom, long[] b, int bFrom, int count) {
    return modulus.multiply(scaledDot(a, aFrom, b, bFrom, count), modulus.productScale());
  }

  private long join(long high, long low) {
    long shifted = modulus.multiply(modulus.reduce(high), modulus.reduce(1L << 32));
    return modulus.add(shifted, modulus.reduce(low));
  }

  /**
   * The linear combination {@code into = sum of factors[k] sources[k]}, of one term or more. The
   * output must not be one of the sources.
   *
   * <p>Each of Shoup's products is below 1.25 p, so three of them, or two and an element, stay
   * below 4 p, which fits an unsigned word; they are reduced together.
   */
  public void combine(
      Factor[] factors, long[][] sources, int from, long[] into, int at, int count) {
    int terms = factors.length;
    int done;
    if (terms == 1) {
      scale(factors[0], sources[0], from, into, at, count);
      done = 1;
    } else if (terms % 2 == 0) {
      combineTwo(factors, sources, from, into, at, count);
      done = 2;
    } else {
      combineThree(factors, sources, from, into, at, count);
      done = 3;
    }
    for (; done < terms; done += 2) {
      addTwo(factors, sources, done, from, into, at, count);
    }
  }

  /** {@code into = factor a}. */
  public void scale(Factor factor, long[] a, int from, long[] into, int at, int count) {
    long p = modulus.p();
    long c = factor.value();
    long q = factor.quotient();
    for (int i = 0; i < count; i++) {
      long x = a[from + i];
      into[at + i] = x * c - (Math.multiplyHigh(x, q) + 1) * p;
    }
    reduceAboveMinusP(into, at, count);
  }

  private void combineTwo(Factor[] f, long[][] sources, int from, long[] into, int at, int count) {
    long p = modulus.p();
    long c0 = f[0].value();
    long q0 = f[0].quotient();
    long c1 = f[1].value();
    long q1 = f[1].quotient();
    long[] a = sources[0];
    long[] b = sources[1];
    for (int i = 0; i < count; i++) {
      long x = a[from + i];
      long y = b[from + i];
      long quotient = Math.multiplyHigh(x, q0) + Math.multiplyHigh(y, q1);
      into[at + i] = x * c0 + y * c1 - quotient * p;
    }
    reduceBelowFourP(into, at, count);
  }

  private void combineThree(
      Factor[] f, long[][] sources, int from, long[] into, int at, int count) {
    long p = modulus.p();
    long c0 = f[0].value();
    long q0 = f[0].quotient();
    long c1 = f[1].value();
    long q1 = f[1].quotient();
    long c2 = f[2].value();
    long q2 = f[2].quotient();
    long[] a = sources[0];
    long[] b = sources[1];
    long[] c = sources[2];
    for (int i = 0; i < count; i++) {
      long x = a[from + i];
      long y = b[from + i];
      long z = c[from + i];
      long quotient =
          Math.multiplyHigh(x, q0) + Math.multiplyHigh(y, q1) + Math.multiplyHigh(z, q2);
      into[at + i] = x * c0 + y * c1 + z * c2 - quotient * p;
    }
    reduceBelowFourP(into, at, count);
  }

  private void addTwo(
      Factor[] f, long[][] sources, int k, int from, long[] into, int at, int count) {
    long p = modulus.p();
    long c0 = f[k].value();
    long q0 = f[k].quotient();
    long c1 = f[k + 1].value();
    long q1 = f[k + 1].quotient();
    long[] a = sources[k];
    long[] b = sources[k + 1];
    for (int i = 0; i < count; i++) {
      long x = a[from + i];
      long y = b[from + i];
      long quotient = Math.multiplyHigh(x, q0) + Math.multiplyHigh(y, q1);
      into[at + i] += x * c0 + y * c1 - quotient * p;
    }
    reduceBelowFourP(into, at, count);
  }

  /** Reduces numbers between -p and p. */
  private void reduceAboveMinusP(long[] x, int from, int count) {
    long p = modulus.p();
    for (int i = from; i < from + count; i++) {
      x[i] = lift(x[i], p);
    }
  }

  /** Reduces unsigned numbers below 4 p. */
  private void reduceBelowFourP(long[] x, int from, int count) {
    long p = modulus.p();
    long twice = 2 * p;
    for (int i = from; i < from + count; i++) {
      x[i] = lift(lift(x[i] - twice, twice) - p, p);
    }
  }
}
