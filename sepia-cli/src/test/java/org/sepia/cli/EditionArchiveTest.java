package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.cli.FederationFolder.edit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;

class EditionArchiveTest {
  private static final Instant NOW = Instant.parse("2099-01-01T00:00:00Z");
  private static final Instant LATER = Instant.parse("2100-01-01T00:00:00Z");

  @TempDir Path folder;

  @Test
  void theOldEditionGovernsUntilTheNextTakesEffectAcrossARestart() {
    FederationFolder setup = FederationFolder.in(folder);
    EditionArchive archive = new EditionArchive(setup.peer("a"));
    assertThat(archive.refresh(NOW)).isFalse();
    setup.federation("remove c --effective " + LATER).text();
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
    FederationFolder setup = FederationFolder.in(folder);
    EditionArchive archive = new EditionArchive(setup.peer("a"));
    setup.federation("next --effective " + NOW).text();
    archive.refresh(LATER);
    assertThat(archive.held().latest().number()).isEqualTo(2);
  }

  @Test
  void aViewWritesNothing() {
    PeerFile peer = FederationFolder.in(folder).peer("a");
    assertThat(EditionArchive.view(peer).all()).hasSize(1);
    assertThat(peer.state()).doesNotExist();
  }

  @Test
  void aPrivacyPeerMayMoveWithinAnEdition() throws IOException {
    FederationFolder setup = FederationFolder.in(folder);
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
    FederationFolder setup = FederationFolder.in(folder);
    setup.federation("next").text();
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
    FederationFolder setup = FederationFolder.in(folder);
    EditionArchive archive = new EditionArchive(setup.peer("a"));
    setup.federation("next --effective " + LATER).text();
    edit(setup.file(), "00:00:00Z", "00:00:01Z");
    assertThatThrownBy(() -> archive.refresh(NOW)).hasMessageContaining("no window of 2s starts");
    edit(setup.file(), "\"2s\"", "\"1s\"");
    assertThatThrownBy(() -> archive.refresh(NOW))
        .hasMessageContainingAll("within a window of edition 1", "2100-01-01T00:00:02Z");
  }

  @Test
  void anEditionThatCannotBeArchivedIsTakenUpOnceItCan() throws IOException {
    FederationFolder setup = FederationFolder.in(folder);
    EditionArchive archive = new EditionArchive(setup.peer("a"));
    Path obstacle = Files.createDirectory(setup.peer("a").state().resolve("editions/2.toml"));
    setup.federation("next").text();
    assertThatThrownBy(() -> archive.refresh(NOW)).hasMessageContaining("cannot be written");
    assertThat(archive.held().all()).hasSize(1);
    Files.delete(obstacle);
    assertThat(archive.refresh(NOW)).isTrue();
  }
}
