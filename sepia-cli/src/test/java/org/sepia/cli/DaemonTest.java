package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.cli.DaemonSites.await;
import static org.sepia.cli.Invocation.sepia;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.cli.DaemonSites.Puppet;
import org.sepia.daemon.internal.Daemon;
import org.sepia.daemon.internal.status.StateLock;
import org.sepia.federation.internal.config.Keys;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.member.Identity;
import org.sepia.net.internal.link.SessionListener;

/** A daemon as its operator sees it: through the monitor, status and doctor. */
class DaemonTest {
  private DaemonSites sites;

  @BeforeEach
  void makeFolders(@TempDir Path root) throws Exception {
    sites = new DaemonSites(root);
  }

  @AfterEach
  void stop() throws Exception {
    sites.close();
  }

  private Invocation ask(String command, String name) {
    return sepia(command + " --config", sites.folder(name));
  }

  private void awaitHealth(String name, String words) throws InterruptedException {
    await(() -> sites.get(name, "/health").contains(words));
  }

  @Test
  void aPeerIsHealthyWhenEnoughPrivacyPeersAreLinkedAndItsNodeIsContent() throws Exception {
    Puppet p = sites.start("p");
    assertThat(sites.get("p", "/health"))
        .startsWith("HTTP/1.1 503")
        .contains("Only 1 of the 3", "with q, r;");
    sites.start("q");
    sites.start("r");
    awaitHealth("p", "200 OK");
    assertThat(sites.get("p", "/metrics"))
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
  void theMonitorServesOnlyPlainGetsUnderALocalName() throws Exception {
    sites.start("p");
    assertThat(sites.get("p", "/")).startsWith("HTTP/1.1 404");
    assertThat(sites.get("p", "/other")).startsWith("HTTP/1.1 404");
    assertThat(sites.get("p", "/" + "x".repeat(2100))).contains(" 400 Bad Request");
    assertThat(sites.http("p", "POST /metrics HTTP/1.1\r\nHost: [::1]:80"))
        .startsWith("HTTP/1.1 405");
    assertThat(sites.http("p", "GET /metrics HTTP/1.1\r\nHost: 127.0.0.1.example"))
        .startsWith("HTTP/1.1 403");
  }

  @Test
  void aStateFolderHasOneDaemonAtATime() throws Exception {
    Puppet first = sites.start("p");
    assertThatThrownBy(() -> sites.start("p"))
        .hasMessageContaining("another sepia process is using this state folder");
    first.daemon.close();
    assertThat(first.daemon.await()).isZero();
    assertThat(first.closed).isTrue();
    Puppet second = sites.start("p");
    await(() -> second.ticks.get() > 0);
  }

  @Test
  void aTakenPortIsNamedWithItsLineAndLeavesTheFolderFree() throws Exception {
    PeerFile peer = PeerFile.read(sites.folder("p"));
    assertThatThrownBy(
            () ->
                Daemon.start(peer, Clock.systemUTC(), SessionListener.NONE, around -> new Puppet()))
        .hasMessageContainingAll("peer.toml, line 5", "cannot listen on 127.0.0.1:");
    assertThat(StateLock.isHeld(peer.state())).isFalse();
  }

  @Test
  void anExceptionIsAProblemAndAnErrorIsTheEnd() throws Exception {
    Puppet p = sites.start("p");
    p.around
        .loop()
        .execute(
            () -> {
              throw new IllegalStateException("a slip");
            });
    awaitHealth("p", "a slip");
    int ticks = p.ticks.get();
    await(() -> p.ticks.get() > ticks);
    p.around
        .workers()
        .execute(
            () -> {
              throw new StackOverflowError();
            });
    assertThat(p.daemon.await()).isOne();
    assertThat(p.closed).isTrue();
  }

  @Test
  void aBadFederationFileIsAProblemUntilAGoodOneIsInstalled() throws Exception {
    Puppet p = sites.start("p");
    sites.install("p", "edition =", "editoin =");
    awaitHealth("p", "federation.toml, line 3");
    sites.install("p", "edition = 1\neffective = 2020", "edition = 2\neffective = 2220");
    await(() -> !sites.get("p", "/health").contains("federation.toml"));
    assertThat(p.around.editions().get().latest().number()).isEqualTo(2);
  }

  @Test
  void aStatusThatCannotBeWrittenIsAProblemThatPasses() throws Exception {
    Path blocker = Files.createDirectories(sites.folder("p").resolve("state/status.json"));
    sites.start("p");
    assertThat(sites.get("p", "/health")).contains("status.json cannot be used");
    Files.delete(blocker);
    await(() -> ask("status", "p").out().contains("is running"));
  }

  @Test
  void statusShowsARunningPeerAndFailsForAStoppedOne() throws Exception {
    assertThat(ask("status", "a"))
        .isEqualTo(new Invocation(1, "a is not running; start it with 'sepia input-peer'.\n", ""));
    sites.start("p");
    Puppet a = sites.start("a");
    await(
        () -> ask("status", "a").text().matches("(?s).*\np +privacy-peer +up.*Nothing listens.*"));
    assertThat(ask("status", "a").text()).containsPattern("\nname +latest\nmy_job +a result\n");
    JsonNode status = ask("status --json", "a").json();
    assertThat(status.get("healthy").asBoolean(true)).isFalse();
    assertThat(status.at("/editions/0/state").asText()).isEqualTo("in effect");
    assertThat(status.at("/node/open_windows").asInt()).isEqualTo(2);
    a.daemon.close();
    Invocation stopped = ask("status --json", "a");
    assertThat(stopped.status()).isOne();
    assertThat(stopped.out()).startsWith("{\"running\":false");
    Files.writeString(sites.folder("a").resolve("state/status.json"), "{\"version\": 1}");
    ask("status", "a").isRefused("status.json", "damaged");
  }

  @Test
  void doctorPassesASoundPeerWithoutTouchingItsLinks() throws Exception {
    for (String name : List.of("p", "q", "r", "a")) {
      sites.start(name);
    }
    await(
        () ->
            ask("status", "p").text().contains("It is healthy")
                && !ask("status", "p").text().contains(" down "));
    JsonNode report = ask("doctor --json", "p").json();
    assertThat(report.findValuesAsText("level")).containsOnly("ok");
    assertThat(report.findValuesAsText("check")).filteredOn("link"::equals).hasSize(4);
    assertThat(sites.get("p", "/metrics")).contains("sepia_link_openings_total{member=\"q\"} 1.0");
  }

  @Test
  void doctorNamesEachTroubleWithItsRemedy() throws Exception {
    sites.start("p", Clock.offset(Clock.systemUTC(), Duration.ofHours(1)));
    sites.install("q", "min-inputs = 3", "min-inputs = 2");
    sites.start("q");
    Files.setPosixFilePermissions(
        Files.createDirectory(sites.folder("a").resolve("state")),
        PosixFilePermissions.fromString("rwxr-xr-x"));
    Invocation doctor = ask("doctor", "a");
    assertThat(doctor.status()).isOne();
    assertThat(doctor.out())
        .containsPattern("problem +clock +The clock of p is \\S+ s ahead")
        .containsPattern(
            "problem +edition +Edition 1 at q differs .* jobs.total.min-inputs \\(here 3, there 2\\)")
        .containsPattern("problem +link +Nothing listens at .*; start r")
        .containsPattern("problem +files .*chmod go-rwx")
        .containsPattern("warning +job .*'sepia approve total'")
        .containsPattern("warning +daemon +It is not running")
        .endsWith("a: 4 problems, 2 warnings.\n");
  }

  @Test
  void doctorFindsAKeyThatTheFederationDoesNotList() throws Exception {
    sites.start("p");
    Files.delete(sites.folder("a").resolve("a.key"));
    Keys.save(sites.folder("a").resolve("a.key"), Identity.generate("a"));
    assertThat(ask("doctor", "a").out())
        .contains("whose key is not among those in", "p does not accept this peer's certificate");
  }
}
