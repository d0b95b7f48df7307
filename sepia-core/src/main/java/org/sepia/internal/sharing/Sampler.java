package org.sepia.internal.sharing;

import org.sepia.internal.field.Packing;

/**
 * Maps random bytes to numbers below a bound, without bias and without division (Lemire, "Fast
 * Random Integer Generation in an Interval", 2019).
 *
 * <p>A draw x of w bits is read as the fraction x / 2^w and multiplied by the bound. The integer
 * part is the result. Rejecting the draws whose fractional part is below (2^w mod bound) / 2^w
 * leaves exactly floor(2^w / bound) of them for each result.
 *
 * @param bound the number of results, below 2^62
 * @param bytes the bytes one draw takes
 * @param threshold the least fractional part accepted, in units of 2^-63
 */
record Sampler(long bound, int bytes, long threshold) {
  /** The sampler that takes the fewest bytes while rejecting at most one draw in 128. */
  static Sampler below(long bound) {
    for (int bytes = (Long.SIZE - Long.numberOfLeadingZeros(bound) + 7) / 8; ; bytes++) {
      int bits = Math.min(8 * bytes, 63);
      long threshold = Long.remainderUnsigned(1L << bits, bound) << (63 - bits);
      if (threshold <= 1L << (63 - 7) || bytes == Long.BYTES) {
        return new Sampler(bound, bytes, threshold);
      }
    }
  }

  /**
   * Maps {@code count} draws, writing -1 for each one rejected. The array must extend a word past
   * the start of the last draw.
   *
   * @return whether none was rejected
   */
  boolean map(byte[] draws, long[] into, int at, int count) {
    int width = bytes;
    int unused = Long.SIZE - 8 * width;
    long twice = 2 * bound;
    long least = threshold;
    long anyRejected = 0;
    for (int i = 0; i < count; i++) {
      long fraction = (Packing.word(draws, i * width) << unused) >>> 1;
      long rejected = (((fraction * twice) >>> 1) - least) >> 63;
      into[at + i] = Math.multiplyHigh(fraction, twice) | rejected;
      anyRejected |= rejected;
    }
    return anyRejected == 0;
  }
}
