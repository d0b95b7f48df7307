package org.sepia.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.sepia.daemon.internal.Daemon;
import org.sepia.daemon.internal.Node;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.federation.internal.config.Keys;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.member.Identity;
import org.sepia.net.internal.letter.Letter;
import org.sepia.net.internal.link.SessionListener;

/** The folders of privacy peers p, q and r and input peer a, on ports held until they are used. */
final class DaemonSites {
  private final Path root;
  private final Map<String, Socket> ports = new HashMap<>();
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private final String federation;

  /** A node that does only what a test tells it to. */
  static final class Puppet implements Node {
    final Set<String> linked = ConcurrentHashMap.newKeySet();
    final List<String> problems = new CopyOnWriteArrayList<>();
    final AtomicInteger ticks = new AtomicInteger();
    volatile boolean closed;
    NodeEnvironment around;
    Daemon daemon;

    @Override
    public void tick() {
      ticks.incrementAndGet();
    }

    @Override
    public Map<String, Object> status() {
      return Map.of("open_windows", 2, "latest", Map.of("my_job", "a result"));
    }

    @Override
    public List<String> problems() {
      return problems;
    }

    @Override
    public void linked(String member) {
      linked.add(member);
    }

    @Override
    public void unlinked(String member, String sentence) {
      linked.remove(member);
    }

    @Override
    public void received(String member, Letter letter) {}

    @Override
    public void close() {
      closed = true;
    }
  }

  DaemonSites(Path root) throws Exception {
    this.root = root;
    StringBuilder text =
        new StringBuilder(
            "format = 1\nname = 'test'\nedition = 1\neffective = 2020-01-01T00:00:00Z\n[jobs.total]\nprotocol = 'sum'\nlength = 4\nmax-value = 9\nmin-inputs = 3\n");
    for (String name : List.of("p", "q", "r", "a")) {
      String role = name.equals("a") ? "input-peer" : "privacy-peer";
      Identity identity = Identity.generate(name);
      Keys.save(Files.createDirectory(folder(name)).resolve(name + ".key"), identity);
      String own =
          "format = 1\nname = '%s'\nrole = '%s'\nmonitor = '127.0.0.1:%d'\n"
              .formatted(name, role, hold(name + " monitor"));
      text.append(
          "[%ss.%s]\norganisation = '%s'\ncertificate = '''\n-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n'''\n"
              .formatted(
                  role,
                  name,
                  name,
                  Base64.getEncoder().encodeToString(identity.certificate().getEncoded())));
      if (!name.equals("a")) {
        String address = "'127.0.0.1:" + hold(name) + "'\n";
        text.append("address = ").append(address);
        own += "listen = " + address;
      }
      Files.writeString(folder(name).resolve(PeerFile.NAME), own);
    }
    federation = text.toString();
    for (String name : List.of("p", "q", "r", "a")) {
      install(name, "", "");
    }
  }

  private int hold(String use) throws IOException {
    Socket socket = new Socket();
    opened.push(socket);
    socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    ports.put(use, socket);
    return socket.getLocalPort();
  }

  Path folder(String name) {
    return root.resolve(name);
  }

  /** Gives a peer the federation file with one change. */
  void install(String name, String old, String changed) throws IOException {
    Files.writeString(folder(name).resolve("federation.toml"), federation.replace(old, changed));
  }

  void release(String name) throws IOException {
    ports.getOrDefault(name, ports.get(name + " monitor")).close();
    ports.get(name + " monitor").close();
  }

  @CanIgnoreReturnValue
  Puppet start(String name) throws IOException {
    return start(name, Clock.systemUTC());
  }

  @CanIgnoreReturnValue
  Puppet start(String name, Clock clock) throws IOException {
    release(name);
    Puppet node = new Puppet();
    node.daemon =
        Daemon.start(
            PeerFile.read(folder(name)),
            clock,
            SessionListener.NONE,
            around -> {
              node.around = around;
              return node;
            });
    opened.push(node.daemon);
    return node;
  }

  String get(String name, String path) {
    return http(name, "GET " + path + " HTTP/1.1\r\nHost: localhost");
  }

  /** The monitor's whole answer to a request's head. */
  String http(String name, String head) {
    try (Socket socket =
        new Socket(
            InetAddress.getLoopbackAddress(), PeerFile.read(folder(name)).monitor().getPort())) {
      socket.getOutputStream().write((head + "\r\n\r\n").getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(20);
    }
  }

  void close() throws Exception {
    for (AutoCloseable part : opened) {
      part.close();
    }
  }
}
