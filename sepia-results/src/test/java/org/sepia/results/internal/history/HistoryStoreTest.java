package org.sepia.results.internal.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.sepia.results.internal.store.SampleConclusions.ALL;
import static org.sepia.results.internal.store.SampleConclusions.SCANNERS;
import static org.sepia.results.internal.store.SampleConclusions.TOTAL;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;
import org.sepia.protocols.Distinct;
import org.sepia.protocols.Entropy;
import org.sepia.protocols.Sum;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.Findings;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.Notice;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.Snapshot;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.results.internal.store.SampleConclusions;
import org.sepia.results.internal.store.Span;

class HistoryStoreTest {
  private static final JobTerms PORTS =
      SampleConclusions.job(
          "ports", "flows", new Sum(), Bounds.vector(1000, 1000), Map.of("feature", "dst-port"));
  private static final JobTerms ENTROPY =
      SampleConclusions.job("entropy", "flows", new Entropy(), Bounds.vector(3, 100), Map.of());
  private static final JobTerms SEEN =
      SampleConclusions.job("seen", "flows", new Distinct(), Bounds.vector(3, 100), Map.of());
  private static final Edition EDITION =
      SampleConclusions.edition(
          1, SampleConclusions.START, 300, TOTAL, PORTS, ENTROPY, SEEN, SCANNERS);

  private final Database database = Database.inMemory();
  private final ResultJournal journal = SampleConclusions.journal(database);

  private static Batch batch(int window) {
    return SampleConclusions.batch(EDITION, window);
  }

  private void keep(int window, JobTerms job, Input input) {
    journal.history().keep(batch(window), job, LocalValue.of(job, input));
  }

  private JobHistory job(String name) {
    return journal.history().load("a").job(name).orElseThrow();
  }

  /** Each window as our value and the aggregate. */
  private List<String> pairs(String job, String name) {
    Series series = job(job).series(name).orElseThrow();
    return IntStream.range(0, series.size())
        .mapToObj(i -> series.local(i) + " of " + series.aggregate(i))
        .toList();
  }

  private int rows(String table) {
    return database.query("SELECT count(*) FROM " + table, row -> row.getInt(1)).get(0);
  }

  @Test
  void ourValueStandsBesideTheAggregateInWhateverOrderWindowsEnd() {
    keep(200, TOTAL, Input.vector(5, 0, 0));
    journal.conclude(SampleConclusions.sum(batch(200), TOTAL, ALL, 50, 0, 0));
    journal.conclude(SampleConclusions.sum(batch(1), TOTAL, List.of("b", "c", "d"), 20, 0, 0));
    keep(0, TOTAL, Input.vector(1, 0, 0));
    journal.conclude(new Conclusion.Failed(batch(0), TOTAL, "Too few.", false));
    assertThat(pairs("total", "position 0"))
        .containsExactly("1.0 of NaN", "NaN of 20.0", "5.0 of 50.0");
    assertThat(Findings.of(journal.history().load("a"), Detector.daily()).notices())
        .extracting(Notice::kind, Notice::start, Notice::end)
        .containsExactly(
            tuple(Notice.Kind.FAILED, batch(0).start(), batch(0).end()),
            tuple(Notice.Kind.ROSTER, batch(1).start(), batch(1).end()),
            tuple(Notice.Kind.GAP, batch(1).end(), batch(200).start()));
    assertThat(
            journal
                .history()
                .job("total", new Span(batch(1).start(), batch(200).start()))
                .orElseThrow()
                .timeline()
                .size())
        .isOne();
  }

  @Test
  void aResultReplacesAFailureButNotTheReverse() {
    keep(0, TOTAL, Input.vector(1, 0, 0));
    journal.conclude(new Conclusion.Failed(batch(0), TOTAL, "Not yet.", true));
    journal.conclude(SampleConclusions.sum(batch(0), TOTAL, ALL, 9, 0, 0));
    journal.conclude(new Conclusion.Failed(batch(0), TOTAL, "Late.", false));
    assertThat(pairs("total", "position 0")).containsExactly("1.0 of 9.0");
    assertThat(job("total").timeline().roster(0).inputs()).isEqualTo(ALL);
  }

  @Test
  void ourEntropyAndDistinctCountAreComputedInTheClear() {
    keep(0, ENTROPY, Input.vector(1, 3, 0));
    keep(0, SEEN, Input.vector(1, 3, 0));
    keep(1, ENTROPY, Input.vector(0, 0, 0));
    journal.conclude(
        SampleConclusions.value(
            batch(0),
            ENTROPY,
            new Entropy.Value(2, BigInteger.TEN, OptionalDouble.of(0.5), true, null, null)));
    journal.conclude(
        SampleConclusions.value(
            batch(1),
            ENTROPY,
            new Entropy.Value(2, BigInteger.ZERO, OptionalDouble.empty(), true, null, null)));
    journal.conclude(SampleConclusions.value(batch(0), SEEN, new Distinct.Count(3, true, null)));
    assertThat(pairs("entropy", "entropy")).containsExactly("0.375 of 0.5", "NaN of NaN");
    assertThat(pairs("seen", "distinct")).containsExactly("2.0 of 3.0");
  }

  @Test
  void aHistogramFollowsItsFirstBusyPositionsAndTheBusiestOther() {
    long[] ports = new long[1000];
    ports[443] = 90;
    journal.conclude(SampleConclusions.sum(batch(0), PORTS, ALL, ports));
    ports[23] = 700;
    journal.conclude(SampleConclusions.sum(batch(1), PORTS, ALL, ports));
    assertThat(pairs("ports", "port 443")).containsExactly("NaN of 90.0", "NaN of 90.0");
    assertThat(pairs("ports", Series.BUSIEST_OTHER)).containsExactly("NaN of 0.0", "NaN of 700.0");
    assertThat(pairs("ports", Series.TOTAL)).containsExactly("NaN of 90.0", "NaN of 790.0");
    assertThat(job("ports").snapshots().get(1).bins())
        .extracting(Snapshot.Bin::label)
        .containsExactly("port 23", "port 443");
  }

  @Test
  void ofOurKeysOnlyTheRevealedAreKept() {
    keep(
        0, SCANNERS, Input.events(Map.of(Key.parse("192.0.2.1"), 4L, Key.parse("192.0.2.99"), 5L)));
    journal.conclude(SampleConclusions.events(batch(0), 3, "192.0.2.1", "192.0.2.2"));
    assertThat(pairs("scanners", Series.EVENTS)).containsExactly("1.0 of 2.0");
    assertThat(job("scanners").snapshots().get(0).events())
        .extracting(Snapshot.Event::key, Snapshot.Event::localWeight)
        .containsExactly(tuple("192.0.2.1", 4L), tuple("192.0.2.2", null));
    assertThat(rows("locals")).isZero();
  }

  @Test
  void anInputWithoutAResultGoesWithItsShares() {
    keep(0, TOTAL, Input.vector(1, 2, 3));
    journal.history().expire(batch(0).expiry().minusSeconds(1));
    assertThat(rows("locals")).isOne();
    journal.history().expire(batch(0).expiry());
    assertThat(rows("locals")).isZero();
  }

  @Test
  void aSeriesContinuesUnderAnEditionWithOtherWindows() {
    journal.conclude(SampleConclusions.sum(batch(0), TOTAL, ALL, 1, 0, 0));
    Edition next = SampleConclusions.edition(2, batch(0).end(), 60, TOTAL);
    journal.conclude(SampleConclusions.sum(SampleConclusions.batch(next, 5), TOTAL, ALL, 2, 0, 0));
    assertThat(pairs("total", "position 0")).containsExactly("NaN of 1.0", "NaN of 2.0");
    assertThat(job("total").timeline().end(1)).isEqualTo(SampleConclusions.START.plusSeconds(360));
  }

  @Test
  void windowsReplayedUnderALaterEditionTakeTheirPlaceInTime() {
    journal.conclude(new Conclusion.Failed(batch(2), TOTAL, "Too few.", false));
    journal.conclude(SampleConclusions.sum(batch(3), TOTAL, ALL, 3, 0, 0));
    Edition next = SampleConclusions.edition(2, batch(3).end(), 300, TOTAL);
    for (int window : List.of(4, -70, 1, 2)) {
      journal.conclude(
          SampleConclusions.sum(
              SampleConclusions.batch(next, window), TOTAL, ALL, 100 + window, 0, 0));
    }
    assertThat(pairs("total", "position 0"))
        .containsExactly(
            "NaN of 30.0", "NaN of 101.0", "NaN of 102.0", "NaN of 3.0", "NaN of 104.0");
  }

  /** The stored format: a change to it needs a step in the journal's schema. */
  @Test
  void aBlockIsLaidOutAsDocumented() {
    SeriesBlock block = SeriesBlock.empty();
    block.put(1, 7, new double[] {2}, new double[] {3});
    ByteBuffer bytes = ByteBuffer.wrap(block.bytes()).order(ByteOrder.LITTLE_ENDIAN);
    assertThat(
            List.<Number>of(
                bytes.capacity(),
                bytes.getInt(4),
                bytes.getDouble(256),
                bytes.getDouble(264),
                bytes.getDouble(776)))
        .containsExactly(1280, 7, Double.NaN, 2.0, 3.0);
  }
}
