package org.sepia.daemon.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.testsupport.Waiting.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.daemon.internal.doctor.Doctor;
import org.sepia.daemon.internal.doctor.Finding;
import org.sepia.daemon.internal.status.StateLock;
import org.sepia.daemon.internal.status.StatusFile;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.net.internal.link.SessionListener;
import org.sepia.testfederation.PeerFolders;

/** A daemon with its links, folder and monitor, around a stub of a node. */
class DaemonTest {
  private PeerFolders folders;

  @BeforeEach
  void makeFolders(@TempDir Path root) throws Exception {
    folders = new PeerFolders(root);
  }

  @AfterEach
  void stop() throws Exception {
    folders.close();
  }

  private void awaitHealth(String name, String words) throws InterruptedException {
    await(() -> folders.get(name, "/health").contains(words));
  }

  @Test
  void aPeerIsHealthyWhenEnoughPrivacyPeersAreLinkedAndItsNodeIsContent() throws Exception {
    StubNode p = StubNode.start(folders, "p");
    assertThat(folders.get("p", "/health"))
        .startsWith("HTTP/1.1 503")
        .contains("Only 1 of the 3", "with q, r;");
    StubNode.start(folders, "q");
    StubNode.start(folders, "r");
    awaitHealth("p", "200 OK");
    assertThat(folders.get("p", "/metrics"))
        .contains(
            "sepia_link_up{member=\"q\"} 1.0",
            "sepia_link_up{member=\"a\"} 0.0",
            "sepia_link_openings_total{member=\"r\"} 1.0",
            "sepia_health_problems 0.0",
            "\njvm_heap_after_gc_bytes ",
            "\njvm_threads ");
    p.problems.add("The feed is dead.");
    awaitHealth("p", "The feed is dead.");
  }

  @Test
  void aStateFolderHasOneDaemonAtATime() throws Exception {
    StubNode first = StubNode.start(folders, "p");
    assertThatThrownBy(() -> StubNode.start(folders, "p"))
        .hasMessageContaining("another sepia process is using this state folder");
    first.daemon.close();
    assertThat(first.daemon.await()).isZero();
    assertThat(first.closed).isTrue();
    StubNode second = StubNode.start(folders, "p");
    await(() -> second.ticks.get() > 0);
  }

  @Test
  void aTakenPortIsNamedWithItsLineAndLeavesTheFolderFree() throws Exception {
    PeerFile peer = PeerFile.read(folders.folder("p"));
    assertThatThrownBy(
            () ->
                Daemon.start(
                    peer, Clock.systemUTC(), SessionListener.NONE, environment -> new StubNode()))
        .hasMessageContainingAll("peer.toml, line 5", "cannot listen on 127.0.0.1:");
    assertThat(StateLock.isHeld(peer.state())).isFalse();
  }

  @Test
  void anExceptionIsAProblemAndAnErrorIsTheEnd() throws Exception {
    StubNode p = StubNode.start(folders, "p");
    p.environment
        .loop()
        .execute(
            () -> {
              throw new IllegalStateException("a slip");
            });
    awaitHealth("p", "a slip");
    int ticks = p.ticks.get();
    await(() -> p.ticks.get() > ticks);
    p.environment
        .workers()
        .execute(
            () -> {
              throw new StackOverflowError();
            });
    assertThat(p.daemon.await()).isOne();
    assertThat(p.closed).isTrue();
  }

  @Test
  void aCorruptJournalStopsThePeerKeepsItStoppedAndTakesItsSharesWithIt() throws Exception {
    StubNode p = StubNode.start(folders, "p");
    Path state = folders.peer("p").state();
    Path journal = Files.writeString(state.resolve("privacy-peer.sqlite"), "text ".repeat(100));
    Path shares = Files.createDirectories(state.resolve("shares/99999999999-0-flows"));
    p.environment.loop().execute(() -> Database.open(journal).close());
    assertThat(p.daemon.await()).isOne();
    assertThat(shares).doesNotExist();

    Files.createDirectories(shares);
    assertThatThrownBy(() -> StubNode.start(folders, "p"))
        .hasMessageContaining(journal + " is corrupt");
    assertThat(shares).doesNotExist();
    assertThat(Doctor.examine(folders.peer("p"), Clock.systemUTC()))
        .filteredOn(found -> found.check().equals("journal"))
        .singleElement()
        .matches(found -> found.level() == Finding.Level.PROBLEM)
        .matches(found -> found.sentence().contains("is corrupt"));
  }

  @Test
  void aBadFederationFileIsAProblemUntilAGoodOneIsInstalled() throws Exception {
    StubNode p = StubNode.start(folders, "p");
    folders.install("p", "edition =", "editoin =");
    awaitHealth("p", "federation.toml, line 3");
    folders.install("p", "edition = 1\neffective = 2020", "edition = 2\neffective = 2220");
    await(() -> !folders.get("p", "/health").contains("federation.toml"));
    assertThat(p.environment.editions().get().latest().number()).isEqualTo(2);
  }

  @Test
  void aStatusThatCannotBeWrittenIsAProblemThatPasses() throws Exception {
    Path blocker = Files.createDirectories(folders.folder("p").resolve("state/status.json"));
    StubNode.start(folders, "p");
    assertThat(folders.get("p", "/health")).contains("status.json cannot be used");
    Files.delete(blocker);
    await(() -> !folders.get("p", "/health").contains("status.json"));
    assertThat(StatusFile.read(folders.peer("p").state())).isPresent();
  }
}
