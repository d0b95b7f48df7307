package org.sepia.daemon.internal.doctor;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.testsupport.Waiting.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.daemon.internal.StubNode;
import org.sepia.daemon.internal.status.Status;
import org.sepia.daemon.internal.status.StatusFile;
import org.sepia.federation.internal.config.Keys;
import org.sepia.federation.internal.member.Identity;
import org.sepia.testfederation.PeerFolders;

class DoctorTest {
  private final PeerFolders folders;

  DoctorTest(@TempDir Path root) throws Exception {
    folders = new PeerFolders(root);
  }

  @AfterEach
  void stop() throws Exception {
    folders.close();
  }

  private List<Finding> examine(String name) {
    return Doctor.examine(folders.peer(name), Clock.systemUTC());
  }

  private String findings(String name) {
    return examine(name).stream()
        .map(found -> found.level() + " " + found.check() + " " + found.sentence())
        .collect(joining("\n"));
  }

  @Test
  void aSoundPeerPassesWithItsLinksUntouched() throws Exception {
    for (String name : List.of("p", "q", "r", "a")) {
      StubNode.start(folders, name);
    }
    await(
        () -> {
          Status status = StatusFile.read(folders.peer("p").state()).orElseThrow();
          return status.problems().isEmpty()
              && status.links().stream().allMatch(Status.Link::linked);
        });

    assertThat(examine("p"))
        .allMatch(found -> found.level() == Finding.Level.OK)
        .filteredOn(found -> found.check().equals("link"))
        .hasSize(4);
    assertThat(folders.get("p", "/metrics"))
        .contains("sepia_link_openings_total{member=\"q\"} 1.0");
  }

  @Test
  void eachTroubleIsNamedWithItsRemedy() throws Exception {
    StubNode.start(folders, "p", Clock.offset(Clock.systemUTC(), Duration.ofHours(1)));
    folders.install("q", "min-inputs = 3", "min-inputs = 2");
    StubNode.start(folders, "q");

    assertThat(findings("a"))
        .containsPattern("problem clock The clock of p is \\S+ s ahead")
        .containsPattern(
            "problem edition Edition 1 at q differs .* jobs.total.min-inputs \\(here 3, there 2\\)")
        .containsPattern("problem link Nothing listens at .*; start r")
        .containsPattern("warning job .*'sepia approve total'")
        .contains("warning daemon It is not running");
    assertThat(folders.peer("a").state()).doesNotExist();
  }

  @Test
  void aKeyThatTheFederationDoesNotListIsFound() throws Exception {
    StubNode.start(folders, "p");
    Files.delete(folders.folder("a").resolve("a.key"));
    Keys.save(folders.folder("a").resolve("a.key"), Identity.generate("a"));

    assertThat(findings("a"))
        .contains("whose key is not among those in", "p does not accept this peer's certificate");
  }

  @Test
  void anUnreadableFederationFileLeavesTheOtherChecks() throws IOException {
    folders.install("a", "edition =", "editoin =");

    assertThat(findings("a"))
        .containsPattern("problem edition .*federation.toml, line 3")
        .contains("ok files");
  }

  @ParameterizedTest
  @CsvSource({
    "state, rwxr-xr-x, problem files .*every user.*chmod go-rwx",
    "state, rwxr-x---, warning files .*its group",
    "federation.toml, rw-rw-rw-, problem files Any user can change"
  })
  void filesThatOthersCanGetAtAreFound(String file, String mode, String finding)
      throws IOException {
    Files.createDirectory(folders.peer("a").state());
    Files.setPosixFilePermissions(
        folders.folder("a").resolve(file), PosixFilePermissions.fromString(mode));

    assertThat(findings("a")).containsPattern(finding);
  }
}
