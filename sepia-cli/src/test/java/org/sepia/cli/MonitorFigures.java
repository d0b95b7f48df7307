package org.sepia.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.sepia.federation.internal.config.PeerFile;

/** What a running peer's monitor serves. */
final class MonitorFigures {
  private static final Pattern TYPE = Pattern.compile("(?m)^# TYPE (\\S+) (\\S+)\n(.*)");
  private static final Pattern LABEL = Pattern.compile("(\\w+)=\"");
  private static final Pattern PATH = Pattern.compile("\"(/[\\w./-]*)\"");

  private final HttpClient client = HttpClient.newHttpClient();
  private final Set<String> paths = new TreeSet<>();

  /** No table of routes exists, so every path that the daemons' sources spell is tried. */
  MonitorFigures() throws IOException {
    Path root = Path.of(System.getProperty("sepia.root", ".."));
    for (String module :
        Set.of("sepia-daemon", "sepia-results", "input-peer", "privacy-peer", "sepia-cli")) {
      try (Stream<Path> files = Files.walk(root.resolve(module + "/src/main/java"))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          PATH.matcher(Files.readString(file)).results().forEach(path -> paths.add(path.group(1)));
        }
      }
    }
    paths.remove("/report.json"); // the live page's own, which is not promised
  }

  /** The registered metrics that have no value yet, and so do not show their labels. */
  static Stream<String> withoutValue(PrometheusRegistry registry) {
    return registry.scrape().stream()
        .filter(metric -> metric.getDataPoints().isEmpty())
        .map(metric -> metric.getMetadata().getName());
  }

  Set<String> of(PeerFile peer) throws InterruptedException {
    Set<String> lines = new TreeSet<>();
    for (String path : paths) {
      HttpResponse<String> answer = get(peer, path);
      if (answer.statusCode() != 404) {
        String type = answer.headers().firstValue("Content-Type").orElseThrow();
        lines.add(peer.role() + " GET " + path + ": " + type);
      }
    }
    HttpResponse<String> metrics = get(peer, "/metrics");
    assertThat(metrics.statusCode()).isEqualTo(200);
    for (Matcher metric = TYPE.matcher(metrics.body()); metric.find(); ) {
      String labels =
          LABEL.matcher(metric.group(3)).results().map(m -> m.group(1)).collect(joining(","));
      lines.add(
          "%s metric %s{%s}: %s".formatted(peer.role(), metric.group(1), labels, metric.group(2)));
    }
    return lines;
  }

  private HttpResponse<String> get(PeerFile peer, String path) throws InterruptedException {
    URI uri = URI.create("http://127.0.0.1:" + peer.monitor().getPort() + path);
    try {
      return client.send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
