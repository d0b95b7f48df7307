package org.sepia.daemon.internal.status;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.Keys;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.federation.internal.member.Identity;
import org.sepia.net.internal.peers.Comparison;
import org.sepia.net.internal.peers.LinkState;
import org.sepia.testfederation.StoredFederation;

/** In a federation that needs all of its privacy peers, p1 to p3. */
class HealthTest {
  private final StoredFederation stored;
  private final Edition edition;
  private final Membership membership;

  HealthTest(@TempDir Path folder) throws IOException {
    stored = StoredFederation.copy("test-only-1.0.0", folder);
    edition = stored.edition();
    membership = new Membership(EditionArchive.view(stored.peer("a")), edition.effective());
  }

  private LinkState link(String name, long skewMillis, HashCode held) {
    Comparison comparison =
        new Comparison(
            skewMillis,
            2,
            Maps.uniqueIndex(List.of(held), HashCode::asInt),
            List.of(),
            List.of(),
            List.of(),
            List.of());
    return new LinkState(
        membership.entries(name).get(0), Instant.EPOCH, null, comparison, 1, 0, 0, 0);
  }

  private LinkState link(String name, long skewMillis) {
    return link(name, skewMillis, edition.digest());
  }

  private List<String> problems(String self, LinkState... links) {
    return Health.ofLinks(self, edition, List.of(links));
  }

  @Test
  void aPrivacyPeerCountsItselfButNoInputPeer() {
    assertThat(problems("p1", link("p2", 0), link("p3", 0))).isEmpty();
    assertThat(problems("p1", link("p2", 0), link("a", 0)))
        .singleElement()
        .asString()
        .contains("Only 2 of the 3", "with p3;");
    assertThat(problems("a", link("p2", 0), link("p3", 0)))
        .singleElement()
        .asString()
        .contains("with p1;");
  }

  @Test
  void aLinkWithoutAgreementOnTheEditionDoesNotCount() {
    assertThat(problems("p1", link("p2", 0, HashCode.fromInt(1)), link("p3", 0)))
        .singleElement()
        .asString()
        .contains("with p2;");
  }

  @Test
  void theClockIsBlamedOnlyIfMostPrivacyPeersShowAnotherTime() {
    assertThat(problems("p1", link("p2", 9000), link("p3", 2000), link("a", 9000))).isEmpty();
    assertThat(problems("a", link("p1", -2001), link("p2", -9000), link("p3", 0)))
        .singleElement()
        .asString()
        .contains("This host's clock");
  }

  @Test
  void oneOfThePeersKeysMustBeTheListedOne() {
    assertThat(keyProblem(Keys.load(stored.peer("a")))).isEmpty();
    assertThat(keyProblem(List.of(Identity.generate("a"))).orElseThrow())
        .contains("whose key is not among those in");
  }

  private Optional<String> keyProblem(List<Identity> keys) {
    return Health.ofKeys(stored.peer("a"), keys, membership);
  }
}
