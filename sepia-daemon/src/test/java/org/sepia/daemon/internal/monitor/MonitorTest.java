package org.sepia.daemon.internal.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MonitorTest {
  private final List<String> problems = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Page> report = new CompletableFuture<>();
  private final Monitor monitor;
  private final int port;

  MonitorTest() throws IOException {
    ServerSocketChannel socket =
        ServerSocketChannel.open()
            .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
    port = socket.socket().getLocalPort();
    PrometheusRegistry metrics = new PrometheusRegistry();
    ProcessMetrics.gauge(metrics, "problems", "How many.", problems::size);
    monitor =
        new Monitor(
            socket,
            metrics,
            () -> problems,
            path -> Optional.ofNullable(Map.of("/report", report).get(path)));
  }

  @AfterEach
  void close() {
    monitor.close();
  }

  private Socket connect() throws IOException {
    return new Socket(InetAddress.getLoopbackAddress(), port);
  }

  private String ask(String request, String host) throws IOException {
    try (Socket socket = connect()) {
      socket
          .getOutputStream()
          .write((request + " HTTP/1.1\r\nHost: " + host + "\r\n\r\n").getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private String get(String path) throws IOException {
    return ask("GET " + path, "localhost");
  }

  @Test
  void healthAndMetricsShowTheProblemsOfTheMoment() throws IOException {
    assertThat(get("/health")).startsWith("HTTP/1.1 200").endsWith("\r\n\r\nok\n");
    problems.addAll(List.of("One.", "<b>Two.</b>"));

    assertThat(get("/health?verbose"))
        .startsWith("HTTP/1.1 503")
        .contains("content-type: text/plain", "nosniff")
        .endsWith("One.\n<b>Two.</b>\n");
    assertThat(get("/metrics")).contains("\nproblems 2.0\n");
  }

  @Test
  void onlyPlainGetsUnderALocalNameAreServed() throws IOException {
    assertThat(get("/")).startsWith("HTTP/1.1 404");
    assertThat(get("/other")).startsWith("HTTP/1.1 404");
    assertThat(get("/" + "x".repeat(2100))).contains(" 400 Bad Request");
    assertThat(ask("POST /metrics", "[::1]:80")).startsWith("HTTP/1.1 405");
    assertThat(ask("GET /metrics", "127.0.0.1.example")).startsWith("HTTP/1.1 403");
  }

  @Test
  void aRolesPageIsNeitherCachedNorFramed() throws IOException {
    report.complete(new Page(200, "text/html", "Zürich"));

    assertThat(get("/report"))
        .contains("content-length: 7", "no-store", "frame-ancestors 'none'")
        .endsWith("Zürich");
  }

  @Test
  void aPageThatFailsKeepsItsReasonForTheLog() throws IOException {
    report.completeExceptionally(new IllegalStateException("a private value"));

    assertThat(get("/report")).startsWith("HTTP/1.1 500").doesNotContain("a private value");
  }

  @Test
  void idleConnectionsKeepNoScrapeOut() throws IOException {
    List<Socket> idle = new ArrayList<>();
    try {
      while (idle.size() < Monitor.MAX_CONNECTIONS) {
        idle.add(connect());
      }
      assertThat(get("/health")).startsWith("HTTP/1.1 200");
      assertThat(idle.get(0).getInputStream().read()).isEqualTo(-1);
    } finally {
      for (Socket socket : idle) {
        socket.close();
      }
    }
  }

  /** Only the decision is made here; nothing connects to these addresses. */
  @ParameterizedTest
  @CsvSource({
    "192.0.2.1, 192.0.2.9, peer.example, /metrics, true",
    "192.0.2.1, 192.0.2.9, localhost, /report, false",
    "0.0.0.0, 127.0.0.1, LOCALHOST:9464, /report, true",
    "0.0.0.0, 127.0.0.1, peer.example, /report, false",
    "127.0.0.1, 127.0.0.1, peer.example, /health, false"
  })
  void privatePagesAreForThisHostAloneWhereverItListens(
      String listening, String from, String host, String path, boolean served) {
    Optional<String> refusal =
        new Requester(InetAddresses.forString(from), host)
            .refusal(InetAddresses.forString(listening), path);

    assertThat(refusal.isEmpty()).isEqualTo(served);
  }
}
