package org.sepia.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.google.common.base.Splitter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.cli.internal.output.Terminal;
import org.sepia.daemon.internal.Daemon;
import org.sepia.examples.MailServer;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.inputpeer.InputPeer;
import org.sepia.privacypeer.internal.daemon.PrivacyNode;
import org.sepia.privacypeer.internal.mesh.Mesh;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

/** Embedded input peers in a real federation. It is in this package to set that up by command. */
class MailServerTest {
  private final List<Daemon> daemons = new ArrayList<>();
  private final Path folder;
  private final Instant window =
      Instant.now().truncatedTo(ChronoUnit.DAYS).minus(Duration.ofDays(1));

  MailServerTest(@TempDir Path folder) throws IOException {
    this.folder = folder;
    Path federation = folder.resolve("federation.toml");
    List<Object> init = new ArrayList<>(List.of(federation));
    for (String name : List.of("p1", "p2", "p3", "a", "b", "c")) {
      String role =
          name.startsWith("p")
              ? "--address 127.0.0.1:" + freePort()
              : "--set never-share=10.0.0.0/8";
      sepia(
          "keygen %s --organisation %1$s --monitor off %s --dir".formatted(name, role),
          folder.resolve(name),
          "--federation",
          federation);
      init.add(folder.resolve(name).resolve(name + ".card"));
    }
    sepia("federation init mail --window 1d --deadline 3d --keep-shares 4d -f", init.toArray());
    sepia("federation add --job mail protocol=sum labels=delivered,spam -f", federation);
    sepia("federation add --job senders protocol=union key-kinds=ipv4 max-events=2 -f", federation);
    sepia("federation add --job ports protocol=sum feature=dst-port -f", federation);
    sepia("federation add --job unapproved protocol=sum length=1 -f", federation);
    Files.writeString(
        federation,
        Files.readString(federation).replaceFirst("(?m)^effective = .*", "effective = " + window));
    for (String name : List.of("a", "b", "c")) {
      sepia("approve mail senders ports --config", folder.resolve(name));
    }
    for (String name : List.of("p1", "p2", "p3")) {
      // A privacy peer sits out the windows that ended before it first ran.
      start(name, Clock.offset(Clock.systemUTC(), Duration.between(Instant.now(), window))).close();
      daemons.add(start(name, Clock.systemUTC()));
    }
  }

  private Daemon start(String name, Clock clock) {
    Mesh mesh = new Mesh(name);
    PeerFile peer = PeerFile.read(folder.resolve(name));
    return Daemon.start(
        peer, clock, mesh, world -> PrivacyNode.open(world, peer.state(), mesh, false));
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private static void sepia(String words, Object... more) {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    String[] arguments =
        Stream.concat(Splitter.on(' ').splitToStream(words), Stream.of(more).map(Object::toString))
            .toArray(String[]::new);
    assertThat(Sepia.execute(new Terminal(output, output, false), arguments))
        .as(() -> output.toString(UTF_8))
        .isZero();
  }

  private InputPeer peer(String name) {
    return InputPeer.of(folder.resolve(name));
  }

  @AfterEach
  void stop() {
    daemons.forEach(Daemon::close);
  }

  @Test
  void anEmbeddedPeerReceivesTheJointTotalsAndCountsOnce() {
    peer("a").submit("mail", window, Input.vector(400, 350));
    peer("a").submit("mail", window, Input.vector(1, 1));
    peer("b").submit("mail", window, Input.vector(70, 5));

    assertThat(MailServer.report(folder.resolve("c"), window, 900, 100))
        .containsIgnoringWhitespaces("\"values\": [1370, 455]")
        .isEqualTo(peer("a").awaitResult("mail", window));
  }

  @Test
  void itKeepsToTheNeverShareListAndTheApprovals() {
    Input events = Input.events(Map.of(Key.parse("10.0.0.1"), 1L, Key.parse("192.0.2.1"), 1L));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> peer("a").awaitResult("senders", window))
        .withMessageContaining("was not submitted");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> peer("a").submit("unapproved", window, Input.vector(1)))
        .withMessageContaining("approve");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> peer("a").submit("flows", window, Input.vector(new long[65_536])))
        .withMessageContaining("summarises traffic");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> peer("a").submit("mail", window, events))
        .withMessageContaining("does not fit");
    List.of("a", "b", "c").forEach(name -> peer(name).submit("senders", window, events));

    assertThat(peer("a").awaitResult("senders", window))
        .contains("192.0.2.1")
        .doesNotContain("10.0.0.1");
  }
}
