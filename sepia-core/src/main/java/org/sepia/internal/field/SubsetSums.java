package org.sepia.internal.field;

/**
 * Sums of up to 64 subsets of many words of a binary field, every plane alike. A byte says which of
 * eight subsets a word is in, so the words are first added up by that byte.
 */
public final class SubsetSums {
  private final int planes;
  private final long[][] byByte;

  /** For so many subsets, a multiple of 8, of words with so many planes. */
  public SubsetSums(int subsets, int planes) {
    this.planes = planes;
    byByte = new long[subsets / Byte.SIZE][planes << Byte.SIZE];
  }

  /** Takes so many words, each with its planes, and with a bit for each subset that it is in. */
  public void add(long[] words, long[] choices, int count) {
    int k = planes;
    for (int b = 0; b < byByte.length; b++) {
      long[] sums = byByte[b];
      for (int plane = 0; plane < k; plane++) {
        for (int i = 0; i < count; i++) {
          sums[((int) (choices[i] >>> (Byte.SIZE * b)) & 0xff) * k + plane] ^= words[i * k + plane];
        }
      }
    }
  }

  /** Adds each subset's sum in turn to an array. Nothing can be done afterwards. */
  public void addTo(long[] into, int at) {
    for (int b = 0; b < byByte.length; b++) {
      long[] sums = byByte[b];
      // A byte's highest bit picks the upper half of its table, which then joins the lower half.
      for (int bit = Byte.SIZE - 1; bit >= 0; bit--) {
        int half = planes << bit;
        for (int plane = 0; plane < planes; plane++) {
          long sum = 0;
          for (int i = plane; i < half; i += planes) {
            sum ^= sums[half + i];
            sums[i] ^= sums[half + i];
          }
          into[at + (Byte.SIZE * b + bit) * planes + plane] ^= sum;
        }
      }
    }
  }
}
