package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.sepia;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.ImmutableLongArray;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.internal.window.Outcome;
import org.sepia.mpc.Cost;
import org.sepia.protocol.Input;
import org.sepia.results.internal.history.LocalValue;
import org.sepia.results.internal.store.Conclusion;

/** {@code sepia anomalies}, on a journal of generated hourly windows. */
class AnomaliesTest {
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

  final FederationFolder setup;

  AnomaliesTest(@TempDir Path folder) throws IOException {
    setup = FederationFolder.in(folder);
    Files.writeString(
        setup.file(),
        Files.readString(setup.file())
            .replace("window = \"2s\"", "window = \"1h\"")
            .replaceFirst("(?m)^effective = .*", "effective = \"" + START + "\""));
  }

  /**
   * From hour 120 the aggregate is high, from 122 we are too, and hour 130 fails. Returns how the
   * last hour ended, if there is one.
   */
  @CanIgnoreReturnValue
  @Nullable Conclusion record(int hours) {
    Deque<Conclusion> ended = new ArrayDeque<>();
    Edition edition = setup.edition();
    JobTerms job =
        edition.jobs().stream().filter(one -> one.name().equals("counts")).findAny().orElseThrow();
    try (InputJournal journal = InputJournal.open(setup.peer("a").state())) {
      journal.transaction(
          () -> {
            for (int hour = 0; hour < hours; hour++) {
              Batch batch = new Batch(edition, job.data(), START.plus(Duration.ofHours(hour)));
              long ours = hour >= 122 && hour < 124 ? 900 : 100;
              long all = hour >= 120 && hour < 124 ? 2400 : 600;
              Outcome outcome =
                  new Outcome(
                      edition.inputPeers(), Map.of(), false, ImmutableLongArray.of(all, 0, 0, 0));
              journal.history().keep(batch, job, LocalValue.of(job, Input.vector(ours, 0, 0, 0)));
              ended.add(
                  hour == 130
                      ? new Conclusion.Failed(batch, job, "Too few.\u001b[2J", false)
                      : new Conclusion.Computed(
                          batch,
                          job,
                          outcome,
                          outcome.read(job.layout().protocol(), job.layout().job(), Cost.NONE)));
              journal.conclude(ended.getLast());
            }
          });
    }
    return ended.peekLast();
  }

  Invocation anomalies(String options) {
    return sepia("anomalies " + options, "--config", setup.home("a"));
  }

  @Test
  void saysWhereAnAnomalyShowedAndWhatIsNone() throws IOException {
    record(144);
    assertThat(anomalies("").text())
        .containsPattern("2026-01-06T00:00:00Z +4h +counts +position 0 +both +up .*2h early")
        .containsPattern("(?s)Not anomalies:.*failed +Too few")
        .doesNotContain("\u001b", "verdict");
    JsonNode json = anomalies("--detector paper --job counts --json").json();
    assertThat(json.path("anomalies")).hasSize(1);
    assertThat(json.at("/anomalies/0/scope").asText()).isEqualTo("both");
    assertThat(json.at("/anomalies/0/lead_seconds").asInt()).isEqualTo(7200);
    assertThat(json.at("/anomalies/0/aggregate/size").asDouble()).isBetween(3.99, 4.01);
    assertThat(json.at("/notices/0/kind").asText()).isEqualTo("failed");
    assertThat(anomalies("--since 2026-01-06T03:00Z").text()).contains("2h early");
    assertThat(anomalies("--since 2026-01-06T04:00Z").text()).startsWith("No anomaly");
    assertThat(anomalies("--detector paper --training 7d").text())
        .contains("verdict so far: counts");
  }

  @Test
  void eachViewHasItsOwnState() throws IOException {
    record(122);
    assertThat(anomalies("").text()).containsPattern("global only +up +normal +3.\\d+x ongoing");

    record(131);
    assertThat(anomalies("").text())
        .containsPattern("x ended .*x ended")
        .contains("Not all of the latest window was judged: counts.");
    assertThat(anomalies("--json").json().at("/anomalies/0/local_state").asText())
        .isEqualTo("ended");
  }

  @Test
  void saysWhenItIsTooEarlyAndRefusesMistakes() {
    anomalies("").isRefused("no input peer has run");
    record(0);
    assertThat(anomalies("").text()).isEqualTo("No window has ended yet.\n");
    assertThat(anomalies("--job counts").text()).isEqualTo("No window has ended yet.\n");
    record(3);
    assertThat(anomalies("").text()).contains("verdict so far: counts");
    anomalies("--job count").isRefused("\"count\"");
    anomalies("--detector magic").isRefused("daily or paper");
    anomalies("--training 2d").isRefused("--detector paper");
    anomalies("--detector paper --training soon").isRefused("not a duration");
  }
}
