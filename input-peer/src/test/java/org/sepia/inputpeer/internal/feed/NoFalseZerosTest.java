package org.sepia.inputpeer.internal.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.capture.internal.stream.FlowSource;
import org.sepia.capture.internal.stream.FlowStream;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.daemon.InputNodeFixture;
import org.sepia.inputpeer.internal.summary.Count;
import org.sepia.inputpeer.internal.summary.Feature;
import org.sepia.inputpeer.internal.summary.Settings;
import org.sepia.inputpeer.internal.summary.Summary;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;
import org.sepia.protocols.TopK;

/** Sources that lack what a job counts must not pass for a quiet network. */
class NoFalseZerosTest {
  private static final String ALERT =
      "01/01/2026-00:00:05.000000  [**] [1:7:1] x [**] [Priority: 1] {TCP} 192.0.2.1:1 -> 192.0.2.2:2\n";
  private static final String CONNECTION = "{\"ts\":1767225605,\"conn_state\":\"S0\"}\n";
  private static final String EVE_FLOW =
      "{\"timestamp\":\"2026-01-01T00:00:05Z\",\"event_type\":\"flow\"}\n";

  private final EventWindowsFixture fixture;
  private final QueuedFlows socket = new QueuedFlows(false);

  NoFalseZerosTest(@TempDir Path folder) {
    fixture = new EventWindowsFixture(folder);
  }

  private Batch counting(Count count) {
    JobTerms job =
        InputNodeFixture.job(
            "j",
            "flows",
            new TopK(),
            EventWindowsFixture.TOP.layout().job().bounds(),
            Map.of("feature", "src-ip", "count", count.toString()));
    fixture.edition = InputNodeFixture.edition(1, InputNodeFixture.START, 60, job);
    return new Batch(fixture.edition, "flows", InputNodeFixture.START);
  }

  private FlowSource following(String line) throws IOException {
    Files.writeString(fixture.folder.resolve("log"), line);
    return fixture.setup("follow = 'log'\ntime-zone = 'UTC'").sources().get(0);
  }

  private CollectorPart window(Count count, FlowSource... sources)
      throws IOException, BadInputException {
    Batch batch = counting(count);
    EventWindows windows = fixture.start("", sources);
    try {
      if (count != Count.FLOWS) {
        socket.add(5, 80);
      }
      fixture.runAt(70, windows);
      return windows.read(batch).orElseThrow();
    } finally {
      windows.close();
    }
  }

  @Test
  void aFollowedLogsPickedKeysFillAJobWithOrWithoutAFeature() throws Exception {
    Files.writeString(fixture.folder.resolve("log"), "2026-01-01T00:00:05Z h a: by 192.0.2.1\n");
    String keys = "follow = 'log'\npattern = 'by (?<key>\\S+)$'";
    for (Map<String, String> summary :
        List.of(Map.<String, String>of(), Map.of("feature", "src-ip"))) {
      JobTerms job =
          InputNodeFixture.job(
              "j", "flows", new TopK(), EventWindowsFixture.TOP.layout().job().bounds(), summary);
      fixture.edition = InputNodeFixture.edition(1, InputNodeFixture.START, 60, job);
      DataSetup setup = fixture.setup(keys);
      JobInputs inputs = setup.begin(new Batch(fixture.edition, "flows", InputNodeFixture.START));
      try (FlowStream log = setup.sources().get(0).opener().open(null)) {
        for (FlowRecord line = new FlowRecord(); log.poll(line); ) {
          inputs.summaries().add(line);
        }
        inputs.checkFoundIn(log.contents());
      }
      assertThat(inputs.finish("log").inputs().values())
          .extracting(Input::events)
          .containsExactly(Map.of(Key.parse("192.0.2.1"), 1L));
    }
  }

  @ParameterizedTest
  @CsvSource({"HANDSHAKES, tls = true", "SEVERITY, follow an EVE"})
  void flowsGiveNoOtherCount(Count count, String remedy) {
    assertThatThrownBy(() -> window(count, socket.source(), following(CONNECTION)))
        .hasMessageContainingAll("Job j", "no source in [data.flows]", remedy);
  }

  @Test
  void aLogOfAlertsGivesNoFlows() {
    assertThatThrownBy(() -> window(Count.FLOWS, following(ALERT)))
        .hasMessageContaining("it counts flows");
  }

  @Test
  void alertsDoNotHideADeadExporter() throws Exception {
    assertThat(window(Count.FLOWS, socket.source(), following(ALERT)).silent()).isTrue();
  }

  @Test
  void anIdsThatLogsFlowsAndRaisesNoAlertIsAlive() throws Exception {
    assertThat(window(Count.ALERTS, following(EVE_FLOW)).silent()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"FLOWS, No matching flows", "ALERTS, ''"})
  void aFileWithoutRecordsIsSharedOnlyIfThatIsAskedFor(Count count, String text) throws Exception {
    Batch batch = counting(count);
    Path file = Files.writeString(fixture.folder.resolve("window"), text);

    assertThatThrownBy(() -> read(fixture.setup("files = '%s'"), batch, file))
        .hasMessageContainingAll("no record came", "silent = \"submit\"");
    assertThat(
            read(fixture.setup("silent = 'submit'"), batch, file)
                .input(batch.jobs().get(0))
                .events())
        .isEmpty();
  }

  @Test
  void aLocalRunTakesAnEmptyLogOfAlertsWithAWarning() throws Exception {
    Path log = Files.createFile(fixture.folder.resolve("fast.log"));
    Settings alerts = new Settings(Feature.parse("src-ip"), Count.ALERTS, null, List.of());

    assertThat(Summary.read(log, Input.Kind.EVENTS, alerts).warnings())
        .containsExactly(log + ": there are no alerts.");
  }

  @Test
  void aFollowedProxyLogFillsAJobOfObjectsAndNoJobOfFlows() throws Exception {
    String line =
        "1767225605.000 9 192.0.2.1 TCP_MISS/200 70 GET http://example.org/a - HIER_NONE/- -\n";
    assertThatThrownBy(() -> window(Count.FLOWS, following(line)))
        .hasMessageContaining("counts flows");
    JobTerms job =
        InputNodeFixture.job(
            "j",
            "flows",
            new TopK(),
            Bounds.events(10, 100, new KeyFormat(Set.of(Key.Kind.TEXT), 2048)),
            Map.of("feature", "object", "count", "bytes"));
    fixture.edition = InputNodeFixture.edition(1, InputNodeFixture.START, 60, job);
    JobInputs inputs =
        fixture
            .setup("follow = 'log'")
            .begin(new Batch(fixture.edition, "flows", InputNodeFixture.START));
    try (FlowStream log = following(line).opener().open(null)) {
      for (FlowRecord record = new FlowRecord(); log.poll(record); ) {
        inputs.summaries().add(record);
      }
      inputs.checkFoundIn(log.contents());
    }
    assertThat(inputs.finish("log").input(job).events())
        .isEqualTo(Map.of(Key.parse("http://example.org/a"), 70L));
  }

  private static Reading read(DataSetup setup, Batch batch, Path file) throws BadInputException {
    return setup.read(setup.totals(setup.jobs(batch), TableOptions.DEFAULT), file);
  }
}
