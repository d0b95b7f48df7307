package org.sepia.capture.internal.classify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.capture.internal.BadInputException;

class ModelTest {
  static final List<Application> APPLICATIONS =
      List.of(
          new Application(
              "mail", 9, List.of(60.0, 52.0, 100.0, 200.0), List.of(2.0, 2.0, 10.0, 50.0)),
          new Application(
              "web", 9, List.of(60.0, 52.0, 130.0, 1400.0), List.of(4.0, 6.0, 80.0, 600.0)));

  private final Model model = new Model("", 0, APPLICATIONS);

  private static long sizes(int... sizes) {
    return Arrays.stream(sizes).asLongStream().reduce(0, (all, size) -> all << 16 | size);
  }

  @Test
  void theTablesAgreeWithAProductOfDensities() {
    Random random = new Random(1);
    Multiset<Integer> verdicts = HashMultiset.create();
    for (int i = 0; i < 2000; i++) {
      int[] sizes = {
        55 + random.nextInt(10),
        46 + random.nextInt(12),
        40 + random.nextInt(400),
        40 + random.nextInt(400)
      };
      double[] densities = {1, 1};
      double[] distances = {0, 0};
      for (int a = 0; a < 2; a++) {
        for (int p = 0; p < 4; p++) {
          double deviation = APPLICATIONS.get(a).deviations().get(p);
          double z = (sizes[p] - APPLICATIONS.get(a).means().get(p)) / deviation;
          densities[a] *= Math.exp(-z * z / 2) / (deviation * Math.sqrt(2 * Math.PI));
          distances[a] += z * z;
        }
      }
      int best = densities[0] >= densities[1] ? 0 : 1;
      // Rounding may decide what is this close.
      if (Math.abs(densities[0] / densities[1] - 1) > 0.01
          && Math.abs(distances[best] - 18.47) > 0.01) {
        assertThat(model.classify(sizes(sizes))).isEqualTo(distances[best] > 18.47 ? 2 : best);
        verdicts.add(model.classify(sizes(sizes)));
      }
    }
    assertThat(verdicts.elementSet()).hasSize(3);
  }

  @Test
  void aShortFlowIsUnknownAndAJumboPacketCountsAsAFullOne() {
    assertThat(model.labels().get(model.classify(sizes(60, 52, 100)))).isEqualTo("unknown");
    assertThat(model.labels().get(model.classify(sizes(60, 52, 130, 65_535)))).isEqualTo("web");
  }

  @Test
  void fittingGivesMeansAndDeviationsWithAFloor() {
    Application fitted =
        Application.fit("a", new long[] {sizes(60, 40, 100, 9000), sizes(60, 50, 300, 1500)});
    assertThat(fitted.means()).containsExactly(60.0, 45.0, 200.0, 1500.0);
    assertThat(fitted.deviations()).containsExactly(2.0, 5.0, 100.0, 2.0);
  }

  @Test
  void aFewRetransmissionsDoNotWidenTheFit() {
    long[] flows = new long[60];
    Arrays.fill(flows, sizes(64, 52, 569, 52));
    Arrays.fill(flows, 0, 6, sizes(64, 64, 52, 569));
    Application fitted = Application.fit("a", flows);
    assertThat(fitted.means()).containsExactly(64.0, 52.0, 569.0, 52.0);
    assertThat(fitted.deviations()).containsOnly(2.0);
    assertThat(fitted.flows()).isEqualTo(60);
  }

  @Test
  void aTrueSpreadIsKept() {
    Random random = new Random(2);
    long[] flows = new long[5000];
    Arrays.setAll(
        flows, i -> sizes(60, 52, (int) Math.round(700 + 100 * random.nextGaussian()), 52));
    assertThat(Application.fit("a", flows).deviations().get(2)).isCloseTo(100, within(3.0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "\"version\":1|\"version\":2|version is not 1",
        "sepia-model|other|not a model",
        "\"web\"|\"unknown\"|damaged",
        "600.0|0|damaged",
        "600.0|null|damaged",
        ",600.0]|]|damaged",
        "}]}|}]|damaged"
      })
  void aChangedFileIsRefused(String from, String to, String cause) {
    byte[] bytes =
        new String(ModelFile.write(30, APPLICATIONS), UTF_8).replace(from, to).getBytes(UTF_8);
    assertThatThrownBy(() -> ModelFile.parse("m", bytes))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(cause);
  }
}
