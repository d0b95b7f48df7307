package org.sepia.results.internal.outputs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.util.concurrent.Uninterruptibles;
import io.prometheus.metrics.expositionformats.ExpositionFormats;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Term;
import org.sepia.internal.window.Layout;
import org.sepia.protocol.Key;
import org.sepia.protocols.Correlate;
import org.sepia.results.internal.history.ResultJournal;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.results.internal.store.PrivateRows;
import org.sepia.results.internal.store.SampleConclusions;

/**
 * What an input peer does with results under some lines of its file, on a clock that a test moves.
 */
final class ResultActionsFixture {
  private static final JobTerms SOURCES =
      new JobTerms(
          "sources",
          "flows",
          new Layout(
              new Correlate(), SampleConclusions.SCANNERS.job().with(Term.TLP, "amber-strict")),
          ImmutableSortedMap.of("feature", "src-ip"));
  static final Edition EDITION =
      SampleConclusions.edition(
          1,
          SampleConclusions.START,
          3600,
          SampleConclusions.TOTAL,
          SampleConclusions.SCANNERS,
          SOURCES,
          PrivateRows.JOB);

  final Path folder;
  final ResultJournal journal;
  Instant now = SampleConclusions.START;
  private final PeerFile file;
  private final List<Output> outputs;
  private PrometheusRegistry registry = new PrometheusRegistry();
  private ResultActions actions;

  /** The lines begin at line 4. */
  ResultActionsFixture(Path folder, String lines) throws IOException {
    this.folder = folder;
    file =
        PeerFile.read(
            Files.writeString(
                folder.resolve("peer.toml"),
                "format = 1\nname = \"a\"\nrole = \"input-peer\"\n" + lines));
    outputs = Outputs.of(file);
    Outputs.check(file, new Editions(List.of(EDITION)));
    journal = SampleConclusions.journal(Database.inMemory());
    actions = start();
  }

  private ResultActions start() {
    InstantSource source = () -> now;
    return new ResultActions(
        file,
        outputs,
        journal,
        new NodeEnvironment(
            "a",
            () -> new Editions(List.of(EDITION)),
            source.withZone(ZoneOffset.UTC),
            (to, letter) -> {},
            Runnable::run,
            Runnable::run,
            registry));
  }

  void restart() {
    registry = new PrometheusRegistry();
    actions = start();
  }

  static Batch hour(int hour) {
    return SampleConclusions.batch(EDITION, hour);
  }

  /** A result of a job over source addresses, which is marked TLP:AMBER+STRICT. */
  static Conclusion sources(int hour, String address) {
    return SampleConclusions.value(
        hour(hour),
        SOURCES,
        new Correlate.Revealed(List.of(new Correlate.Event(Key.parse(address), 3, null, null))));
  }

  /** At the end of its window, unless that has passed. */
  void conclude(Conclusion conclusion) {
    now = Comparators.max(now, conclusion.batch().end());
    journal.conclude(conclusion);
    actions.accept(conclusion);
  }

  void sum(int hour, long... sums) {
    conclude(
        SampleConclusions.sum(hour(hour), SampleConclusions.TOTAL, SampleConclusions.ALL, sums));
  }

  void pass(long seconds) {
    now = now.plusSeconds(seconds);
    actions.tick(now);
  }

  /** Ticks, with the clock standing still, until something has come about on another thread. */
  void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(2));
      pass(0);
    }
  }

  List<String> problems() {
    return actions.problems();
  }

  List<String> lines(String file) throws IOException {
    return Files.readAllLines(folder.resolve(file));
  }

  String metrics() throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    ExpositionFormats.init().getPrometheusTextFormatWriter().write(text, registry.scrape());
    return text.toString(UTF_8);
  }
}
