package org.sepia.examples;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.sepia.testing.Cluster;

class MillionairesTest {
  @Test
  void eachPairLearnsWhoIsPoorer() {
    assertThat(Millionaires.compare(Cluster.of(3), 1_234_567, 9_000_000, 4_200_000))
        .containsExactly(1, 0, 1);
    assertThat(Millionaires.compare(Cluster.of(5), 1_000_000_000, 0, 1)).containsExactly(0, 1, 0);
  }

  @Test
  void equalFortunesAreNotPoorer() {
    assertThat(Millionaires.compare(Cluster.of(3), 7, 7, 7)).containsExactly(0, 0, 0);
  }
}
