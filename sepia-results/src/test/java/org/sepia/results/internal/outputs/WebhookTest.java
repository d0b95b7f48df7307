package org.sepia.results.internal.outputs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Against a server of its own on loopback. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WebhookTest {
  private static final int HANG_UP = 0;

  private record Request(String path, @Nullable String token, @Nullable String key, String body) {}

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0), 0);
  private final List<Request> requests = new CopyOnWriteArrayList<>();
  private final ResultActionsFixture fixture;
  private volatile int status = 204;
  private volatile String retryAfter = "soon";
  private volatile Map<String, List<String>> headers = Map.of();

  WebhookTest(@TempDir Path folder) throws IOException {
    server.createContext("/", this::answer);
    server.start();
    Files.writeString(folder.resolve("token"), "t0ken\n");
    Files.writeString(folder.resolve("headers"), "");
    fixture =
        new ResultActionsFixture(
            folder,
            "[outputs.hook]\ntype = 'webhook'\ntoken-file = 'token'\nheaders-file = 'headers'\nurl = 'http://127.0.0.1:%d/s3cret'"
                .formatted(server.getAddress().getPort()));
  }

  private void answer(HttpExchange exchange) throws IOException {
    int answer = status;
    headers = exchange.getRequestHeaders();
    exchange.getResponseHeaders().add("Retry-After", retryAfter);
    requests.add(
        new Request(
            exchange.getRequestURI().getPath(),
            exchange.getRequestHeaders().getFirst("Authorization"),
            exchange.getRequestHeaders().getFirst("Idempotency-Key"),
            new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
    if (answer != HANG_UP) {
      exchange.getResponseHeaders().add("Location", "/elsewhere");
      exchange.sendResponseHeaders(answer, -1);
    }
    exchange.close();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private void awaitProblem(String part) {
    fixture.await(() -> fixture.problems().toString().contains(part));
  }

  private void awaitDelivery() {
    fixture.await(() -> fixture.journal.pending().size("hook") == 0);
  }

  @Test
  void postsTheResultWithTheToken() throws IOException {
    fixture.sum(0, 1, 2, 3);
    awaitDelivery();
    assertThat(requests)
        .extracting(Request::path, Request::token, Request::body)
        .containsExactly(
            tuple(
                "/s3cret",
                "Bearer t0ken",
                fixture.lines("results/total/20260101T000000Z.json").get(0)));
  }

  @Test
  void triesAgainAfterGrowingPausesAndKeepsTheOrder() {
    status = 503;
    fixture.sum(1, 1, 1, 1);
    awaitProblem("503");
    fixture.sum(0, 2, 2, 2);
    status = 429;
    fixture.pass(1);
    awaitProblem("429");
    status = 500;
    fixture.pass(2);
    awaitProblem("500");
    fixture.pass(3); // of four
    status = 200;
    fixture.pass(1);
    awaitDelivery();
    assertThat(requests)
        .extracting(request -> request.body().contains("[1,1,1]"))
        .containsExactly(true, true, true, true, false);
    assertThat(requests.stream().map(Request::key).distinct()).hasSize(2);
    assertThat(fixture.problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {HANG_UP, 307, 401})
  void aResultThatWasNotTakenOutlastsARestartAndNoRedirectIsFollowed(int refusal) {
    status = refusal;
    fixture.sum(0, 1, 2, 3);
    awaitProblem("tried again");
    assertThat(fixture.problems().toString()).doesNotContain("s3cret", "t0ken");
    int before = requests.size();
    status = 200;
    fixture.restart();
    awaitDelivery();
    assertThat(requests).hasSize(before + 1).extracting(Request::path).containsOnly("/s3cret");
  }

  @Test
  void aBodyThatIsRefusedForGoodIsCountedAndHoldsUpNoOther() throws IOException {
    status = 413;
    fixture.sum(0, 1, 1, 1);
    awaitProblem("goes without total of 2026-01-01T00:00:00Z");
    status = 200;
    fixture.sum(1, 2, 2, 2);
    awaitDelivery();
    fixture.pass(1);
    assertThat(requests).hasSize(2);
    assertThat(fixture.metrics()).contains("sepia_input_output_dropped_total{output=\"hook\"} 1.0");
  }

  @Test
  void aBadTokenIsNotQuotedAndMayBeMendedWithoutARestart() throws IOException {
    Files.writeString(fixture.folder.resolve("token"), "t0ken\nmore");
    fixture.sum(0, 1, 2, 3);
    assertThat(fixture.problems())
        .singleElement()
        .asString()
        .contains("one line")
        .doesNotContain("t0ken");
    Files.writeString(fixture.folder.resolve("token"), "new");
    fixture.pass(1);
    awaitDelivery();
    assertThat(requests).extracting(Request::token).containsExactly("Bearer new");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "429 | 90 | 90",
        "413 | 90 | 90",
        "503 | Thu, 01 Jan 2026 01:10:00 GMT | 600",
        "503 | 99999999999999999999 | 3600"
      })
  void waitsAsLongAsTheServerAsks(int refusal, String header, int seconds) {
    status = refusal;
    retryAfter = header;
    fixture.sum(0, 1, 2, 3);
    awaitProblem("tried again");
    // An attempt would now fail at once, on this thread.
    Path token = fixture.folder.resolve("token");
    assertThat(token.toFile().delete()).isTrue();
    fixture.pass(seconds - 1);
    assertThat(fixture.problems()).singleElement().asString().contains("status " + refusal);
    fixture.pass(1);
    assertThat(fixture.problems()).singleElement().asString().contains("cannot be read");
  }

  @Test
  void sendsTheHeadersOfItsFile() throws IOException {
    Files.writeString(
        fixture.folder.resolve("headers"),
        "\ufeff# For the SOAR\r\nX-Api-Key: a:b \r\n\r\ncontent-type: text/plain\r\n");
    fixture.sum(0, 1, 2, 3);
    awaitDelivery();
    assertThat(headers.get("X-Api-Key")).containsExactly("a:b");
    assertThat(headers.get("Content-Type")).containsExactly("text/plain");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"s3cret", "Host: s3cret", "X s3cret: a", "authorization: s3cret", "x-a: s3cret"})
  void aBadHeaderIsNamedByItsLineAndNothingIsSent(String line) throws IOException {
    Files.writeString(fixture.folder.resolve("headers"), "X-A: 1\n" + line);
    fixture.sum(0, 1, 2, 3);
    assertThat(fixture.problems())
        .singleElement()
        .asString()
        .contains("headers, line 2")
        .doesNotContain("s3cret");
    assertThat(requests).isEmpty();
  }
}
