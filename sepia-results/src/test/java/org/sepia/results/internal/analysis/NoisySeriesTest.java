package org.sepia.results.internal.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.protocol.ResultType;
import org.sepia.results.internal.store.ResultShape;

/** A month of a steady count under discrete Laplace noise of scale 100, with one real surge. */
class NoisySeriesTest {
  private static final int WINDOWS = 30 * 288;
  private static final int SURGE = 20 * 288;

  private static List<Integer> outliers(
      Detector detector, double steady, Map<String, String> settings) {
    Random random = new Random(1);
    double[] values = new double[WINDOWS];
    Arrays.setAll(
        values,
        i ->
            (i == SURGE ? 1e9 : steady)
                + Math.floor(100 * random.nextExponential())
                - Math.floor(100 * random.nextExponential()));
    ResultShape shape =
        new ResultShape(ResultType.Kind.SCALARS, List.of("x"), true, true, null, false);
    StoredTerms terms = new StoredTerms("f", 1, "j", "p", "", 300, settings, List.of(), shape);
    Roster roster = new Roster(List.of("a", "b", "c"), List.of(), List.of(), null);
    Timeline timeline =
        new Timeline(
            LongStream.range(0, WINDOWS).map(i -> 300 * i).toArray(),
            Collections.nCopies(WINDOWS, roster).toArray(Roster[]::new),
            Collections.nCopies(WINDOWS, terms).toArray(StoredTerms[]::new));
    return new DetectorRun(timeline, detector)
        .run(new Series("x", values, values), View.AGGREGATE, null).stream()
            .map(DetectorRun.Outlier::window)
            .toList();
  }

  @ParameterizedTest
  @ValueSource(doubles = {400, 1000})
  void noiseIsNoAnomalyAndASurgeStillIs(double steady) {
    for (Detector detector : List.of(Detector.daily(), Detector.paper())) {
      assertThat(outliers(detector, steady, Map.of("epsilon", "1", "sensitivity", "100")))
          .containsExactly(SURGE);
      assertThat(outliers(detector, steady, Map.of())).as("without the mark").hasSizeGreaterThan(1);
    }
  }
}
