package org.sepia.benchmarks.sampling;

class SamplingClaimsTest {
  private static final List<Sent> TRAFFIC = Traffic.generate(4000, 12);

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
    SlowReader.Outcome sampled = new SlowReader(rate).sampled(TRAFFIC, SlowReader.START, 20_000_000);
    assertThat(unsampled.lost()).isGreaterThan(10_000);
    assertThat(unsampled.damagedStarts()).isGreaterThan(100);
    assertThat(unsampled.flowsWithHoles()).isGreaterThan(100);
    assertThat(sampled.lost()).isZero();
    assertThat(sampled.damagedStarts()).isZero();
    assertThat(sampled.flowsWithHoles()).isZero();
    assertThat(sampled.readBytes()).as("the reader is kept busy").isGreaterThan(unsampled.readBytes() * 3 / 4);
  }
}
