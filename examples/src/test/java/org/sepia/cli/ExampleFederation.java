package org.sepia.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.sepia.cli.internal.output.Terminal;
import org.sepia.daemon.internal.Daemon;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.inputpeer.internal.daemon.InputNodes;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.net.internal.link.SessionListener;
import org.sepia.privacypeer.PrivacyPeer;
import org.sepia.privacypeer.internal.daemon.PrivacyNode;
import org.sepia.privacypeer.internal.mesh.Mesh;

/** Three privacy peers and the members a, b and c, set up by command and run on loopback. */
final class ExampleFederation implements AutoCloseable {
  static final List<String> MEMBERS = List.of("a", "b", "c");
  private static final List<String> PRIVACY_PEERS = List.of("p1", "p2", "p3");

  private final List<Runnable> stops = new ArrayList<>();
  private final Path folder;

  /**
   * Starts the privacy peers. They take the windows from {@code first} on, up to three days ago.
   */
  ExampleFederation(Path folder, String window, Instant first, String... jobs) throws IOException {
    this.folder = folder;
    Path federation = folder.resolve("federation.toml");
    List<Object> init = new ArrayList<>(List.of(federation));
    for (String name : Iterables.concat(PRIVACY_PEERS, MEMBERS)) {
      String role =
          MEMBERS.contains(name)
              ? "--set never-share=10.0.0.0/8"
              : "--address 127.0.0.1:" + freePort();
      String monitor = name.equals("a") ? "127.0.0.1:" + freePort() : "off";
      sepia(
          "keygen %s --organisation %1$s --monitor %s %s --dir".formatted(name, monitor, role),
          folder.resolve(name),
          "--federation",
          federation);
      init.add(folder.resolve(name).resolve(name + ".card"));
    }
    sepia(
        "federation init example --window " + window + " --deadline 3d --keep-shares 4d -f",
        init.toArray());
    for (String job : jobs) {
      sepia("federation add --job " + job + " -f", federation);
    }
    Files.writeString(
        federation,
        Files.readString(federation).replaceFirst("(?m)^effective = .*", "effective = " + first));
    for (String name : PRIVACY_PEERS) {
      // A privacy peer sits out the windows that ended before it first ran.
      startPrivacyPeer(
              name, Clock.offset(Clock.systemUTC(), Duration.between(Instant.now(), first)))
          .close();
      Path peerFile = folder.resolve(name);
      PrivacyPeer peer = PrivacyPeer.start(peerFile);
      stops.add(peer::close);
    }
  }

  private Daemon startPrivacyPeer(String name, Clock clock) {
    Mesh mesh = new Mesh(name);
    PeerFile peer = PeerFile.read(folder.resolve(name));
    return Daemon.start(
        peer, clock, mesh, environment -> PrivacyNode.open(environment, peer.state(), mesh, false));
  }

  void startInputPeer(String name) {
    PeerSetup setup = new PeerSetup(PeerFile.read(folder.resolve(name)));
    stops.add(
        Daemon.start(
                setup.file(),
                Clock.systemUTC(),
                SessionListener.NONE,
                environment -> InputNodes.daemon(setup, environment))
            ::close);
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** Runs a command that must succeed, and returns what it prints. */
  @CanIgnoreReturnValue
  static String sepia(String words, Object... more) {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    String[] arguments =
        Stream.concat(Splitter.on(' ').splitToStream(words), Stream.of(more).map(Object::toString))
            .toArray(String[]::new);
    assertThat(Sepia.execute(new Terminal(output, output, false), arguments))
        .as(() -> output.toString(UTF_8))
        .isZero();
    return output.toString(UTF_8);
  }

  @Override
  public void close() {
    stops.forEach(Runnable::run);
  }
}
