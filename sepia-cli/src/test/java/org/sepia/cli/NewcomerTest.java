package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.sepia;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.daemon.internal.doctor.Finding;
import org.sepia.inputpeer.internal.daemon.FeedChecks;

/** The mistakes of a first day, and what each is told. */
class NewcomerTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "entropy a b | try 'sepia run entropy'",
        "init exchange | try 'sepia federation init'",
        "version | try 'sepia --version'",
        "summarize | try 'sepia summarise'",
        "run topk a b | try 'sepia run top-k'",
        "run median a b | META-INF/services/org.sepia.protocol.Protocol",
        "run sum --features=protocol a b | try --feature,",
        "run top-k -k 3 a b | try --k,",
        "keygen a --organisation North Net | \"Net\" is one word too many",
        "approve | 'sepia federation check' lists them",
        "explain | 'sepia federation check' lists them",
        "bench | One of multiply, equal",
        "federation init cards/a.card cards/b.card | name is missing"
      })
  void aSlipOnTheCommandLineIsToldWhatItMayHaveMeant(String words, String hint) {
    sepia(words).isRefused(hint);
  }

  @Test
  void helpIsACommandToo() {
    assertThat(sepia("help").text()).isEqualTo(sepia("--help").text());
    assertThat(sepia("help run sum").text()).isEqualTo(sepia("run sum --help").text());
  }

  @ParameterizedTest
  @CsvSource({"0.0.0.0", "[::]:7441"})
  void everyInterfaceIsNoAddressToDial(String address) {
    sepia("keygen p --organisation P --address", address, "--dir", folder)
        .isRefused("the other members");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFolderWithoutAPeerNamesThoseBelowIt() {
    sepia("keygen a --organisation A --dir", folder.resolve("input")).text();
    sepia("status -c", folder).isRefused("--config " + folder.resolve("input"));
  }

  @Test
  void aPeerWithoutTheFederationFileIsSentToTheKeeper() {
    sepia("keygen a --organisation A --dir", folder).text();
    for (String command : List.of("approve ports", "explain ports", "submit", "input-peer")) {
      sepia(command, "-c", folder).isRefused("federation.toml", "whoever keeps");
    }
  }

  @Test
  void aPrivacyPeerIsNotAskedToStartAnInputPeer() {
    sepia("keygen p --organisation P --address p.example --dir", folder).text();
    sepia("results -c", folder).isRefused("p is a privacy peer");
  }

  @Test
  void aKeyAddedAtTheEndOfThePeersFileIsSentToTheTop() throws IOException {
    FederationFolder setup = FederationFolder.in(folder);
    sepia("approve ports -c", setup.home("a")).text();
    append(setup.home("a"), "retention = '400d'");
    sepia("status -c", setup.home("a")).isRefused("above the first [table]");
  }

  @Test
  @EnabledIfSystemProperty(named = "user.name", matches = "root")
  void rootWritesNothingIntoAServicesFolder() throws IOException {
    sepia("keygen a --organisation A --dir", folder).text();
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
    Files.setAttribute(folder, "unix:uid", 65_534);
    for (String command :
        List.of(
            "keygen --rotate --dir",
            "submit -c",
            "input-peer -c",
            "privacy-peer -c",
            "summarise --part a --out a -c")) {
      sepia(command, folder).isRefused("sudo -u");
    }
  }

  /** Without its key, the doctor dials nobody. */
  @Test
  void theDoctorFindsWhatWouldStopAnInputPeer() throws IOException {
    FederationFolder setup = FederationFolder.in(folder);
    Files.delete(setup.home("a").resolve("a.key"));
    append(setup.home("a"), "[data.flow]\ndirectory = 'flows'");
    assertThat(sepia("doctor -c", setup.home("a")).out())
        .containsPattern("problem +feed .*no job is over the data source flow;");
    Files.delete(setup.file());
    assertThat(sepia("doctor -c", setup.home("a")).out()).containsOnlyOnce("whoever keeps");
  }

  @Test
  void theDoctorLooksWhereTheFeedsPoint() throws IOException {
    FederationFolder setup = FederationFolder.in(folder);
    Path home = setup.home("a");
    Instant now = Instant.ofEpochSecond(1_001);
    assertThat(FeedChecks.examine(setup.peer("a"), now))
        .hasSize(2)
        .allMatch(found -> found.sentence().contains("names no feed"));

    append(home, "[data.counts]\nfiles = '%s.csv'\n[data.flows]\ndirectory = 'flows'");
    assertThat(FeedChecks.examine(setup.peer("a"), now))
        .allMatch(found -> found.level() == Finding.Level.WARNING)
        .anyMatch(found -> found.sentence().contains("998.csv"))
        .anyMatch(found -> found.sentence().contains("cannot read " + home.resolve("flows")));
    sepia("submit --dry-run --data flows -c", home).isRefused("only the daemon reads");

    Files.createFile(home.resolve("996.csv"));
    Files.createDirectory(home.resolve("flows"));
    assertThat(FeedChecks.examine(setup.peer("a"), now))
        .extracting(Finding::level)
        .containsExactly(Finding.Level.OK, Finding.Level.OK);
  }

  private static void append(Path home, String lines) throws IOException {
    Files.writeString(home.resolve("peer.toml"), lines + "\n", StandardOpenOption.APPEND);
  }
}
