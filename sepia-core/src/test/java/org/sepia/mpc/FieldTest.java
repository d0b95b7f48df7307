package org.sepia.mpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FieldTest {
  @ParameterizedTest
  @CsvSource({"1,257", "256,257", "65535,65537", "16777215,16777729", "4294967295,4294967377"})
  void equalityFieldsAreTheCheapestKnown(long max, long p) {
    assertThat(Field.forEquality(max).modulus()).isEqualTo(p);
  }

  @Property(seed = "1", tries = 200)
  void everyFactoryHoldsItsBound(
      @ForAll @IntRange(max = 60) int bits, @ForAll @IntRange(min = -60, max = 60) int off) {
    long max = Math.max(0, (1L << bits) + off);
    assertThat(Field.holding(max).modulus()).isGreaterThan(max);
    assertThat(Field.forEquality(max).modulus()).isGreaterThan(max);
    assertThat(Field.forComparison(max).modulus()).isGreaterThan(2 * max);
  }

  @Test
  void numbersThatAreNotSuitablePrimesAreRefused() {
    for (long modulus : new long[] {-7, 2, 3, 9, (1L << 62) + 135}) {
      assertThatThrownBy(() -> Field.of(modulus)).hasMessageContaining("must be a prime");
    }
    assertThatThrownBy(() -> Field.holding(1L << 62)).hasMessageContaining("more than 62 bits");
  }
}
