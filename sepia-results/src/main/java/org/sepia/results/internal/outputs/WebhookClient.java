package org.sepia.results.internal.outputs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Comparators;
import com.google.common.hash.Hashing;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;

/**
 * Posts deliveries. It follows no redirect, which could lead the token and the results anywhere.
 */
final class WebhookClient implements Destination {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  /** So that one wrong answer does not silence the output for days. */
  private static final Duration LONGEST_PAUSE = Duration.ofHours(1);

  /** These refuse the one body. Any other status may pass, or be put right by the operator. */
  private static final Set<Integer> LASTING = Set.of(400, 413, 422);

  private final HttpClient client;
  private final URI url;
  private final WebhookHeaders headers;
  private final InstantSource clock;

  WebhookClient(URI url, SSLContext tls, WebhookHeaders headers, InstantSource clock) {
    this.url = url;
    this.headers = headers;
    this.clock = clock;
    client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .sslContext(tls)
            .connectTimeout(TIMEOUT)
            .build();
  }

  @Override
  public CompletableFuture<Answer> send(String json) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(url)
            .timeout(TIMEOUT)
            .header("Content-Type", "application/json")
            .header("Idempotency-Key", "\"" + Hashing.sha256().hashString(json, UTF_8) + "\"")
            .POST(HttpRequest.BodyPublishers.ofString(json));
    Optional<String> problem = headers.addTo(request);
    if (problem.isPresent()) {
      return CompletableFuture.completedFuture(new Answer(problem.get(), false));
    }
    CompletableFuture<HttpResponse<Void>> exchange =
        client.sendAsync(request.build(), HttpResponse.BodyHandlers.discarding());
    return exchange
        .thenApply(this::answer)
        .orTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS) // the request's own ends with the headers
        .exceptionally(
            failure -> {
              exchange.cancel(true);
              return Answer.of(failure, TIMEOUT);
            });
  }

  private Answer answer(HttpResponse<Void> response) {
    int status = response.statusCode();
    if (status / 100 == 2) {
      return Answer.TAKEN;
    }
    Duration pause =
        response.headers().firstValue("Retry-After").map(this::pause).orElse(Duration.ZERO);
    return new Answer(
        "The server answered with status " + status + ".",
        // With this header, RFC 9110 makes a 413 a passing condition.
        LASTING.contains(status) && !(status == 413 && !pause.isZero()),
        Comparators.min(pause, LONGEST_PAUSE));
  }

  /** From seconds or a date. Anything else asks for no pause. */
  private Duration pause(String retryAfter) {
    if (retryAfter.matches("\\d+")) {
      return retryAfter.length() > 9
          ? LONGEST_PAUSE
          : Duration.ofSeconds(Long.parseLong(retryAfter));
    }
    try {
      Instant then = DateTimeFormatter.RFC_1123_DATE_TIME.parse(retryAfter, Instant::from);
      return Comparators.max(Duration.ZERO, Duration.between(clock.instant(), then));
    } catch (DateTimeParseException e) {
      return Duration.ZERO;
    }
  }
}
