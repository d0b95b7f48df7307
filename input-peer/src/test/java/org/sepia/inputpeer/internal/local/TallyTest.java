package org.sepia.inputpeer.internal.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.mpc.Cost;

class TallyTest {
  private final Tally tally = new Tally(List.of("p", "q", "r", "s", "t"), 2);

  private void report(String peer, int outcome) {
    tally.report(peer, new byte[] {(byte) outcome}, new Cost(outcome, 1, peer.charAt(0)));
  }

  @Test
  void anOutcomeStandsAtThresholdPlusOneWhateverTheOthersSay() {
    report("t", 9);
    report("r", 1);
    tally.fail("s", "s is gone.");
    report("q", 1);
    assertThat(tally.decision()).isNotDone();
    report("p", 1);
    assertThat(tally.decision().getNow(null).outcome).containsExactly(1);
    assertThat(tally.decision().getNow(null).cost()).isEqualTo(new Cost(1, 1, 'r'));
  }

  @Test
  void aPrivacyPeerIsHeardOnceAndAStrangerNever() {
    for (String peer : List.of("p", "p", "p", "x", "y")) {
      report(peer, 1);
      tally.fail(peer, "Again.");
    }
    assertThat(tally.decision()).isNotDone();
  }

  @Test
  void itFailsWithTheFirstReasonAsSoonAsTooFewAreLeft() {
    tally.fail("p", "p is gone.");
    tally.fail("q", "q gave up.");
    assertThat(tally.decision()).isNotDone();
    tally.fail("r", "r gave up.");
    assertThatThrownBy(() -> tally.decision().getNow(null)).cause().hasMessage("p is gone.");
  }

  @Test
  void itNamesThePrivacyPeersThatDisagree() {
    report("p", 1);
    report("q", 1);
    report("r", 2);
    report("s", 2);
    report("t", 3);
    assertThatThrownBy(() -> tally.decision().getNow(null))
        .hasMessageContaining("p, q against r, s against t");
  }
}
