package org.sepia.results.internal.outputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.results.internal.outputs.ResultActionsFixture.hour;
import static org.sepia.results.internal.store.SampleConclusions.events;

import com.google.common.collect.Iterables;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.federation.internal.member.Identity;
import org.sepia.results.internal.store.Json;

/** The outputs that connect, against servers of the test's own on loopback. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TlsOutputsTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final List<String> received = new CopyOnWriteArrayList<>();
  private final Path folder;

  TlsOutputsTest(@TempDir Path folder) {
    this.folder = folder;
  }

  /** A server's, whose certificate is in this name and in the file ca.pem. */
  private SSLContext context(String name) throws Exception {
    Identity identity = Identity.generate(name);
    Files.writeString(
        folder.resolve("ca.pem"),
        "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
            .formatted(
                Base64.getMimeEncoder().encodeToString(identity.certificate().getEncoded())));
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    store.setKeyEntry(
        "server", identity.key(), new char[0], new Certificate[] {identity.certificate()});
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, new char[0]);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    return context;
  }

  private ResultActionsFixture announce(String type, String url, boolean trusting)
      throws IOException {
    ResultActionsFixture peer =
        new ResultActionsFixture(
            folder,
            "[outputs.out]\ntype = '%s'\nurl = '%s'\ncarry = 'sightings'\n%s"
                .formatted(type, url, trusting ? "ca-file = 'ca.pem'" : ""));
    peer.conclude(events(hour(0), 3, "192.0.2.1", "bell\u0007"));
    peer.await(() -> !peer.problems().isEmpty() || peer.journal.announcements().size("out") == 0);
    return peer;
  }

  private void assertRefused(ResultActionsFixture peer) {
    assertThat(received).isEmpty();
    assertThat(peer.problems()).singleElement().asString().contains("TLS failed");
    assertThat(peer.journal.announcements().size("out")).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"localhost, true, true", "localhost, false, false", "other, true, false"})
  void aWebhookPostsOnlyToATrustedServerOfThatName(String name, boolean trusting, boolean taken)
      throws Exception {
    HttpsServer server = HttpsServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(context(name)));
    server.createContext(
        "/",
        exchange -> {
          received.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
          exchange.sendResponseHeaders(204, -1);
          exchange.close();
        });
    server.start();
    try {
      ResultActionsFixture peer =
          announce("webhook", "https://localhost:" + server.getAddress().getPort(), trusting);
      if (taken) {
        assertThat(
                Json.parse(Iterables.getOnlyElement(received))
                    .path("announcements")
                    .findValuesAsText("key"))
            .containsExactly("192.0.2.1", "bell\u0007");
      } else {
        assertRefused(peer);
      }
    } finally {
      server.stop(0);
    }
  }

  @ParameterizedTest
  @CsvSource({"localhost, true, true", "localhost, false, false", "other, true, false"})
  void syslogGoesOnlyToATrustedServerOfThatName(String name, boolean trusting, boolean taken)
      throws Exception {
    try (ServerSocket server =
        context(name).getServerSocketFactory().createServerSocket(0, 1, LOOPBACK)) {
      Thread reader =
          new Thread(
              () -> {
                try (Socket socket = server.accept()) {
                  received.add(new String(socket.getInputStream().readAllBytes(), UTF_8));
                } catch (IOException refused) {
                  // Then nothing is received.
                }
              });
      reader.start();
      ResultActionsFixture peer =
          announce("syslog", "tls://localhost:" + server.getLocalPort(), trusting);
      reader.join();
      if (taken) {
        assertThat(Iterables.getOnlyElement(received))
            .matches("(\\d+ <133>1 2026-01-01T01:00:00Z a sepia - - - CEF:0\\|SEPIA\\|.*){2}")
            .endsWith("cs4=bell\ufffd");
      } else {
        assertRefused(peer);
      }
    }
  }

  @Test
  void syslogOverUdpHasOneAnnouncementInEachDatagram() throws IOException {
    try (DatagramSocket server = new DatagramSocket(0, LOOPBACK)) {
      announce("syslog", "udp://localhost:" + server.getLocalPort(), false);
      DatagramPacket packet = new DatagramPacket(new byte[2000], 2000);
      server.receive(packet);
      assertThat(new String(packet.getData(), 0, packet.getLength(), UTF_8))
          .startsWith("<133>1 ")
          .endsWith("cs4=192.0.2.1");
    }
  }
}
