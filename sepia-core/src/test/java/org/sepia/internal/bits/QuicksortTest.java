package org.sepia.internal.bits;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.internal.Uniformity.assertUniform;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.internal.field.BinaryField;

/** What a sort opens must be a uniformly random order, whatever the keys are. */
class QuicksortTest {
  /** The outcomes opened in each of many sorts of three rows. */
  private static Stream<List<Long>> opened(long[] keys, BiConsumer<Gates, long[][]> sort) {
    Gates clear = new ClearGates();
    return Stream.generate(
            () -> {
              List<Long> seen = new ArrayList<>();
              Gates watched =
                  new Gates() {
                    @Override
                    public BinaryField field() {
                      return clear.field();
                    }

                    @Override
                    public long one() {
                      return clear.one();
                    }

                    @Override
                    public long[][] evaluate(List<Gate> gates) {
                      return clear.evaluate(gates);
                    }

                    @Override
                    public long[][] shuffle(long[][] limbs, int rows, int run) {
                      return clear.shuffle(limbs, rows, run);
                    }

                    @Override
                    public long[][] open(long[][] bits, int length) {
                      long[][] opened = clear.open(bits, length);
                      seen.add(opened[0][0]);
                      return opened;
                    }
                  };
              sort.accept(watched, new long[][] {keys});
              return seen;
            })
        .limit(600);
  }

  @ParameterizedTest
  @CsvSource({"0,1,2", "2,1,0", "0,0,0", "3,3,1"})
  void theOutcomesAreUniformAlsoAmongEqualKeys(long a, long b, long c) {
    assertUniform(
        6,
        opened(
            new long[] {a, b, c},
            (gates, rows) ->
                Quicksort.sort(gates, new Transposition(1).toBits(rows, 2), 2, 3, 3, 3)));
  }

  @Test
  void tiesThatNoPositionBreaksAreCaught() {
    Stream<List<Long>> careless =
        opened(
            new long[] {3, 3, 1},
            (gates, rows) -> new Quicksort(gates, gates.shuffle(rows, 3, 3), 2, 3, 3).order(3));
    assertThatThrownBy(() -> assertUniform(6, careless)).isInstanceOf(AssertionError.class);
  }

  @Test
  void keysThatNeverPartAreAnErrorAndNotAStall() {
    int rows = 40_000;
    assertThatThrownBy(
            () -> new Quicksort(new ClearGates(), new long[1][rows], 1, rows, rows).order(rows))
        .hasMessageContaining("not of bits");
  }
}
