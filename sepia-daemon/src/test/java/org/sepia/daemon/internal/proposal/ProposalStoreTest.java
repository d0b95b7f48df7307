package org.sepia.daemon.internal.proposal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.daemon.internal.proposal.TestEditions.CLOCK;
import static org.sepia.daemon.internal.proposal.TestEditions.FIRST;
import static org.sepia.daemon.internal.proposal.TestEditions.INPUT_PEERS;
import static org.sepia.daemon.internal.proposal.TestEditions.NOW;
import static org.sepia.daemon.internal.proposal.TestEditions.edition;
import static org.sepia.daemon.internal.proposal.TestEditions.editions;
import static org.sepia.daemon.internal.proposal.TestEditions.key;
import static org.sepia.daemon.internal.proposal.TestEditions.member;
import static org.sepia.daemon.internal.proposal.TestEditions.proposal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.net.internal.wire.Proposal;

class ProposalStoreTest {
  private static final Edition SECOND = edition(2, 1, INPUT_PEERS);

  private final Path state;
  private Editions held = editions(FIRST);
  private final ProposalStore store;

  ProposalStoreTest(@TempDir Path state) {
    this.state = state;
    this.store = new ProposalStore(state, () -> held, CLOCK);
  }

  private String offer(Proposal proposal) {
    return store.take(member(proposal.author()), proposal).orElse("taken");
  }

  private List<String> authorsAfterARestartAt(Instant time) {
    ProposalStore restarted =
        new ProposalStore(state, () -> held, Clock.fixed(time, ZoneOffset.UTC));
    restarted.expire();
    assertThat(ProposalStore.stored(state)).hasSameSizeAs(restarted.held());
    return restarted.held().stream().map(Proposal::author).toList();
  }

  @Test
  void aMembersLatestProposalOutlivesARestartAndADamagedNeighbour() throws IOException {
    Proposal latest = proposal(edition(2, 2, INPUT_PEERS), "a", 0);
    assertThat(List.of(offer(proposal(SECOND, "a", -1)), offer(latest))).containsOnly("taken");
    Files.write(state.resolve("proposals/b.proposal"), new byte[] {1, 2});
    assertThat(new ProposalStore(state, () -> held, CLOCK).held())
        .map(Proposal::bytes)
        .containsExactly(latest.bytes());
  }

  @Test
  void onlyAMembersOwnTimelyProposalOfALaterEditionIsTaken() {
    held = editions(FIRST, edition(2, 1, "abc"));
    Edition third = edition(3, 2, "abc");
    assertThat(store.take(member("b"), proposal(third, "a", 0)))
        .contains("only its author may hand it in");
    assertThat(offer(Proposal.sign(third, "", "a", key("b"), NOW)))
        .contains("not signed with the key of a");
    assertThat(offer(proposal(third, "d", 0))).contains("not a member in edition 2");
    assertThat(offer(proposal(third, "a", 11))).contains("a clock is wrong");
    assertThat(offer(proposal(edition(103, 2, "abc"), "a", 0))).contains("more than 100 above");
    assertThat(offer(proposal(SECOND, "a", 0)))
        .contains("edition 2 is installed there with other terms");
    assertThat(offer(proposal(FIRST, "a", 0))).contains("edition 2 is installed there;");
    assertThat(offer(proposal(edition(3, 0, "abc"), "a", 0))).contains("was to take effect at");
    assertThat(store.held()).isEmpty();
    assertThat(offer(proposal(third, "a", 0))).isEqualTo("taken");
  }

  @Test
  void theRateAndTheNumberAreLimited() {
    Proposal proposal = proposal(SECOND, "a", 0);
    for (int i = 0; i < ProposalStore.OFFERS_PER_MINUTE; i++) {
      assertThat(offer(proposal)).isEqualTo("taken");
    }
    assertThat(offer(proposal)).contains("10 times a minute");
    for (String author : List.of("b", "c", "d", "e", "f", "g", "h", "h")) {
      assertThat(offer(proposal(SECOND, author, 0))).isEqualTo("taken");
    }
    assertThat(offer(proposal(SECOND, "i", 0))).contains("already holds those of a, b");
  }

  @Test
  void aProposalLapsesWithItsTimeItsNumberOrItsAuthorUnlessItIsInstalled() {
    Edition withoutD = edition(2, 2, "abc");
    assertThat(
            List.of(
                offer(proposal(SECOND, "a", 0)),
                offer(proposal(withoutD, "b", 0)),
                offer(proposal(edition(2, 3, "abc"), "c", 0)),
                offer(proposal(edition(3, 9, "abcd"), "d", 0))))
        .containsOnly("taken");
    assertThat(authorsAfterARestartAt(SECOND.effective())).containsExactly("b", "c", "d");
    held = editions(FIRST, withoutD);
    assertThat(authorsAfterARestartAt(withoutD.effective())).containsExactly("b");
  }
}
