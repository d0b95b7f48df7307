package org.sepia.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.testing.Cluster;

class LogisticRegressionTest {
  private static final int STEPS = 12;

  /** Generated rows of an intercept, two features and a label, in hundredths. */
  private static long[] rows(SplittableRandom random) {
    LongStream.Builder rows = LongStream.builder();
    for (int row = 0; row < 20; row++) {
      long a = random.nextLong(-100, 101);
      long b = random.nextLong(-100, 101);
      double z = 0.5 + 3 * a / 100.0 - 2 * b / 100.0;
      rows.add(100).add(a).add(b).add(random.nextDouble() < 1 / (1 + Math.exp(-z)) ? 100 : 0);
    }
    return rows.build().toArray();
  }

  private static double[] inTheClear(long[] table) {
    double[] weights = new double[3];
    for (int step = 0; step < STEPS; step++) {
      double[] before = weights.clone();
      for (int at = 0; at < table.length; at += 4) {
        double z =
            (before[0] * table[at] + before[1] * table[at + 1] + before[2] * table[at + 2]) / 100;
        double error = 1 / (1 + Math.exp(-z)) - table[at + 3] / 100.0;
        for (int j = 0; j < 3; j++) {
          weights[j] -= 4 * error * table[at + j] / 100 / (table.length / 4.0);
        }
      }
    }
    return weights;
  }

  @Test
  void findsTheWeightsThatGradientDescentFindsOnThePooledRows() {
    SplittableRandom random = new SplittableRandom(1);
    long[][] members = {rows(random), rows(random), rows(random)};
    List<Input> inputs = Arrays.stream(members).map(rows -> Input.scaled(2, rows)).toList();
    Job job =
        Job.of(3, Bounds.fitting(inputs))
            .with(LogisticRegression.FEATURES, 3)
            .with(LogisticRegression.STEPS, STEPS);

    List<Double> weights =
        Cluster.of(3).run(new LogisticRegression(), job, inputs).value().weights();

    assertThat(Doubles.toArray(weights))
        .containsExactly(inTheClear(Longs.concat(members)), within(0.001));
    assertThat(Cluster.cleartext().run(new LogisticRegression(), job, inputs).value().weights())
        .isEqualTo(weights);
  }
}
