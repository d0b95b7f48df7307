package org.sepia.daemon.internal.proposal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.daemon.internal.proposal.TestEditions.NOW;
import static org.sepia.daemon.internal.proposal.TestEditions.edition;
import static org.sepia.daemon.internal.proposal.TestEditions.editions;
import static org.sepia.daemon.internal.proposal.TestEditions.member;
import static org.sepia.daemon.internal.proposal.TestEditions.proposal;

import com.google.common.hash.HashCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.sepia.daemon.internal.status.Status;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.net.internal.peers.Comparison;
import org.sepia.net.internal.peers.LinkState;
import org.sepia.net.internal.wire.EditionNotice;
import org.sepia.net.internal.wire.Proposal;

class RolloutTest {
  private static final Edition ONE = edition(1, -24, "abc");
  private static final Edition TWO = edition(2, 1, "ab");

  private static LinkState link(String name, List<EditionNotice> notices, Edition... held) {
    Map<Integer, HashCode> digests =
        Stream.of(held).collect(Collectors.toMap(Edition::number, Edition::digest));
    return new LinkState(
        member(name),
        NOW,
        null,
        new Comparison(0, 2, digests, List.of(), List.of(), List.of(), notices),
        1,
        0,
        0,
        0);
  }

  private static List<EditionNotice> notice(Edition edition, int minutes, String... behind) {
    return List.of(
        new EditionNotice(
            edition.number(),
            edition.digest(),
            edition.effective(),
            "b",
            NOW.plusSeconds(60L * minutes),
            List.of(behind)));
  }

  @Test
  void aPrivacyPeerRemembersWhoHasInstalledAndTellsNoMemberOfItsRemoval() {
    Rollout p = new Rollout(ONE.members().privacyPeers().get(0), editions(ONE));
    List<Proposal> own = List.of(proposal(TWO, "a", 0));
    p.update(
        editions(ONE), own, List.of(link("a", List.of(), ONE, TWO), link("b", List.of(), ONE)));
    p.update(editions(ONE), own, List.of(link("q", List.of(), ONE, TWO)));
    assertThat(p.behind()).isEqualTo(new Status.Behind(2, List.of("p", "r", "b")));
    assertThat(p.noticesFor("b")).map(EditionNotice::edition).containsExactly(2, 1);
    assertThat(p.noticesFor("c")).map(EditionNotice::edition).containsExactly(1);
  }

  @Test
  void anInputPeerGoesByWhatAnyPrivacyPeerHasSeen() {
    Rollout a = new Rollout(member("a"), editions(ONE));
    a.update(
        editions(ONE),
        List.of(),
        List.of(
            link("p", notice(TWO, 0, "p", "r", "b"), ONE),
            link("q", notice(TWO, 0, "p", "r"), ONE, TWO)));
    assertThat(a.waiting()).map(Status.Proposed::heldBy).containsExactly(List.of("p", "q"));
    assertThat(a.behind()).isEqualTo(new Status.Behind(2, List.of("p", "r", "a")));
  }

  @Test
  void oneLaterNoticeCannotHideAProposalAndTwoWithdrawIt() {
    Rollout a = new Rollout(member("a"), editions(ONE));
    List<LinkState> links =
        new ArrayList<>(List.of(link("p", notice(TWO, 0), ONE), link("q", notice(ONE, 1), ONE)));
    a.update(editions(ONE), List.of(), links);
    assertThat(a.waiting()).hasSize(1);
    links.add(link("r", notice(ONE, 1), ONE));
    a.update(editions(ONE), List.of(), links);
    assertThat(a.waiting()).isEmpty();
  }
}
