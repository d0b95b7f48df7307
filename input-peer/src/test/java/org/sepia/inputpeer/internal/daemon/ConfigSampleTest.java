package org.sepia.inputpeer.internal.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import org.sepia.daemon.internal.status.Status;
import org.sepia.daemon.internal.status.StatusFile;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.Keys;
import org.sepia.federation.internal.config.MemberCard;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Role;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.federation.internal.member.Identity;
import org.sepia.testfederation.StoredFederation;

/** Each release's federation file, cards, keys, peers' files and status. */
@ParameterizedClass
@MethodSource(StoredFederation.RELEASES)
class ConfigSampleTest {
  private final StoredFederation stored;

  ConfigSampleTest(String release, @TempDir Path folder) throws IOException {
    stored = StoredFederation.copy(release, folder);
  }

  @Test
  void theFederationFileHasItsTerms() {
    Edition edition = stored.edition();
    assertThat(edition).hasToString("edition 1 of test-only");
    assertThat(edition.privacyPeers()).containsExactly("p1", "p2", "p3");
    assertThat(edition.inputPeers()).containsExactly("a", "b", "c", "d");
    assertThat(edition.timing())
        .isEqualTo(
            new Timing(
                Duration.ofSeconds(30),
                Duration.ofSeconds(10),
                Duration.ofHours(1),
                Duration.ofDays(1)));
    assertThat(edition.jobs())
        .extracting(JobTerms::name)
        .containsExactly(
            "all", "any", "common", "crowded", "ports", "seen", "sources", "spread", "targets",
            "top", "total");
  }

  /** A digest covers each default and each job's layout, and peers compare them on every link. */
  @Test
  void eachEditionKeepsTheDigestInTheStatus() {
    for (String name : List.of("a", "p1")) {
      Status status = StatusFile.read(stored.peer(name).state()).orElseThrow();
      assertThat(status.name()).isEqualTo(name);
      assertThat(status.links()).isNotEmpty();
      assertThat(status.node()).containsKey("open_windows");
      assertThat(
              Status.Held.of(EditionArchive.view(stored.peer(name)), stored.ended("flows").end()))
          .hasSize(2)
          .isEqualTo(status.editions());
    }
  }

  @Test
  void theApprovalsStillHold() {
    assertThat(stored.edition().jobs()).allMatch(stored.peer("a")::approves);
  }

  @Test
  void thePeersFilesHaveTheirSettings() {
    PeerFile a = new PeerSetup(stored.peer("a")).file();
    assertThat(a.role()).isEqualTo(Role.INPUT_PEER);
    assertThat(a.ownPrefixes()).containsExactly("203.0.113.0/24");
    assertThat(a.neverShare()).containsExactly("203.0.113.128/25");
    assertThat(a.source("table").texts("files")).containsExactly("table.%s");
    assertThat(a.outputs()).containsOnlyKeys("lines", "table", "stuck");
    assertThat(stored.peer("p1").role()).isEqualTo(Role.PRIVACY_PEER);
    assertThat(stored.peer("p1").listen().getAddress().isLoopbackAddress()).isTrue();
  }

  @Test
  void keysCardsAndTheFederationNameTheSameCertificates() {
    MemberCard a = card("a/a.card");
    MemberCard p1 = card("p1/p1.card");
    assertThat(Keys.load(stored.peer("a")))
        .extracting(Identity::certificate)
        .containsExactlyInAnyOrder(a.certificate(), card("a/a.2.card").certificate());
    assertThat(Keys.load(stored.peer("p1")))
        .extracting(Identity::certificate)
        .containsExactly(p1.certificate());
    assertThat(stored.edition().terms())
        .containsEntry("input-peers.a.certificate", a.fingerprint())
        .containsEntry("input-peers.a.organisation", a.organisation())
        .containsEntry("privacy-peers.p1.certificate", p1.fingerprint())
        .containsEntry("privacy-peers.p1.address", "127.0.0.1:" + p1.address().getPort());
  }

  private MemberCard card(String path) {
    return MemberCard.read(stored.folder().resolve(path));
  }
}
