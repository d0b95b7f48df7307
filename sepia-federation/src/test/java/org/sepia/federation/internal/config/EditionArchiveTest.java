package org.sepia.federation.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.federation.internal.config.TestFederation.edit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;

class EditionArchiveTest {
  private static final Instant NOW = Instant.parse("2099-01-01T00:00:00Z");
  private static final Instant LATER = Instant.parse("2100-01-01T00:00:00Z");

  @TempDir Path folder;

  @Test
  void theOldEditionGovernsUntilTheNextTakesEffectAcrossARestart() {
    TestFederation setup = TestFederation.in(folder);
    EditionArchive archive = new EditionArchive(setup.peer("a"));
    assertThat(archive.refresh(NOW)).isFalse();
    setup.change(draft -> draft.removeMember("c"));
    setup.next(LATER);
    assertThat(archive.refresh(NOW)).isTrue();
    for (Editions held :
        List.of(
            archive.held(),
            new EditionArchive(setup.peer("a")).held(),
            EditionArchive.view(setup.peer("a")))) {
      assertThat(held.at(NOW).orElseThrow().inputPeers()).containsExactly("a", "b", "c");
      assertThat(held.at(LATER).orElseThrow().inputPeers()).containsExactly("a", "b");
    }
  }

  @Test
  void anEditionInstalledLateIsAccepted() {
    TestFederation setup = TestFederation.in(folder);
    EditionArchive archive = new EditionArchive(setup.peer("a"));
    setup.next(NOW);
    archive.refresh(LATER);
    assertThat(archive.held().latest().number()).isEqualTo(2);
  }

  @Test
  void aViewWritesNothing() {
    PeerFile peer = TestFederation.in(folder).peer("a");
    assertThat(EditionArchive.view(peer).all()).hasSize(1);
    assertThat(peer.state()).doesNotExist();
  }

  @Test
  void aPrivacyPeerMayMoveWithinAnEdition() throws IOException {
    TestFederation setup = TestFederation.in(folder);
    EditionArchive archive = new EditionArchive(setup.peer("a"));
    edit(setup.file(), ":7442", ":7552");
    assertThat(archive.refresh(NOW)).isTrue();
    assertThat(archive.held().latest().members().privacyPeers().get(1).address().getPort())
        .isEqualTo(7552);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "exchange"       | "other"                 | the federation other, not exchange
          edition = 2      | edition = 1             | edition 2 is held
          max-value = 1000 | max-value = 99          | other terms for jobs.counts.max-value;
          [jobs.ports]     | [jobs.ports             | not TOML
          """)
  void aRefusedFileChangesNothingUntilItIsPutRight(String old, String wrong, String complaint)
      throws IOException {
    TestFederation setup = TestFederation.in(folder);
    setup.next(LATER);
    EditionArchive archive = new EditionArchive(setup.peer("a"));
    List<Edition> held = archive.held().all();
    edit(setup.file(), old, wrong);
    for (EditionArchive each : List.of(archive, archive, new EditionArchive(setup.peer("a")))) {
      assertThatThrownBy(() -> each.refresh(NOW))
          .isInstanceOf(ConfigException.class)
          .hasMessageContaining(complaint);
      assertThat(each.held().all()).isEqualTo(held);
    }
    edit(setup.file(), wrong, old);
    assertThat(archive.refresh(NOW)).isFalse();
  }

  @Test
  void anEditionCannotStartWithinAWindowOfItsOwnOrOfTheLast() throws IOException {
    TestFederation setup = TestFederation.in(folder);
    EditionArchive archive = new EditionArchive(setup.peer("a"));
    setup.next(LATER);
    edit(setup.file(), "00:00:00Z", "00:00:01Z");
    assertThatThrownBy(() -> archive.refresh(NOW)).hasMessageContaining("no window of 2s starts");
    edit(setup.file(), "\"2s\"", "\"1s\"");
    assertThatThrownBy(() -> archive.refresh(NOW))
        .hasMessageContainingAll("within a window of edition 1", "2100-01-01T00:00:02Z");
  }

  @Test
  void anEditionThatCannotBeArchivedIsTakenUpOnceItCan() throws IOException {
    TestFederation setup = TestFederation.in(folder);
    EditionArchive archive = new EditionArchive(setup.peer("a"));
    Path obstacle = Files.createDirectory(setup.peer("a").state().resolve("editions/2.toml"));
    setup.next(LATER);
    assertThatThrownBy(() -> archive.refresh(NOW)).hasMessageContaining("cannot be written");
    assertThat(archive.held().all()).hasSize(1);
    Files.delete(obstacle);
    assertThat(archive.refresh(NOW)).isTrue();
  }
}
