package org.sepia.benchmarks.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SamplingClaimsTest {
  private static final List<Sent> TRAFFIC = SamplingTraffic.generate(4000, 12);

  @ParameterizedTest
  @ValueSource(ints = {1, 1000, 25_000})
  void roomyFiltersErrJustAsHashTablesDo(int limit) {
    assertThat(Errors.ofFilters(TRAFFIC, limit, 1_000_000))
        .isEqualTo(Errors.ofHashTables(TRAFFIC, limit));
  }

  @Test
  void crowdedFiltersErrMoreInBothDirections() {
    Errors roomy = Errors.ofFilters(TRAFFIC, 5000, 1_000_000);
    Errors crowded = Errors.ofFilters(TRAFFIC, 5000, 2000);
    assertThat(roomy.missedWithPayload()).isLessThan(roomy.wanted() / 100);
    assertThat(roomy.falsePositives()).isLessThan(roomy.wanted() / 100);
    assertThat(crowded.missedWithPayload()).isGreaterThan(roomy.missedWithPayload());
    assertThat(crowded.falsePositives()).isGreaterThan(roomy.falsePositives());
  }

  @ParameterizedTest
  @ValueSource(longs = {2_000_000, 4_000_000})
  void aSlowReaderLosesNothingAtRandomAndGetsEveryStart(long rate) throws IOException {
    SlowReader.Outcome unsampled = new SlowReader(rate).unsampled(TRAFFIC);
    SlowReader.Outcome sampled =
        new SlowReader(rate).sampled(TRAFFIC, SlowReader.START, 20_000_000);
    assertThat(unsampled.lost()).isGreaterThan(10_000);
    assertThat(unsampled.damagedStarts()).isGreaterThan(100);
    assertThat(unsampled.flowsWithHoles()).isGreaterThan(100);
    assertThat(sampled.lost()).isZero();
    assertThat(sampled.damagedStarts()).isZero();
    assertThat(sampled.flowsWithHoles()).isZero();
    SlowReader.Outcome starts =
        new SlowReader(rate).sampled(TRAFFIC, SlowReader.START, SlowReader.START);
    assertThat(sampled.readBytes())
        .as("spare capacity goes to more than the starts")
        .isGreaterThan(starts.readBytes() * 3 / 2);
  }
}
