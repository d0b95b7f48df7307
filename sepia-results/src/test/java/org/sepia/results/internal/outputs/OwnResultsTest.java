package org.sepia.results.internal.outputs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Protocol;
import org.sepia.protocols.Quantile;
import org.sepia.protocols.Rank;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.history.LocalValue;
import org.sepia.results.internal.history.ResultJournal;
import org.sepia.results.internal.report.Report;
import org.sepia.results.internal.store.ResultCsv;
import org.sepia.results.internal.store.SampleConclusions;
import org.sepia.results.internal.store.Span;
import org.sepia.results.internal.text.AnomalyReport;
import org.sepia.results.internal.text.StoredResults;

/** A rank is nobody's but this member's, and a median is no total. */
class OwnResultsTest {
  private final ResultJournal journal = SampleConclusions.journal(Database.inMemory());

  private static JobTerms job(Protocol<?> protocol, Bounds bounds) {
    return SampleConclusions.job("total", "flows", protocol, bounds, Map.of());
  }

  private static Batch hour(JobTerms job, int hour) {
    return SampleConclusions.batch(
        SampleConclusions.edition(1, SampleConclusions.START, 3600, job), hour);
  }

  private String page() {
    return new Report(journal.history().load("a"), Detector.daily()).write().html();
  }

  @Test
  void aRankIsToldAsOurOwn() {
    JobTerms job = job(new Rank(), Bounds.vector(List.of("spam"), 100));
    for (int hour = 0; hour < 100; hour++) {
      List<Integer> rank = hour == 70 ? List.of() : List.of(hour == 90 ? 130 : 2);
      journal.conclude(SampleConclusions.value(hour(job, hour), job, new Rank.Ranks(rank)));
    }
    assertThat(page())
        .contains("Our own result: rank for spam up", "\"own\":true")
        .doesNotContain("Look inside", "Everyone together stayed", "Everyone together reached");
    AnomalyReport anomalies =
        AnomalyReport.of(journal.history().load("a"), null, Detector.daily(), Span.ALWAYS, 10);
    assertThat(anomalies.anomalies())
        .extracting(AnomalyReport.Row::scope)
        .containsExactly("local_only");
    assertThat(anomalies.learning()).isEmpty();
  }

  @Test
  void aMedianIsNeitherATotalNorBusy() {
    JobTerms job = job(new Quantile(), Bounds.vector(70, 10_000));
    for (int hour = 0; hour < 100; hour++) {
      long value = hour == 90 ? 9000 : 50;
      Batch batch = hour(job, hour);
      long[] ours = Collections.nCopies(70, value).stream().mapToLong(v -> v).toArray();
      journal.history().keep(batch, job, LocalValue.of(job, Input.vector(ours)));
      journal.conclude(
          SampleConclusions.value(
              batch, job, new Quantile.Quantiles(Collections.nCopies(70, new BigDecimal(value)))));
    }
    assertThat(page())
        .contains("highest median for any other position", "Everyone, including us")
        .doesNotContain("busiest other");
  }

  @Test
  void aQuantileKeepsEveryDigitInTextAndCsv() {
    JobTerms job = job(new Quantile(), Bounds.vector(2, 1L << 60).withDecimals(2));
    List<BigDecimal> values = List.of(new BigDecimal("9007199254740993.01"), new BigDecimal(100));
    journal.conclude(SampleConclusions.value(hour(job, 0), job, new Quantile.Quantiles(values)));
    var entries = journal.results().list(null, Span.ALWAYS, 1);
    String document = journal.results().document(entries.get(0));
    assertThat(document).contains("[9007199254740993.01,100]");
    assertThat(ResultCsv.common(document)).contains(",9007199254740993.01,", ",100,");
    assertThat(StoredResults.inFull(journal.results(), entries)).contains("9007199254740993.01");
  }

  private static String metrics(Path folder, String jobs) throws IOException {
    ResultActionsFixture peer =
        new ResultActionsFixture(folder, "[outputs.graphs]\ntype = 'metrics'\n" + jobs);
    JobTerms job = job(new Rank(), Bounds.vector(List.of("spam"), 100));
    peer.conclude(SampleConclusions.value(hour(job, 0), job, new Rank.Ranks(List.of(3))));
    return peer.metrics();
  }

  @Test
  void aRankIsAmongTheMetricsOnlyIfItsJobIsNamed(@TempDir Path folder) throws IOException {
    assertThat(metrics(folder, "")).contains("sepia_aggregate_inputs").doesNotContain("spam");
    assertThat(metrics(folder, "jobs = ['total']\n"))
        .contains("sepia_aggregate{job_name=\"total\",series=\"spam\"} 3.0");
  }
}
