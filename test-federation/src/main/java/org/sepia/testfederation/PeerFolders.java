package org.sepia.testfederation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import org.sepia.federation.internal.config.Keys;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.member.Identity;

/** The folders of privacy peers p, q and r and input peer a, on ports held until they are used. */
public final class PeerFolders {
  private final Path root;
  private final ListMultimap<String, Socket> ports = ArrayListMultimap.create();
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private final String federation;

  public PeerFolders(Path root) throws Exception {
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
              .formatted(name, role, hold(name));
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

  private int hold(String name) throws IOException {
    Socket socket = new Socket();
    opened.push(socket);
    socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    ports.put(name, socket);
    return socket.getLocalPort();
  }

  /** A port that is held until {@link #close}, and on which nothing listens. */
  public int sparePort() throws IOException {
    return hold("spare");
  }

  public Path folder(String name) {
    return root.resolve(name);
  }

  /** Gives a peer the federation file with one change. */
  public void install(String name, String old, String changed) throws IOException {
    Files.writeString(folder(name).resolve("federation.toml"), federation.replace(old, changed));
  }

  public PeerFile peer(String name) {
    return PeerFile.read(folder(name));
  }

  /** Frees a peer's ports, for its daemon to take. */
  public void release(String name) throws IOException {
    for (Socket port : ports.get(name)) {
      port.close();
    }
  }

  /** Has {@link #close} stop a daemon. */
  public void closeLater(AutoCloseable daemon) {
    opened.push(daemon);
  }

  public String get(String name, String path) {
    return http(name, "GET " + path + " HTTP/1.1\r\nHost: localhost");
  }

  /** The monitor's whole answer to a request's head. */
  public String http(String name, String head) {
    try (Socket socket =
        new Socket(
            InetAddress.getLoopbackAddress(), requireNonNull(peer(name).monitor()).getPort())) {
      socket.getOutputStream().write((head + "\r\n\r\n").getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void close() throws Exception {
    for (AutoCloseable part : opened) {
      part.close();
    }
  }
}
