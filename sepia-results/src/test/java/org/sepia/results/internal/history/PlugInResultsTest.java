package org.sepia.results.internal.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.mpc.Field;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Column;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.ResultType;
import org.sepia.results.internal.analysis.Anomaly;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.Findings;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.Snapshot;
import org.sepia.results.internal.report.Report;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.ResultCsv;
import org.sepia.results.internal.store.RevealedKey;
import org.sepia.results.internal.store.SampleConclusions;
import org.sepia.results.internal.store.Span;

/** None of these plug-ins is installed, so whatever is read back is read without them. */
class PlugInResultsTest {
  private static final Bounds TARGETS = Bounds.vector(List.of("x", "y"), 100);

  private record Spread(double mean, long range, String note, List<Long> quartiles) {}

  private record Medians(List<Long> medians) {}

  private record Hit(Key address, long score) {}

  private record Hits(List<Hit> hits, List<String> items) {}

  /** Its local value is its input. */
  private record PlugIn<R>(@Nullable ResultType<R> type) implements Protocol<R> {
    @Override
    public String name() {
      return "plug-in";
    }

    @Override
    public String description() {
      return "For tests.";
    }

    @Override
    public List<Column> columns(Job job) {
      return List.of(new Column(Field.holding(1000), job.bounds().length(), 100));
    }

    @Override
    public long[] compute(Job job, Inputs inputs) {
      throw new UnsupportedOperationException();
    }

    @Override
    public R read(Job job, List<String> inputPeers, long[] opened) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Optional<ResultType<R>> resultType(Job job) {
      return Optional.ofNullable(type);
    }

    @Override
    public double[] localValue(Job job, Input input) {
      return LongStream.of(input.values()).asDoubleStream().toArray();
    }
  }

  private final ResultJournal journal = SampleConclusions.journal(Database.inMemory());
  private int window;

  private static <R> JobTerms job(@Nullable ResultType<R> type, Bounds bounds) {
    return SampleConclusions.job("job", "flows", new PlugIn<>(type), bounds, Map.of());
  }

  private Batch next(JobTerms job) {
    return SampleConclusions.batch(
        SampleConclusions.edition(1, SampleConclusions.START, 3600, job), window++);
  }

  private void conclude(JobTerms job, Object value, long... ours) {
    Batch batch = next(job);
    if (ours.length > 0) {
      journal.history().keep(batch, job, LocalValue.of(job, Input.vector(ours)));
    }
    journal.conclude(SampleConclusions.value(batch, job, value));
  }

  private JobHistory history() {
    return journal.history().load("a").jobs().get(0);
  }

  private List<String> series(int at) {
    return history().series().stream()
        .map(one -> one.name() + ": " + one.local(at) + " of " + one.aggregate(at))
        .toList();
  }

  private String document() {
    return journal.results().document(journal.results().list("job", Span.ALWAYS, 1).get(0));
  }

  @Test
  void withoutADescriptionEachNumberIsASeriesAndTheRecordIsPrintedAsItIs() {
    JobTerms job = job(null, TARGETS);
    conclude(job, new Spread(1.5, 7, "fine", List.of(4L)), 1, 2);
    journal.conclude(new Conclusion.Failed(next(job), job, "Too few.", false));
    assertThat(series(0))
        .containsExactly("mean: NaN of 1.5", "range: NaN of 7.0", "quartiles 0: NaN of 4.0");
    assertThat(series(1)).hasSize(3).allMatch(line -> line.endsWith("NaN of NaN"));
  }

  @Test
  void aPlugInThatGainsADescriptionKeepsItsSeriesAndGainsLabelsAndLocalValues() {
    conclude(job(null, TARGETS), new Medians(List.of(5L, 6L)), 1, 2);
    assertThat(document()).contains("\"result\":{\"medians\":[5,6]},\"cost\"");
    conclude(
        job(ResultType.vector("median", Medians::medians), TARGETS),
        new Medians(List.of(7L, 8L)),
        3,
        4);
    assertThat(ResultCsv.common(document())).contains("\"medians\",\"y\",8,");
    assertThat(series(0)).containsExactly("x: NaN of 5.0", "y: NaN of 6.0");
    assertThat(series(1)).containsExactly("x: 3.0 of 7.0", "y: 4.0 of 8.0");
  }

  @Test
  void aSeriesKeepsItsMeaningWhenAPlugInChangesItsScalars() {
    conclude(
        job(ResultType.scalars(List.of("low", "high"), Medians::medians), TARGETS),
        new Medians(List.of(1L, 9L)));
    conclude(
        job(ResultType.scalars(List.of("high", "mid"), Medians::medians), TARGETS),
        new Medians(List.of(8L, 5L)));
    assertThat(series(0)).containsExactly("low: NaN of 1.0", "high: NaN of 9.0", "mid: NaN of NaN");
    assertThat(series(1)).containsExactly("low: NaN of NaN", "high: NaN of 8.0", "mid: NaN of 5.0");
  }

  @Test
  void aLongVectorThatIsNotAdditiveHasNoTotal() {
    List<Long> medians = LongStream.range(0, 100).map(i -> i == 70 ? 9 : 0).boxed().toList();
    conclude(
        job(ResultType.vector("median", Medians::medians), Bounds.vector(100, 100)),
        new Medians(medians));
    assertThat(series(0)).containsExactly("busiest other: NaN of 0.0", "position 70: NaN of 9.0");
  }

  @Test
  void describedRowsAreTheKeysWhateverTheRecordCallsThem() {
    ResultType<Hits> type =
        ResultType.rows(
            found ->
                found.hits().stream()
                    .map(hit -> new ResultType.Row(hit.address(), null, hit.score(), null))
                    .toList());
    conclude(
        job(type, TARGETS),
        new Hits(List.of(new Hit(Key.parse("192.0.2.1"), 5)), List.of("192.0.2.99")));
    assertThat(RevealedKey.in(Json.parse(document())))
        .containsExactly(new RevealedKey("192.0.2.1", null, 5L, null));
    assertThat(ResultCsv.common(document())).contains("\"keys\",\"192.0.2.1\",5,");
    assertThat(history().snapshots().get(0).events())
        .extracting(Snapshot.Event::key, Snapshot.Event::weight)
        .containsExactly(tuple("192.0.2.1", 5L));
    assertThat(series(0)).containsExactly("events: NaN of 1.0");
  }

  @Test
  void withoutADescriptionAListNamedItemsHoldsKeys() {
    conclude(job(null, TARGETS), new Hits(List.of(), List.of("192.0.2.99")));
    assertThat(RevealedKey.in(Json.parse(document())))
        .extracting(RevealedKey::key)
        .containsExactly("192.0.2.99");
    assertThat(series(0)).containsExactly("events: NaN of 1.0");
  }

  @Test
  void aDescriptionThatFailsCostsOnlyThatWindowsSeries() {
    JobTerms job = job(ResultType.scalar("first", (Medians all) -> all.medians().get(0)), TARGETS);
    conclude(job, new Medians(List.of(3L)), 1, 2); // two local values for one scalar
    conclude(job, new Medians(List.of()));
    assertThat(document()).contains("\"result\":{\"medians\":[]}");
    assertThat(series(0)).containsExactly("first: NaN of 3.0");
    assertThat(series(1)).containsExactly("first: NaN of NaN");
  }

  @Test
  void negativeValuesAreJudgedAndInfiniteOnesAreNot() {
    JobTerms job = job(ResultType.scalar("slope", Spread::mean), TARGETS);
    Random noise = new Random(1);
    for (int hour = 0; hour < 100; hour++) {
      double usual = hour == 80 ? Double.POSITIVE_INFINITY : -50 + noise.nextDouble();
      conclude(job, new Spread(hour == 90 ? -400 : usual, 0, "", List.of()));
    }
    assertThat(Findings.of(journal.history().load("a"), Detector.daily()).anomalies())
        .extracting(Anomaly::start, Anomaly::direction)
        .containsExactly(
            tuple(SampleConclusions.START.plusSeconds(90 * 3600), Anomaly.Direction.DOWN));
    assertThat(new Report(journal.history().load("a"), Detector.daily()).write().html())
        .contains("slope of job down", "-400");
  }
}
