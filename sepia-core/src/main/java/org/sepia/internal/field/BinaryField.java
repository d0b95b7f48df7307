package org.sepia.internal.field;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.IntMath;
import com.google.common.primitives.Longs;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * GF(2^k), bit-sliced: k neighbouring words hold 64 elements, word j the coefficient of x^j in
 * each. A sum is an XOR, and a product by a constant a few XORs. The secrets shared in it are bits.
 *
 * <p>The points 1 to 2^k - 1 are the elements with those bits. The point 2^k lies at infinity,
 * where a polynomial's value is its coefficient of degree t; so the field serves 2^k privacy peers.
 */
public final class BinaryField implements Arithmetic {
  /** An irreducible polynomial of each degree from 1. */
  private static final int[] POLYNOMIALS = {0b11, 0b111, 0b1011, 0b10011, 0b100101, 0b1000011};

  /** GF(2), in which a word is 64 plain bits. */
  public static final BinaryField BITS = new BinaryField(1);

  private final int k;

  private BinaryField(int k) {
    this.k = k;
  }

  /** The smallest field with a point for each of so many privacy peers. */
  public static BinaryField serving(int privacyPeers) {
    return new BinaryField(IntMath.log2(privacyPeers, RoundingMode.CEILING));
  }

  /** Whether the point lies at infinity, where the share of every constant is 0. */
  public boolean isInfinite(long point) {
    return point == 1 << k;
  }

  @Override
  public long id() {
    return -(1 << k);
  }

  @Override
  public int bytes() {
    return Long.BYTES;
  }

  @Override
  public int stride() {
    return k;
  }

  @Override
  public long one() {
    return -1;
  }

  @Override
  public void addTo(long[] a, long[] into, int count) {
    for (int i = 0; i < count; i++) {
      into[i] ^= a[i];
    }
  }

  @Override
  public void subtractFrom(long[] a, long[] into, int count) {
    addTo(a, into, count);
  }

  @Override
  public void scaledProducts(long[] a, int aFrom, long[] b, int bFrom, long[] into, int count) {
    if (k == 2) {
      for (int n = 0; n < count; n += 2) {
        long a0 = a[aFrom + n];
        long a1 = a[aFrom + n + 1];
        long b0 = b[bFrom + n];
        long b1 = b[bFrom + n + 1];
        into[n] = (a0 & b0) ^ (a1 & b1);
        into[n + 1] = (a0 & b0) ^ ((a0 ^ a1) & (b0 ^ b1));
      }
      return;
    }
    Arrays.fill(into, 0, count, 0);
    for (int i = 0; i < k; i++) {
      for (int j = 0; j < k; j++) {
        for (long planes = multiply(1L << i, 1L << j); planes != 0; planes &= planes - 1) {
          int plane = Long.numberOfTrailingZeros(planes);
          for (int n = 0; n < count; n += k) {
            into[n + plane] ^= a[aFrom + n + i] & b[bFrom + n + j];
          }
        }
      }
    }
  }

  @Override
  public long productScale() {
    return 1;
  }

  @Override
  public long multiply(long a, long b) {
    long product = 0;
    for (int bit = k - 1; bit >= 0; bit--) {
      product =
          (product << 1) ^ ((product >> (k - 1)) * POLYNOMIALS[k - 1]) ^ (((b >> bit) & 1) * a);
    }
    return product;
  }

  private long invert(long a) {
    long inverse = 1;
    while (multiply(a, inverse) != 1) {
      inverse++;
    }
    return inverse;
  }

  /**
   * Lagrange's formula in homogeneous coordinates, where infinity differs by 1 from any element.
   */
  @Override
  public long[] weights(long[] points, long x) {
    checkArgument(
        Math.max(x, Longs.max(points)) <= 1 << k,
        "%s has too few points for the privacy peers.",
        this);
    long[] weights = new long[points.length];
    for (int i = 0; i < points.length; i++) {
      long numerator = 1;
      long denominator = 1;
      for (int j = 0; j < points.length; j++) {
        if (j != i) {
          numerator = multiply(numerator, difference(x, points[j]));
          denominator = multiply(denominator, difference(points[i], points[j]));
        }
      }
      weights[i] = multiply(numerator, invert(denominator));
    }
    return weights;
  }

  private long difference(long a, long b) {
    return isInfinite(a) == isInfinite(b) ? a ^ b : 1;
  }

  /** Whether a plane of an element goes into a plane of its product with the weight: 0 or -1. */
  private long mask(long weight, int from, int to) {
    return -((multiply(weight, 1L << from) >> to) & 1);
  }

  @Override
  public Combination combination(long... weights) {
    if (k == 2 && weights.length == 2) {
      long[] masks = new long[8];
      Arrays.setAll(masks, i -> mask(weights[(i >> 1) & 1], i & 1, i >> 2));
      return (sources, from, into, at, count) ->
          combineTwo(masks, sources[0], sources[1], from, into, at, count);
    }
    // For each plane of the result, the planes that go into it, numbered through all sources.
    int[][] terms = new int[k][];
    Arrays.setAll(
        terms,
        plane ->
            IntStream.range(0, k * weights.length)
                .filter(term -> mask(weights[term / k], term % k, plane) != 0)
                .toArray());
    return (sources, from, into, at, count) -> {
      Arrays.fill(into, at, at + count, 0);
      for (int plane = 0; plane < k; plane++) {
        for (int term : terms[plane]) {
          addPlane(sources[term / k], from + term % k, into, at + plane, count);
        }
      }
    };
  }

  private void addPlane(long[] a, int from, long[] into, int at, int count) {
    for (int n = 0; n < count; n += k) {
      into[at + n] ^= a[from + n];
    }
  }

  private static void combineTwo(
      long[] masks, long[] a, long[] b, int from, long[] into, int at, int count) {
    long m0 = masks[0];
    long m1 = masks[1];
    long m2 = masks[2];
    long m3 = masks[3];
    long m4 = masks[4];
    long m5 = masks[5];
    long m6 = masks[6];
    long m7 = masks[7];
    for (int n = 0; n < count; n += 2) {
      long a0 = a[from + n];
      long a1 = a[from + n + 1];
      long b0 = b[from + n];
      long b1 = b[from + n + 1];
      into[at + n] = (a0 & m0) ^ (a1 & m1) ^ (b0 & m2) ^ (b1 & m3);
      into[at + n + 1] = (a0 & m4) ^ (a1 & m5) ^ (b0 & m6) ^ (b1 & m7);
    }
  }

  @Override
  public Arithmetic additive() {
    return BITS;
  }

  /** The terms add up to a bit, so their coefficients of 1 alone do. */
  @Override
  public long[] terms(long[] shares, long weight) {
    long[] terms = new long[shares.length / k];
    terms(shares, weight, terms, terms.length);
    return terms;
  }

  @Override
  public void terms(long[] shares, long weight, long[] into, int count) {
    long low = mask(weight, 0, 0);
    if (k == 2) {
      long high = mask(weight, 1, 0);
      for (int i = 0; i < count; i++) {
        into[i] = (shares[2 * i] & low) ^ (shares[2 * i + 1] & high);
      }
      return;
    }
    Arrays.fill(into, 0, count, 0);
    for (int plane = 0; plane < k; plane++) {
      long mask = mask(weight, plane, 0);
      for (int i = 0; i < count; i++) {
        into[i] ^= shares[i * k + plane] & mask;
      }
    }
  }

  /** {@code into = a x + b y}, for elements a and b and so many words of plain bits x and y. */
  public void setMultiples(long a, long[] x, long b, long[] y, long[] into, int at, int count) {
    if (k != 2) {
      Arrays.fill(into, at, at + count * k, 0);
      addMultiples(a, x, into, at, count);
      addMultiples(b, y, into, at, count);
      return;
    }
    long a0 = -(a & 1);
    long a1 = -(a >> 1);
    long b0 = -(b & 1);
    long b1 = -(b >> 1);
    for (int i = 0; i < count; i++) {
      long u = x[i];
      long v = y[i];
      into[at + 2 * i] = (u & a0) ^ (v & b0);
      into[at + 2 * i + 1] = (u & a1) ^ (v & b1);
    }
  }

  @Override
  public void addMultiples(long a, long[] x, long[] into, int at, int count) {
    for (long planes = a; planes != 0; planes &= planes - 1) {
      for (int i = 0, n = at + Long.numberOfTrailingZeros(planes); i < count; i++, n += k) {
        into[n] ^= x[i];
      }
    }
  }

  @Override
  public void pack(long[] words, int count, byte[] into, int at) {
    Packing.words(into, at, count).put(words, 0, count);
  }

  @Override
  public boolean unpack(byte[] bytes, int from, long[] into, int at, int count) {
    Packing.read(Long.BYTES, bytes, from, into, at, count);
    return true;
  }

  @Override
  public String toString() {
    return "GF(2^" + k + ")";
  }
}
