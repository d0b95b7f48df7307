package org.sepia.results.internal.outputs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.sepia.files.internal.Unicode;

/**
 * Posts conclusions. It follows no redirect, which could lead the token and the results anywhere.
 */
final class WebhookClient implements Destination {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  /** These refuse the one body. Any other status may pass, or be put right by the operator. */
  private static final Set<Integer> LASTING = Set.of(400, 413, 422);

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();
  private final URI url;
  private final @Nullable Path tokenFile;

  WebhookClient(URI url, @Nullable Path tokenFile) {
    this.url = url;
    this.tokenFile = tokenFile;
  }

  @Override
  public CompletableFuture<Answer> send(String json) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(url)
            .timeout(TIMEOUT)
            .header("Content-Type", "application/json")
            .header("Idempotency-Key", "\"" + Hashing.sha256().hashString(json, UTF_8) + "\"")
            .POST(HttpRequest.BodyPublishers.ofString(json));
    if (tokenFile != null) {
      try {
        request.header(
            "Authorization", "Bearer " + Unicode.decode(Files.readAllBytes(tokenFile)).strip());
      } catch (IOException | IllegalArgumentException e) { // whose message would quote the token
        String problem = tokenFile + " cannot be read, or is not one line of text.";
        return CompletableFuture.completedFuture(new Answer(problem, false));
      }
    }
    CompletableFuture<HttpResponse<Void>> exchange =
        client.sendAsync(request.build(), HttpResponse.BodyHandlers.discarding());
    return exchange
        .thenApply(response -> answer(response.statusCode()))
        .orTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS) // the request's own ends with the headers
        .exceptionally(
            failure -> {
              exchange.cancel(true);
              return new Answer(explain(failure), false);
            });
  }

  private static Answer answer(int status) {
    return status / 100 == 2
        ? Answer.TAKEN
        : new Answer("The server answered with status " + status + ".", LASTING.contains(status));
  }

  private static String explain(Throwable failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof TimeoutException || cause instanceof HttpTimeoutException) {
        return "The server did not answer within " + TIMEOUT.toSeconds() + " s.";
      } else if (cause instanceof SSLException) {
        return "TLS failed; check that Java trusts the server's certificate.";
      } else if (cause instanceof ConnectException) {
        return "There is no connection to the server; check the url.";
      }
    }
    return "The connection broke.";
  }
}
