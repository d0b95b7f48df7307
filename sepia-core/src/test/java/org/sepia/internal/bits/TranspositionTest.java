package org.sepia.internal.bits;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.stream.Stream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The moves of bits against reading them one at a time. */
class TranspositionTest {
  private static long at(long[] bit, int k, int plane, int index) {
    return (bit[index / 64 * k + plane] >>> index) & 1;
  }

  @Property(seed = "1", tries = 30, edgeCases = EdgeCasesMode.NONE)
  void rowsGathersAndSlicesKeepEveryBitOfEveryPlane(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int k = 1 + random.nextInt(4);
    int length = 1 + random.nextInt(random.nextInt(4) == 0 ? 20_000 : 200);
    long[][] bits =
        Stream.generate(() -> random.longs((long) Slices.words(length) * k).toArray())
            .limit(1 + random.nextInt(130))
            .toArray(long[][]::new);
    int[] picked = random.ints(length + 7, 0, length).toArray();
    int width = 1 + random.nextInt(bits.length);
    int from = random.nextInt(length);

    Transposition transposition = new Transposition(k);
    long[][] rows = transposition.toRows(bits, length);
    long[][] gathered = transposition.toBits(rows, width, picked, picked.length);
    long[][] slice = Slices.slice(bits, from, length, k);

    long wrong = 0;
    for (int bit = 0; bit < bits.length; bit++) {
      for (int plane = 0; plane < k; plane++) {
        for (int i = 0; i < length; i++) {
          long expected = at(bits[bit], k, plane, i);
          wrong += expected ^ ((rows[bit / 64][i * k + plane] >>> bit) & 1);
          wrong += i < from ? 0 : expected ^ at(slice[bit], k, plane, i - from);
          wrong +=
              bit < width ? at(gathered[bit], k, plane, i) ^ at(bits[bit], k, plane, picked[i]) : 0;
        }
        for (int i = length - from; i % 64 != 0; i++) {
          wrong += at(slice[bit], k, plane, i);
        }
      }
    }
    assertThat(wrong).isZero();
  }
}
