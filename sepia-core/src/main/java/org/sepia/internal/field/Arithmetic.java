package org.sepia.internal.field;

/**
 * What dealing, opening and shuffling need of a field, so that they serve prime and binary fields
 * alike. Shares are runs of words, and a run's start and length are multiples of {@link #stride}.
 */
public sealed interface Arithmetic permits Kernels, BinaryField {
  /** A linear combination with fixed weights. */
  @FunctionalInterface
  interface Combination {
    /** Writes the weighted sum of the sources, none of which may be the output. */
    void apply(long[][] sources, int from, long[] into, int at, int count);
  }

  /** What names the field in a frame: p, or minus the size of a binary field. */
  long id();

  /** The bytes that a word takes on the wire. */
  int bytes();

  /** How many neighbouring words belong together. */
  int stride();

  /** The first word of a stride whose elements are all 1; the others are 0. */
  long one();

  /** {@code into += a}, over the first {@code count} words. */
  void addTo(long[] a, long[] into, int count);

  /** {@code into -= a}, over the first {@code count} words. */
  void subtractFrom(long[] a, long[] into, int count);

  /** {@code into = a b / productScale}. */
  void scaledProducts(long[] a, int aFrom, long[] b, int bFrom, long[] into, int count);

  /** The element by which {@link #scaledProducts} fall short. */
  long productScale();

  /** The product of two single elements. */
  long multiply(long a, long b);

  /**
   * The weights w with f(x) = sum of w[k] f(points[k]), for every f of degree below the number of
   * points. A privacy peer's point is its number, and the secret's is 0.
   */
  long[] weights(long[] points, long x);

  /** The combination with these weights, one at least. */
  Combination combination(long... weights);

  /** The arithmetic of additive terms of the secrets, with a stride of 1. */
  Arithmetic additive();

  /** A member's additive terms, from its shares and its weight in interpolating the secrets. */
  long[] terms(long[] shares, long weight);

  /** Writes the first so many words of those terms. */
  void terms(long[] shares, long weight, long[] into, int count);

  /** {@code into += a x}, for an element a and so many words of additive terms x. */
  void addMultiples(long a, long[] x, long[] into, int at, int count);

  /** Writes the first {@code count} words. Up to 7 bytes after them may be overwritten. */
  void pack(long[] words, int count, byte[] into, int at);

  /** Reads words, and says whether all are elements; if not, they must not be used. */
  boolean unpack(byte[] bytes, int from, long[] into, int at, int count);
}
