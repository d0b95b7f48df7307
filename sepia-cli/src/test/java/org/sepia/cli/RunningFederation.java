package org.sepia.cli;

import static org.sepia.cli.Invocation.sepia;

import com.google.common.collect.Iterables;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.sepia.daemon.internal.Daemon;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.daemon.internal.store.PrivateFiles;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.inputpeer.internal.daemon.InputNodes;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.inputpeer.internal.daemon.journal.AuditAccounts;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.net.internal.link.SessionListener;
import org.sepia.privacypeer.internal.daemon.PrivacyNode;
import org.sepia.privacypeer.internal.mesh.Mesh;
import org.sepia.results.internal.report.LiveReport;

/**
 * A federation on loopback in which something of everything happens, so that all its figures show.
 * The daemons of p1 to p3 and of a run; b and c are left to submit yesterday's window.
 */
final class RunningFederation implements AutoCloseable {
  static final List<String> PRIVACY_PEERS = List.of("p1", "p2", "p3");
  private static final List<String> INPUT_PEERS = List.of("a", "b", "c");

  final Instant window = Instant.now().truncatedTo(ChronoUnit.DAYS).minus(Duration.ofDays(1));
  final Map<String, PrometheusRegistry> registries = new ConcurrentHashMap<>();
  private final Path folder;
  private final Map<String, List<Socket>> ports = new HashMap<>();
  private final Deque<Daemon> daemons = new ArrayDeque<>();

  RunningFederation(Path folder) throws IOException {
    this.folder = folder;
    Path federation = folder.resolve("federation.toml");
    List<Path> cards = new ArrayList<>();
    for (String name : Iterables.concat(PRIVACY_PEERS, INPUT_PEERS)) {
      String monitor = name.equals("a") || name.equals("p1") ? hold(name) : "off";
      String role =
          INPUT_PEERS.contains(name)
              ? " --set budget=10000 --set distrusted=gone"
              : " --address " + hold(name);
      sepia(
              "keygen %s --organisation %s --monitor %s%s --dir"
                  .formatted(name, name, monitor, role),
              folder.resolve(name),
              "--federation",
              federation)
          .text();
      cards.add(folder.resolve(name).resolve(name + ".card"));
    }
    sepia("federation init test --window 1d --deadline 3d --keep-shares 4d -f", federation, cards)
        .text();
    Files.writeString(
        federation,
        Files.readString(federation).replaceFirst("(?m)^effective = .*", "effective = " + window)
            + """

            [jobs]
            total = {protocol = "sum", labels = ["x", "y"], max-value = 9}
            crowded = {protocol = "sum", length = 2, max-value = 9, data = "total", min-inputs = 4}
            noisy = {protocol = "sum", length = 2, max-value = 9, data = "total", epsilon = 1000, tlp = "clear"}
            ports = {protocol = "top-k", feature = "dst-port", max-events = 2}
            seen = {protocol = "ask", key-kinds = ["ipv4"], max-events = 2, over = "2d", min-inputs = 2, without = ["c"], reporters = true}
            old = {protocol = "sum", length = 2, replay-from = 2020-01-01T00:00:00Z, replay-until = 2020-01-02T00:00:00Z, replay-at = 2999-01-01T00:00:00Z}
            """);
    INPUT_PEERS.forEach(name -> as(name, "approve total noisy crowded ports seen old").text());
    Files.writeString(folder.resolve("a/" + window.getEpochSecond()), "1\n2\n");
    Files.writeString(
        folder.resolve("a/late.log"),
        "01/31/2020-12:05:00.000000  [**] [1:1:1] Generated [**] [Priority: 1] {TCP} 192.0.2.1:1 -> 192.0.2.2:2\n");
    Files.writeString(
        folder.resolve("a/peer.toml"),
        """

        [data]
        total = {files = "%s"}
        flows = {follow = "late.log"}
        [outputs]
        gauges = {type = "metrics"}
        lines = {type = "json-lines", path = "results.jsonl"}
        """,
        StandardOpenOption.APPEND);
  }

  private String hold(String name) throws IOException {
    Socket socket = new Socket();
    ports.computeIfAbsent(name, unused -> new ArrayList<>()).add(socket);
    socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    return "127.0.0.1:" + socket.getLocalPort();
  }

  private void release(String name) throws IOException {
    for (Socket socket : ports.get(name)) {
      socket.close();
    }
  }

  void start() throws IOException {
    for (String name : PRIVACY_PEERS) {
      PeerFile peer = peer(name);
      Mesh mesh = new Mesh(name);
      setUpYesterday(peer, mesh);
      release(name);
      daemons.push(
          Daemon.start(
              peer,
              Clock.systemUTC(),
              mesh,
              environment -> PrivacyNode.open(noted(environment), peer.state(), mesh, false)));
    }
    PeerFile peer = peer("a");
    release("a");
    daemons.push(
        Daemon.start(
            peer,
            Clock.systemUTC(),
            SessionListener.NONE,
            environment -> InputNodes.daemon(new PeerSetup(peer), noted(environment)),
            environment ->
                LiveReport.serve(
                    peer, InputJournal.file(peer.state()), AuditAccounts::in, environment)));
  }

  private NodeEnvironment noted(NodeEnvironment environment) {
    registries.put(environment.self(), environment.metrics());
    return environment;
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

  PeerFile peer(String name) {
    return PeerFile.read(folder.resolve(name));
  }

  Invocation as(String name, String words, Object... more) {
    return sepia(words, "--config", folder.resolve(name), List.of(more));
  }

  /** Hands in the file that a's feed reads. */
  Invocation submit(String name, String options) {
    return as(
        name,
        "submit --data total --window " + window + " " + options,
        folder.resolve("a/" + window.getEpochSecond()));
  }

  @Override
  public void close() throws IOException {
    daemons.forEach(Daemon::close);
    for (String name : ports.keySet()) {
      release(name);
    }
  }
}
