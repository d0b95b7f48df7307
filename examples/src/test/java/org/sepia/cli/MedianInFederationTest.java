package org.sepia.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.sepia.cli.ExampleFederation.sepia;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Resources;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.results.internal.store.Json;

/** The example plug-in among six daemons, over generated latencies. */
class MedianInFederationTest {
  private static final int HOURS = 12;
  private static final String SETTINGS =
      """

      [data.latency]
      files = "in/%Y%m%d%H%M.csv"
      time-zone = "UTC"
      [outputs.sheet]
      type = "csv"
      path = "all.csv"
      """;

  private final Instant first =
      Instant.now().truncatedTo(ChronoUnit.HOURS).minus(Duration.ofHours(HOURS));

  /**
   * In the last hour, Tokyo is ten times as far from b and c, and so in the median, but not from a.
   */
  private void writeLatencies(Path home, int member) throws IOException {
    DateTimeFormatter name =
        DateTimeFormatter.ofPattern("uuuuMMddHHmm'.csv'", Locale.ROOT).withZone(ZoneOffset.UTC);
    for (int hour = 0; hour < HOURS; hour++) {
      int tokyo = (200 + 10 * member + hour % 2) * (member > 0 && hour == HOURS - 1 ? 10 : 1);
      Path file =
          Files.createDirectories(home.resolve("in"))
              .resolve(name.format(first.plus(Duration.ofHours(hour))));
      Files.writeString(file, (10 + 5 * member + hour % 2) + "," + tokyo + "\n");
      Files.setLastModifiedTime(file, FileTime.from(first));
    }
  }

  @Test
  @Timeout(180)
  void itIsInTheCsvTheMetricsTheAnomaliesTheReportAndExplain(@TempDir Path folder)
      throws IOException, InterruptedException {
    Path a = folder.resolve("a");
    try (ExampleFederation federation =
        new ExampleFederation(
            folder, "1h", first, "latency protocol=median labels=zurich,tokyo max-value=10000")) {
      for (String name : ExampleFederation.MEMBERS) {
        Path home = folder.resolve(name);
        sepia("approve latency --config", home);
        String metrics = name.equals("a") ? "[outputs.graphs]\ntype = 'metrics'\n" : "";
        Files.writeString(
            home.resolve(PeerFile.NAME), SETTINGS + metrics, StandardOpenOption.APPEND);
        writeLatencies(home, ExampleFederation.MEMBERS.indexOf(name));
        federation.startInputPeer(name);
      }
      Path csv = a.resolve("all.csv");
      while (Files.notExists(csv) || Files.readAllLines(csv).size() <= 2 * HOURS) {
        Thread.sleep(100);
      }
      assertThat(csv)
          .content()
          .contains("\"" + first + "\",\"latency\",3,\"medians\",\"tokyo\",210,");
      URI metrics =
          URI.create(
              "http://127.0.0.1:"
                  + requireNonNull(PeerFile.read(a).monitor()).getPort()
                  + "/metrics");
      assertThat(Resources.toString(metrics.toURL(), UTF_8))
          .contains(
              "sepia_aggregate{job_name=\"latency\",series=\"zurich\"} 16.0",
              "sepia_aggregate{job_name=\"latency\",series=\"tokyo\"} 2110.0");
    }

    String detector = " --detector paper --training 8h --config";
    assertThat(Json.parse(sepia("anomalies --json" + detector, a)).path("anomalies"))
        .extracting(one -> one.path("series").asText(), one -> one.path("scope").asText())
        .containsExactly(tuple("tokyo", "global_only"));

    Path page = folder.resolve("report.html");
    assertThat(sepia("report" + detector, a, "--out", page))
        .contains("Others, not us: median latency for tokyo up");
    JsonNode data =
        Json.parse(
            Files.readString(page)
                .replaceFirst("(?s)^.*id=\"report\"[^>]*>(.*?)</script>.*", "$1"));
    assertThat(data.path("series"))
        .extracting(chart -> chart.path("name").asText(), chart -> chart.path("anomalies").asInt())
        .containsExactly(
            tuple("median latency for zurich", 0), tuple("median latency for tokyo", 1));

    assertThat(sepia("explain latency --json --config", a))
        .contains(
            "the median latency to each target, but not whose it is",
            "Each median is one member's own value",
            "it could open every input");
  }
}
