package org.sepia.capture.internal.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.meter.MeterSettings;

class NetworkCardTest {
  private static final MeterSettings TWO = new MeterSettings(2, 16, 60);

  @Test
  void aTunedCardGetsNoAdvice() {
    assertThat(
            new NetworkCard(false, 4096, 4096, false, 2, List.of(), 0)
                .advice(new CapturePoint("eth1", TWO, 1, List.of(2, 3))))
        .isEmpty();
  }

  @Test
  void eachFaultComesWithItsRemedy() {
    List<String> advice =
        new NetworkCard(true, 256, 4096, true, 1, List.of("41"), 7)
            .advice(new CapturePoint("eth1", TWO, 1, List.of()));
    assertThat(String.join("\n", advice))
        .hasLineCount(7)
        .contains(
            "-K eth1 gro off",
            "missed 7",
            "-C eth1 rx-usecs",
            "-G eth1 rx 4096",
            "-L eth1 combined 2",
            "(41)",
            "cores = ");
  }
}
