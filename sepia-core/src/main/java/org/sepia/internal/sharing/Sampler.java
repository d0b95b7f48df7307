package org.sepia.internal.sharing;

import org.sepia.internal.field.Packing;

/**
 * Maps random bytes to numbers below a bound, by rejection and so without bias.
 *
 * <p>Below a bound that is just under a power of two, a draw is cut to length and kept if it is
 * small enough. For any other, a draw x of w bits is read as the fraction x / 2^w and multiplied by
 * the bound, and the integer part is the result. Rejecting the draws whose fractional part is below
 * (2^w mod bound) / 2^w leaves exactly floor(2^w / bound) of them for each result (Lemire, 2019).
 *
 * @param bound the number of results, below 2^62
 * @param bytes the bytes one draw takes
 * @param threshold the least fractional part accepted, in units of 2^-63; 0 if draws are cut
 */
record Sampler(long bound, int bytes, long threshold) {
  /** Few enough rejections that most blocks have none, and need no second look. */
  private static final int RARE_BITS = 11;

  /** The sampler for an odd bound that takes the fewest bytes while rarely rejecting. */
  static Sampler below(long bound) {
    int length = Long.SIZE - Long.numberOfLeadingZeros(bound);
    if ((1L << length) - bound <= bound >> RARE_BITS) {
      return new Sampler(bound, (length + 7) / 8, 0);
    }
    for (int bytes = (length + 7) / 8; ; bytes++) {
      int bits = Math.min(8 * bytes, 63);
      long threshold = Long.remainderUnsigned(1L << bits, bound) << (63 - bits);
      if (threshold <= 1L << (63 - RARE_BITS) || bytes == Long.BYTES) {
        return new Sampler(bound, bytes, threshold);
      }
    }
  }

  /**
   * Maps {@code count} draws, writing a number of the bound or more for each one rejected. The
   * array must extend a word past the start of the last draw.
   *
   * @return whether none was rejected
   */
  boolean map(byte[] draws, long[] into, int at, int count) {
    if (threshold == 0) {
      Packing.read(bytes, draws, 0, into, at, count);
      return Packing.maskAndCheck(-1L >>> Long.numberOfLeadingZeros(bound), bound, into, at, count);
    }
    int width = bytes;
    int unused = Long.SIZE - 8 * width;
    long twice = 2 * bound;
    long least = threshold;
    boolean allKept = true;
    for (int i = at, offset = 0; i < at + count; i++, offset += width) {
      long fraction = (Packing.word(draws, offset) << unused) >>> 1;
      into[i] = Math.multiplyHigh(fraction, twice);
      if ((fraction * twice) >>> 1 < least) {
        into[i] = twice;
        allKept = false;
      }
    }
    return allKept;
  }
}
