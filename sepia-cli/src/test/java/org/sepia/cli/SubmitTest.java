package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.sepia;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.daemon.internal.Daemon;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.daemon.internal.store.PrivateFiles;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.inputpeer.internal.daemon.InputNodes;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.net.internal.link.SessionListener;
import org.sepia.privacypeer.internal.daemon.PrivacyNode;
import org.sepia.privacypeer.internal.mesh.Mesh;

/** An input peer's commands, over yesterday's window of a federation on loopback. */
class SubmitTest {
  private static final List<String> PRIVACY_PEERS = List.of("p1", "p2", "p3");
  private static final List<String> INPUT_PEERS = List.of("a", "b", "c");

  private final Instant window =
      Instant.now().truncatedTo(ChronoUnit.DAYS).minus(Duration.ofDays(1));
  private final List<Daemon> daemons = new ArrayList<>();
  private final Path folder;

  SubmitTest(@TempDir Path folder) throws IOException {
    this.folder = folder;
    Path federation = folder.resolve("federation.toml");
    List<Path> cards = new ArrayList<>();
    for (String name : Iterables.concat(PRIVACY_PEERS, INPUT_PEERS)) {
      String role =
          INPUT_PEERS.contains(name)
              ? " --set never-share=10.0.0.0/8"
              : " --address %1$s --set listen=%1$s".formatted("127.0.0.1:" + freePort());
      sepia(
              "keygen %s --organisation %s --monitor off%s --dir".formatted(name, name, role),
              folder.resolve(name),
              "--federation",
              federation)
          .text();
      cards.add(folder.resolve(name).resolve(name + ".card"));
    }
    sepia("federation init test --window 1d --deadline 3d --keep-shares 4d -f", federation, cards)
        .text();
    sepia(
            "federation add --job top protocol=top-k key-kinds=ipv4 max-events=4 max-weight=100 -f",
            federation)
        .text();
    Files.writeString(
        federation,
        Files.readString(federation)
            .replaceFirst("(?m)^effective = .*", "effective = \"" + window + "\""));
    INPUT_PEERS.forEach(name -> as(name, "approve top").text());
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** A privacy peer sits out the windows that ended before it first ran. */
  private void setUpYesterday(PeerFile peer, Mesh mesh) {
    NodeEnvironment then =
        new NodeEnvironment(
            peer.name(),
            () -> EditionArchive.view(peer),
            Clock.fixed(window, ZoneOffset.UTC),
            (to, message) -> {},
            Runnable::run,
            Runnable::run,
            new PrometheusRegistry());
    PrivacyNode.open(then, PrivateFiles.folder(peer.state()), mesh, false).close();
  }

  @AfterEach
  void stop() {
    daemons.forEach(Daemon::close);
  }

  private Invocation as(String name, String words, Object... more) {
    return sepia(words, "--config", folder.resolve(name), List.of(more));
  }

  private Invocation submit(String name, String options, String table) throws IOException {
    return as(
        name,
        "submit --window " + window + " " + options,
        Files.writeString(folder.resolve("table.csv"), table));
  }

  private void configure(String name, String lines) throws IOException {
    Files.writeString(folder.resolve(name).resolve("peer.toml"), lines, StandardOpenOption.APPEND);
  }

  @Test
  void aFeedAndSubmissionsWithAndWithoutADaemonGiveOneResult() throws IOException {
    for (String name : PRIVACY_PEERS) {
      Mesh mesh = new Mesh(name);
      setUpYesterday(PeerFile.read(folder.resolve(name)), mesh);
      daemons.add(
          Daemon.start(
              PeerFile.read(folder.resolve(name)),
              Clock.systemUTC(),
              mesh,
              environment ->
                  PrivacyNode.open(
                      environment, PeerFile.read(folder.resolve(name)).state(), mesh, false)));
    }
    configure("a", "\n[data.top]\nfiles = \"%s.csv\"\n");
    Files.writeString(
        folder.resolve("a").resolve(window.getEpochSecond() + ".csv"),
        "192.0.2.1,1\n10.0.0.1,50\n");
    for (String name : List.of("a", "b")) {
      PeerSetup setup = new PeerSetup(PeerFile.read(folder.resolve(name)));
      daemons.add(
          Daemon.start(
              setup.file(),
              Clock.systemUTC(),
              SessionListener.NONE,
              environment -> InputNodes.daemon(setup, environment)));
    }
    assertThat(submit("c", "", "192.0.2.1,20").text())
        .contains("is submitted; receipts: p1, p2, p3");
    assertThat(submit("b", "--wait", "192.0.2.1,300").text())
        .contains("a result over 3 inputs; some input was clipped", "121");

    JsonNode again = submit("c", "--wait --json", "192.0.2.9,9").json();
    assertThat(again.path("repeated").asBoolean()).isTrue();
    assertThat(again.at("/results/0/result"))
        .isEqualTo(Invocation.tree("{'items': [{'key': '192.0.2.1', 'weight': 121}]}"));
    assertThat(
            as("b", "results --job top --json --window " + window).json().at("/results/0/result"))
        .isEqualTo(again.at("/results/0/result"));
    assertThat(as("a", "audit").text()).contains("submitted", "never-share list: 1");
    assertThat(folder.resolve("c/state/shares")).isEmptyDirectory();
    Path page = folder.resolve("report.html");
    as("b", "report", "--out", page).text();
    assertThat(page).content().contains("\"key\":\"192.0.2.1\"", "\"ours\":1", "\"weight\":121");
    as("b", "results --job tops").isRefused("no job", "top");
  }

  @Test
  void withNobodyListeningTheSharesAreKept() throws IOException {
    Invocation lonely = submit("a", "--timeout 1s", "192.0.2.1,1");
    assertThat(lonely.status()).isOne();
    assertThat(lonely.err())
        .contains("no receipt from p1, p2, p3", "kept until")
        .doesNotContain("deadline");
    assertThat(as("a", "audit --json").json().at("/entries/0/action").asText())
        .isEqualTo("submitted");
  }

  @Test
  void aSubmissionPastTheDeadlineIsToldWhenToCome() throws IOException {
    Path federation = folder.resolve("federation.toml");
    FederationFolder.edit(federation, "deadline = \"3d\"", "deadline = \"1s\"");
    while (!Instant.now().isAfter(window.plus(Duration.ofDays(1)).plusSeconds(1))) {
      Thread.onSpinWait(); // only in the first second of a day
    }
    assertThat(submit("a", "--timeout 1s", "192.0.2.1,1").err())
        .contains("after the deadline", "within 1s of a window's end");
  }

  @Test
  void aDryRunShowsWhatWouldBeSharedAndWritesNothing() throws IOException {
    assertThat(submit("a", "--dry-run", "192.0.2.1,300\n10.0.0.1,5").text())
        .contains("clipped", "192.0.2.1     100", "Nothing was sent")
        .doesNotContain("10.0.0.1");
    as("a", "audit").isRefused("no input peer has run");
  }

  @Test
  void aDryRunNeedNotWaitForTheFirstWindow() throws IOException {
    Path federation = folder.resolve("federation.toml");
    String later = window.plus(Duration.ofDays(9)).toString();
    Files.writeString(federation, Files.readString(federation).replace(window.toString(), later));
    Path table = Files.writeString(folder.resolve("table.csv"), "192.0.2.1,3");
    assertThat(as("a", "submit --dry-run", table).text()).contains(later, "192.0.2.1");
    as("a", "submit", table).isRefused("first window starts at " + later);
  }

  @Test
  void mistakesAreRefusedWithTheirCause() throws IOException {
    as("a", "submit --window " + window.plusSeconds(5)).isRefused("starts at " + window);
    as("a", "submit --window 2026-01-31T12:05").isRefused("is no time");
    as("a", "submit --window " + window.plus(Duration.ofDays(9))).isRefused("has not begun");
    submit("a", "--data flows", "").isRefused("--data", "top");
    submit("p1", "", "").isRefused("p1 is no input peer");
    as("b", "approve --withdraw top").text();
    submit("b", "", "192.0.2.1").isRefused("not approved");
    configure("a", "\n[data.top]\nfile = \"x\"\n");
    int line = Files.readAllLines(folder.resolve("a/peer.toml")).size();
    as("a", "input-peer").isRefused("line " + line, "\"file\" is no key");
  }
}
