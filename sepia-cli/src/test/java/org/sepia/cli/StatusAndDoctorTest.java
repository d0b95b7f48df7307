package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.sepia;
import static org.sepia.testsupport.Waiting.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.daemon.internal.Daemon;
import org.sepia.daemon.internal.Node;
import org.sepia.net.internal.link.SessionListener;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.testfederation.PeerFolders;

/** What the two commands print. The checks behind them are tested in {@code sepia-daemon}. */
class StatusAndDoctorTest {
  private final PeerFolders folders;

  record IdleNode(Map<String, Object> status, List<String> problems) implements Node {
    @Override
    public void tick() {}

    @Override
    public void linked(String member) {}

    @Override
    public void unlinked(String member, String sentence) {}

    @Override
    public void received(String member, PeerMessage message) {}

    @Override
    public void close() {}
  }

  StatusAndDoctorTest(@TempDir Path root) throws Exception {
    folders = new PeerFolders(root);
  }

  @AfterEach
  void stop() throws Exception {
    folders.close();
  }

  @CanIgnoreReturnValue
  private Daemon start(String name) throws IOException {
    folders.release(name);
    Node node =
        new IdleNode(Map.of("open_windows", 2, "latest", Map.of("my_job", "a result")), List.of());
    Daemon daemon =
        Daemon.start(
            folders.peer(name), Clock.systemUTC(), SessionListener.NONE, environment -> node);
    folders.closeLater(daemon);
    return daemon;
  }

  private Invocation ask(String command, String name) {
    return sepia(command + " --config", folders.folder(name));
  }

  @Test
  void statusShowsARunningPeerAndFailsForAStoppedOne() throws Exception {
    assertThat(ask("status", "a"))
        .isEqualTo(new Invocation(1, "a is not running; start it with 'sepia input-peer'.\n", ""));
    start("p");
    Daemon a = start("a");
    await(
        () -> ask("status", "a").text().matches("(?s).*\np +privacy-peer +up.*Nothing listens.*"));
    assertThat(ask("status", "a").text()).containsPattern("\nname +latest\nmy_job +a result\n");
    JsonNode status = ask("status --json", "a").json();
    assertThat(status.get("healthy").asBoolean(true)).isFalse();
    assertThat(status.at("/editions/0/state").asText()).isEqualTo("in effect");
    assertThat(status.at("/node/open_windows").asInt()).isEqualTo(2);
    a.close();
    Invocation stopped = ask("status --json", "a");
    assertThat(stopped.status()).isOne();
    assertThat(stopped.out()).startsWith("{\"running\":false");
    Files.writeString(folders.folder("a").resolve("state/status.json"), "{\"version\": 1}");
    ask("status", "a").isRefused("status.json", "damaged");
  }

  @Test
  void doctorCountsItsFindingsAndFailsUntilNoneIsAProblem() throws Exception {
    start("p");
    start("q");
    Invocation doctor = ask("doctor", "a");
    assertThat(doctor.status()).isOne();
    assertThat(doctor.out())
        .containsPattern("problem +link +Nothing listens at .*; start r")
        .endsWith("a: 1 problem, 2 warnings.\n");

    start("r");
    assertThat(ask("doctor --json", "a").json().findValuesAsText("level"))
        .containsOnly("ok", "warning");
    await(() -> ask("status", "p").text().contains("It is healthy"));
  }
}
