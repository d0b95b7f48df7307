package org.sepia.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.testsupport.Need.PROMETHEUS;
import static org.sepia.testsupport.Need.PROMTOOL;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Resources;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.results.internal.store.Json;
import org.sepia.testsupport.Needs;
import org.sepia.testsupport.Waiting;

/** The archive's alert rules and dashboard, with a real Prometheus that scrapes real daemons. */
class PrometheusTest {
  private static final Path SHIPPED =
      Path.of(
          System.getProperty("sepia.root"), "distribution/src/main/archive/share/sepia/monitoring");
  private static final Pattern LISTENING = Pattern.compile("msg=\"Listening on\" .*address=(\\S+)");
  private static final Pattern METRIC =
      Pattern.compile("\\b((?:sepia|jvm)_[a-z_]+)(?:\\{(\\w+)=)?");
  private static final Pattern LABEL = Pattern.compile("\\{\\{(?: \\$labels\\.)?(\\w+) ?}}");
  private static final Pattern VARIABLE = Pattern.compile("label_values\\((\\w+), (\\w+)\\)");

  private final HttpClient client = HttpClient.newHttpClient();
  private final Path folder;
  private String api = "";

  PrometheusTest(@TempDir Path folder) throws IOException {
    this.folder = folder;
    Files.copy(SHIPPED.resolve("alerts.yml"), folder.resolve("alerts.yml"));
  }

  private static void succeeds(ProcessBuilder command) throws IOException, InterruptedException {
    Process process = command.redirectErrorStream(true).start();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(out).isZero();
  }

  @Test
  @Needs(PROMTOOL)
  void eachRuleFiresInTroubleAndNoneOtherwise() throws Exception {
    succeeds(PROMTOOL.command("check", "config", SHIPPED.resolve("prometheus.yml")));
    Path cases = folder.resolve("alerts-test.yml");
    Files.write(
        cases,
        Resources.toByteArray(Resources.getResource(PrometheusTest.class, "alerts-test.yml")));
    succeeds(PROMTOOL.command("test", "rules", cases));
    assertThat(
            Pattern.compile("alert: (\\w+)")
                .matcher(Files.readString(folder.resolve("alerts.yml")))
                .results())
        .isNotEmpty()
        .allSatisfy(rule -> assertThat(cases).content().contains('"' + rule.group(1) + '"'));
  }

  @Test
  @Needs(PROMETHEUS)
  void everyQueryOfTheDashboardAndEveryMetricOfTheRulesHasData() throws Exception {
    try (RunningFederation running =
        new RunningFederation(Files.createDirectory(folder.resolve("peers")))) {
      running.start();
      Process prometheus = scraping(running);
      try {
        running.submit("b", "").text();
        running.submit("c", "");
        Path log = folder.resolve("log");
        Waiting.await(
            () ->
                LISTENING.matcher(Assertions.contentOf(log.toFile())).find()
                    || !prometheus.isAlive());
        Matcher listening = LISTENING.matcher(Files.readString(log));
        assertThat(listening.find()).as(Files.readString(log)).isTrue();
        api = "http://" + listening.group(1) + "/api/v1/";
        checkDashboard();
        checkRules();
      } finally {
        prometheus.destroy();
        prometheus.waitFor();
      }
    }
  }

  private Process scraping(RunningFederation running) throws IOException {
    Path configuration =
        Files.writeString(
            folder.resolve("prometheus.yml"),
            Files.readString(SHIPPED.resolve("prometheus.yml"))
                .replace("15s", "1s")
                .replace(":9742", ":" + running.peer("a").monitor().getPort())
                .replace(":9741", ":" + running.peer("p1").monitor().getPort()));
    return PROMETHEUS
        .command(
            "--config.file=" + configuration,
            "--storage.tsdb.path=" + folder.resolve("data"),
            "--web.listen-address=127.0.0.1:0")
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("log").toFile())
        .start();
  }

  private void checkDashboard() throws Exception {
    JsonNode dashboard = Json.parse(Files.readString(SHIPPED.resolve("dashboard.json")));
    Map<String, String> variables = new HashMap<>();
    for (JsonNode variable : dashboard.at("/templating/list")) {
      Matcher query = VARIABLE.matcher(variable.path("query").asText());
      if (query.matches()) { // "All" stands for any of its values
        awaitData("count(up{job=\"sepia\"} == 1) == 2");
        List<String> values = awaitData(query.group(1)).findValuesAsText(query.group(2));
        assertThat(values).isNotEmpty();
        variables.put("$" + variable.path("name").asText(), String.join("|", values));
      }
    }
    List<JsonNode> targets = dashboard.findParents("expr");
    assertThat(targets).hasSizeGreaterThan(15);
    for (JsonNode target : targets) {
      String query = target.path("expr").asText();
      for (Map.Entry<String, String> variable : variables.entrySet()) {
        query = query.replace(variable.getKey(), variable.getValue());
      }
      assertLabelled(awaitData(query), target.path("legendFormat").asText());
    }
  }

  private void checkRules() throws Exception {
    JsonNode rules = get("rules").at("/data/groups/0/rules");
    assertThat(rules).isNotEmpty();
    for (JsonNode rule : rules) {
      for (MatchResult metric : METRIC.matcher(rule.path("query").asText()).results().toList()) {
        JsonNode series = awaitData(metric.group(1));
        assertThat(series.findValues(Objects.requireNonNullElse(metric.group(2), "job")))
            .isNotEmpty();
        assertLabelled(series, rule.at("/annotations/summary").asText());
      }
    }
  }

  private static void assertLabelled(JsonNode series, String template) {
    LABEL
        .matcher(template)
        .results()
        .forEach(label -> assertThat(series.findValues(label.group(1))).as(template).isNotEmpty());
  }

  private JsonNode awaitData(String query) throws IOException {
    try {
      while (true) {
        JsonNode series = get("query?query=" + URLEncoder.encode(query, UTF_8)).at("/data/result");
        if (!series.isEmpty()) {
          return series;
        }
        Thread.sleep(200);
      }
    } catch (InterruptedException e) {
      throw new AssertionError("There was never any data for " + query, e);
    }
  }

  private JsonNode get(String path) throws IOException, InterruptedException {
    HttpResponse<String> response =
        client.send(
            HttpRequest.newBuilder(URI.create(api + path)).build(),
            HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() == 503) { // it is starting
      return Json.parse("{}");
    }
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return Json.parse(response.body());
  }
}
