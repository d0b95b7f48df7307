package org.sepia.capture.internal.exports;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.capture.internal.exports.ExportMessages.NOW;
import static org.sepia.capture.internal.exports.ExportMessages.ipfix;
import static org.sepia.capture.internal.exports.ExportMessages.record;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;

/** Which counters and which rate a record is counted by. Records are pairs of element and value. */
class ExportCountersTest {
  private final ExportProblemCounts problems = new ExportProblemCounts();
  private final RunningTotals totals = new RunningTotals();
  private ExportDecoder decoder = new ExportDecoder(ExportOptions.DEFAULT, totals, problems);

  private FlowRecord send(boolean options, long... pairs) {
    byte[] data = ipfix(0, record(options, pairs)).array();
    decoder.decode(
        requireNonNull(ExportFormat.of(data, 0, data.length, data.length)),
        new Datagram(new Prefix(4, 0, 1, 32), 1, NOW, data, 0, data.length));
    FlowRecord flow = new FlowRecord();
    assertThat(decoder.next(flow)).isEqualTo(!options);
    return flow;
  }

  private long bytes(long... pairs) {
    return send(false, pairs).scaledBytes();
  }

  private double rate(long... pairs) {
    return send(false, pairs).samplingRate;
  }

  @ParameterizedTest
  @CsvSource({
    "1,2,false", "23,24,false", "231,298,false", "352,430,false", "417,2,false", "401,402,false",
    "20,19,false", "85,86,true", "171,172,true", "353,431,true", "420,86,true", "175,174,true"
  })
  void everyCounterIsReadAndATotalAddsOnlyWhatIsNew(int bytes, int packets, boolean running) {
    assertThat(bytes(bytes, 1000, packets, 10)).isEqualTo(1000);
    FlowRecord second = send(false, bytes, 3000, packets, 30);
    assertThat(List.of(second.scaledBytes(), second.scaledPackets()))
        .isEqualTo(running ? List.of(2000L, 20L) : List.of(3000L, 30L));
    assertThat(problems.warnings("a")).isEmpty();
  }

  @Test
  void onlyTheBestCounterCounts() {
    assertThat(bytes(23, 7, 352, 8, 1, 5)).isEqualTo(5);
    assertThat(bytes(1, 7, 23, 7)).isEqualTo(7);
    assertThat(problems.count(ExportProblem.REVERSE_COUNTERS)).isOne();
    assertThat(bytes(85, 900, 1, 0)).isZero();
    assertThat(bytes(20, 0, 85, 900)).isEqualTo(900);
  }

  @Test
  void aMissingCounterIsReported() {
    assertThat(bytes(132, 500, 7, 80)).isZero();
    assertThat(bytes(2, 3)).isZero();
    assertThat(problems.byName()).containsEntry("no_counters", 1L).containsEntry("one_counter", 1L);
  }

  @ParameterizedTest
  @ValueSource(ints = {7, 10, 22, 58, 148, 150, 152})
  void theTotalsOfAnotherFlowOrAnotherStartAreItsOwn(int key) {
    assertThat(bytes(key, 1, 85, 100)).isEqualTo(100);
    assertThat(bytes(key, 2, 85, 200)).isEqualTo(200);
    assertThat(bytes(key, 1, 85, 250)).isEqualTo(150);
  }

  @Test
  void aTotalEndsWithItsFlowButAnIdleFlowMayGoOn() {
    assertThat(bytes(85, 100, 136, 2)).isEqualTo(100);
    assertThat(bytes(85, 150, 136, 3)).isEqualTo(50);
    assertThat(bytes(85, 150, 136, 1)).isEqualTo(150);
    assertThat(bytes(85, 150, 136, 1)).isEqualTo(150);
    assertThat(bytes(152, NOW, 85, 100, 136, 1)).isEqualTo(100);
    assertThat(bytes(152, NOW, 85, 150, 136, 1)).isEqualTo(50);
  }

  @Test
  void aSmallerTotalWasOvertakenOrResetOrHasWrapped() {
    assertThat(bytes(153, NOW - 2000, 85, 300, 86, 3)).isEqualTo(300);
    assertThat(bytes(153, NOW - 3000, 85, 200, 86, 2)).isZero();
    assertThat(bytes(153, NOW - 1000, 85, 400, 86, 4)).isEqualTo(100);
    assertThat(bytes(153, NOW, 85, 100, 86, 1)).isEqualTo(100);
    assertThat(bytes(7, 1, 85, (1L << 32) - 1000, 86, 4_000_000)).isPositive();
    assertThat(bytes(7, 1, 85, 500, 86, 4_000_001)).isEqualTo(1500);
    assertThat(bytes(7, 1, 85, 600, 86, 4_000_002)).isEqualTo(100);
  }

  @Test
  void aTotalThatMayHaveBeenReportedBeforeTheFirstDatagramIsReported() {
    FlowRecord first = send(false, 152, NOW - 3_600_000, 85, 100);
    assertThat(first.scaledBytes()).isEqualTo(100);
    assertThat(first.earlierTotal).isTrue();
    decoder = new ExportDecoder(ExportOptions.DEFAULT, totals, problems); // the next capture
    assertThat(bytes(152, NOW - 3_600_000, 85, 130)).isEqualTo(30);
    assertThat(problems.count(ExportProblem.EARLIER_TOTALS)).isOne();
  }

  @Test
  void aFlowTakesTheRateOfTheInterfaceOrTemplateThatMeteredIt() {
    send(true, 10, 1, 34, 100);
    send(true, 10, 2, 34, 200);
    send(true, 14, 3, 34, 300);
    send(true, 10, 1, 61, 1, 34, 400);
    assertThat(rate(10, 1, 14, 2, 61, 0)).isEqualTo(100);
    assertThat(rate(10, 1, 14, 2, 61, 1)).isEqualTo(200);
    assertThat(rate(10, 1, 14, 3, 61, 1)).isEqualTo(300);
    assertThat(rate(10, 9, 14, 3)).isEqualTo(300);
    assertThat(rate(10, 2, 14, 1, 61, 1)).isEqualTo(400);
    assertThat(problems.count(ExportProblem.UNKNOWN_RATE)).isZero();
    assertThat(rate(10, 1, 14, 9, 61, 1)).isEqualTo(1);
    assertThat(problems.count(ExportProblem.UNKNOWN_RATE)).isOne();
    send(true, 145, 300, 34, 500);
    send(true, 145, 301, 34, 600);
    assertThat(rate(10, 9)).isEqualTo(500);
  }

  @ParameterizedTest
  @ValueSource(ints = {305, 306, 307, 308, 309, 310, 332, 397})
  void samplingWithoutItsRateIsReported(int element) {
    assertThat(rate(element, 1000)).isEqualTo(1);
    send(true, 149, 1, element, 1000);
    assertThat(rate(1, 40)).isEqualTo(1);
    assertThat(rate(302, 0)).isEqualTo(1);
    assertThat(problems.count(ExportProblem.UNKNOWN_RATE)).isEqualTo(3);
  }
}
