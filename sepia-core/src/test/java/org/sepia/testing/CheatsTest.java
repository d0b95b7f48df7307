package org.sepia.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.internal.window.Layout;
import org.sepia.mpc.Field;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;

class CheatsTest {
  private static final Field FIELD = Field.forComparison(99);

  @Test
  void everyKindOfStepIsTamperedWithAndNoResultIsWrong() {
    Cheats.Tally tally =
        Cheats.against(
                1,
                peer ->
                    peer.engine()
                        .shuffle(List.of(peer.secret(FIELD, 3, 4).pow(2)))
                        .get(0)
                        .sum()
                        .open())
            .run(0, 45);
    assertThat(tally.steps())
        .containsExactly(
            "agree",
            "check",
            "compare",
            "fork",
            "group_keys",
            "hello",
            "multiply",
            "open",
            "reshare");
    assertThat(tally.alarms()).isPositive();
    assertThat(tally.otherFailures()).isPositive();
  }

  /** The lie of some run comes too late, or is harmless, so that a peer has a result to compare. */
  @Test
  void aResultThatDiffersFromTheHonestRunsIsReported() {
    Cheats cheats =
        Cheats.against(1, peer -> peer.engine().random(Field.holding(1L << 60), 1).open()[0]);
    assertThatThrownBy(() -> cheats.run(0, 25))
        .isInstanceOf(AssertionError.class)
        .hasMessageMatching("With seed \\d+, a result was .*");
  }

  @Test
  void whatActiveSecurityCannotDoIsRefused() {
    Job job = Job.of(2, Bounds.vector(1, 9)).withActiveSecurity(true);
    Protocol<?> protocol = new Scripted();
    assertThatThrownBy(() -> Cluster.active(4)).hasMessageContaining("from 1 to 3");
    assertThatThrownBy(() -> new Layout(protocol, job))
        .hasMessageContaining("needs 4 privacy peers, and there are 3");
    Job four = job.withPrivacyPeers(4);
    assertThatThrownBy(() -> new Layout(protocol, four.withFormat(1)))
        .hasMessageContaining("format 2");
    assertThatThrownBy(() -> new Layout(protocol, four.withVerification(false)))
        .hasMessageContaining("verification");
    assertThat(new Layout(protocol, four).digest())
        .isNotEqualTo(new Layout(protocol, four.withActiveSecurity(false)).digest());
  }
}
