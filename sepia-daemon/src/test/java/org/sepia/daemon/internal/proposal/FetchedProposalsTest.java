package org.sepia.daemon.internal.proposal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.daemon.internal.proposal.TestEditions.FIRST;
import static org.sepia.daemon.internal.proposal.TestEditions.INPUT_PEERS;
import static org.sepia.daemon.internal.proposal.TestEditions.NOW;
import static org.sepia.daemon.internal.proposal.TestEditions.edition;
import static org.sepia.daemon.internal.proposal.TestEditions.editions;
import static org.sepia.daemon.internal.proposal.TestEditions.key;
import static org.sepia.daemon.internal.proposal.TestEditions.proposal;

import com.google.common.hash.HashCode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.net.internal.wire.Proposal;

/** What a member makes of privacy peers and authors that lie, or that missed something. */
class FetchedProposalsTest {
  private static final Edition SECOND = edition(2, 1, INPUT_PEERS);
  private static final Edition OTHER = edition(2, 2, INPUT_PEERS);

  private final FetchedProposals fetched = new FetchedProposals(editions(FIRST), NOW);

  private void handOut(Proposal proposal, String... privacyPeers) {
    Stream.of(privacyPeers)
        .forEach(name -> fetched.add(name, Proposal.decode(proposal.bytes().clone())));
  }

  private List<HashCode> digests() {
    return fetched.entries().stream().map(entry -> entry.proposal().digest()).toList();
  }

  @Test
  void aForgedOrAlteredProposalIsIgnoredAndItsSenderNamed() {
    byte[] altered = proposal(SECOND, "a", 0).bytes();
    altered[altered.length - 1] ^= 1;
    handOut(Proposal.decode(altered), "p");
    handOut(Proposal.sign(OTHER, "", "a", key("q"), NOW), "q");
    assertThat(fetched.entries()).isEmpty();
    assertThat(fetched.warnings())
        .hasSize(2)
        .allMatch(warning -> warning.matches("[pq] handed out .* not signed with the key of a."));
  }

  @Test
  void anOldProposalGivesWayToItsAuthorsLatest() {
    handOut(proposal(OTHER, "a", -5), "p");
    assertThat(fetched.warnings()).singleElement().asString().startsWith("Only p handed out");
    handOut(proposal(SECOND, "a", 0), "q", "r");
    assertThat(digests()).containsExactly(SECOND.digest());
    assertThat(fetched.entries().get(0).heldBy()).containsExactly("q", "r");
    assertThat(fetched.warnings())
        .singleElement()
        .asString()
        .startsWith("p handed out an earlier proposal by a");
  }

  @Test
  void anAuthorThatGivesPrivacyPeersDifferentFilesIsShownWithBoth() {
    handOut(proposal(SECOND, "a", 0), "p");
    handOut(proposal(OTHER, "a", 0), "q", "r");
    assertThat(digests()).containsExactlyInAnyOrder(SECOND.digest(), OTHER.digest());
  }

  @Test
  void termsThatOthersHaveTurnedDownAreRefusedOnTheWordOfTwo() {
    handOut(proposal(SECOND, "a", 0), "q", "r");
    fetched.hasInstalled("p", Map.of(2, OTHER.digest()));
    assertThat(fetched.entries().get(0).objection()).isEmpty();
    assertThat(fetched.warnings())
        .singleElement()
        .asString()
        .contains("installed at p with other terms");
    fetched.hasInstalled("q", Map.of(2, OTHER.digest()));
    assertThat(fetched.entries().get(0).objection().orElseThrow())
        .contains("installed at p, q with other terms");
  }

  @Test
  void aLateMemberFollowsOnlyWhereTwoPrivacyPeersHaveGone() {
    Edition passed = edition(2, -1, INPUT_PEERS);
    handOut(proposal(passed, "a", -90), "p", "q");
    fetched.hasInstalled("p", Map.of(2, passed.digest()));
    assertThat(fetched.entries().get(0).objection().orElseThrow())
        .contains("too few privacy peers have installed it");
    fetched.hasInstalled("q", Map.of(2, passed.digest()));
    assertThat(fetched.entries().get(0).objection()).isEmpty();
  }
}
