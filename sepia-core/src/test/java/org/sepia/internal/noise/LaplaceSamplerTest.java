package org.sepia.internal.noise;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What no sample of a feasible size could show. */
class LaplaceSamplerTest {
  /** From Python's decimal module: int(2 ** 59 / (1 + (Decimal("0.0001") * 2 ** digit).exp())). */
  @ParameterizedTest
  @CsvSource({"0, 288215964632916168", "10, 273485862594212254", "18, 2376842"})
  void aCoinIsExactToItsLastPlace(int digit, long expected) {
    LaplaceSampler sampler = new LaplaceSampler(0.1, 1000);
    long[] places = sampler.places();
    assertThat(places).hasSize(59);
    assertThat(
            IntStream.range(0, 59).mapToLong(place -> (places[place] >> digit & 1) << place).sum())
        .isEqualTo(expected);
    assertThat(Math.exp(-0.0001 * (sampler.max() + 1))).isLessThan(0x1p-59);
  }
}
