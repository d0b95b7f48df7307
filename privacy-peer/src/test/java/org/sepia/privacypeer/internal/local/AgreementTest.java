package org.sepia.privacypeer.internal.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class AgreementTest {
  private static final List<String> PRIVACY_PEERS = List.of("p", "q", "r");
  private static final List<String> INPUT_PEERS = List.of("d", "c", "b", "a", "absent");
  private static final UUID ZERO = new UUID(0, 0);

  /** The agreement at a peer that hears these others. */
  private static Agreement hearing(Consumer<Agreement> q, Consumer<Agreement> r) {
    return new Agreement(PRIVACY_PEERS, own -> new long[][] {own, statement(q), statement(r)});
  }

  private static long[] statement(Consumer<Agreement> step) {
    long[][] said = new long[1][];
    step.accept(
        new Agreement(
            PRIVACY_PEERS,
            own -> {
              said[0] = own;
              return said;
            }));
    return said[0];
  }

  @Test
  void theRosterIsThoseOfWhomAllHoldTheSameSubmission() {
    UUID id = new UUID(-1, -1);
    Map<String, UUID> all = Map.of("a", id, "b", ZERO, "c", id, "d", id);
    Map<String, UUID> withoutB = Map.of("a", id, "c", id, "d", id);
    Map<String, UUID> otherC = Map.of("a", id, "b", ZERO, "c", new UUID(-1, -2), "d", id);
    List<Map<String, UUID>> views = List.of(all, withoutB, otherC);
    for (int self = 0; self < 3; self++) {
      Map<String, UUID> next = views.get((self + 1) % 3);
      Map<String, UUID> last = views.get((self + 2) % 3);
      Agreement agreement =
          hearing(q -> q.roster(INPUT_PEERS, next), r -> r.roster(INPUT_PEERS, last));
      assertThat(agreement.roster(INPUT_PEERS, views.get(self))).containsExactly("d", "a");
    }
  }

  @Test
  void aVerdictStandsOnlyIfAllReachedIt() {
    Map<String, String> verdict = Map.of("a", "Out of bounds.");
    assertThatCode(() -> hearing(q -> q.confirm(verdict), r -> r.confirm(verdict)).confirm(verdict))
        .doesNotThrowAnyException();
    assertThatThrownBy(
            () -> hearing(q -> q.confirm(verdict), r -> r.confirm(Map.of())).confirm(verdict))
        .hasMessageStartingWith("p and r disagree");
  }
}
