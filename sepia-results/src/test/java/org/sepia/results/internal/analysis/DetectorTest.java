package org.sepia.results.internal.analysis;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.math.Stats;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.sepia.protocol.Protocol;
import org.sepia.protocols.Entropy;
import org.sepia.protocols.Sum;
import org.sepia.results.internal.analysis.Anomaly.Direction;
import org.sepia.results.internal.analysis.Anomaly.Scope;
import org.sepia.results.internal.store.SampleConclusions;

/** On nine generated days of five-minute windows, in which our traffic is a fiftieth of all. */
class DetectorTest {
  private static final int DAY = 288;
  private static final int SIZE = 9 * DAY;
  private static final int NOON = 7 * DAY + DAY / 2;
  private static final int NIGHT = 7 * DAY;
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  private static final Roster ALL =
      new Roster(List.of("a", "b", "c", "d"), List.of(), List.of(), null);
  private static final Roster WITHOUT_D =
      new Roster(List.of("a", "b", "c"), List.of("d"), List.of(), null);

  private final double[] ours = new double[SIZE];
  private final double[] all = new double[SIZE];
  private final Roster[] rosters = new Roster[SIZE];
  private final StoredTerms[] terms = new StoredTerms[SIZE];

  DetectorTest() {
    Random random = new Random(1);
    for (int i = 0; i < SIZE; i++) {
      double cycle = 1 - 0.5 * Math.cos(2 * Math.PI * i / DAY);
      ours[i] = 10_000 * cycle * Math.exp(0.05 * random.nextGaussian());
      all[i] = 500_000 * cycle * Math.exp(0.02 * random.nextGaussian());
    }
    Arrays.fill(rosters, ALL);
    Arrays.fill(terms, terms(1, new Sum(), Map.of()));
  }

  static Stream<Detector> detectors() {
    return Stream.of(Detector.daily(), Detector.paper());
  }

  private static StoredTerms terms(
      int edition, Protocol<?> protocol, Map<String, String> settings) {
    return new StoredTerms(
        "test",
        edition,
        "job",
        protocol.name(),
        "",
        300,
        settings,
        List.of(),
        SampleConclusions.shape(protocol));
  }

  private static Instant at(int window) {
    return START.plusSeconds(300L * window);
  }

  private static void scale(double[] values, int from, int count, double factor) {
    for (int i = from; i < from + count; i++) {
      values[i] *= factor;
    }
  }

  private JobHistory job() {
    long[] starts = IntStream.range(0, SIZE).mapToLong(i -> at(i).getEpochSecond()).toArray();
    return new JobHistory(
        terms[SIZE - 1],
        new Timeline(starts, rosters, terms),
        List.of(new Series("flows", ours, all)),
        List.of());
  }

  private Findings find(Detector detector) {
    return Findings.of(new History("test", "a", List.of(job())), detector);
  }

  @ParameterizedTest
  @MethodSource("detectors")
  void quietTrafficHasNothingToShow(Detector detector) {
    assertThat(find(detector)).isEqualTo(new Findings(List.of(), List.of()));
  }

  @ParameterizedTest
  @MethodSource("detectors")
  void tellsJustUsFromTheOthersAndFromEveryone(Detector detector) {
    scale(ours, NOON - DAY, 6, 4);
    scale(all, NOON, 6, 4);
    scale(ours, NOON + DAY, 6, 4);
    scale(all, NOON + DAY, 6, 4);
    assertThat(find(detector).anomalies())
        .extracting(Anomaly::scope, Anomaly::start, Anomaly::end, Anomaly::direction, Anomaly::lead)
        .containsExactly(
            tuple(
                Scope.LOCAL_ONLY, at(NOON - DAY), at(NOON - DAY + 6), Direction.UP, Duration.ZERO),
            tuple(Scope.GLOBAL_ONLY, at(NOON), at(NOON + 6), Direction.UP, Duration.ZERO),
            tuple(Scope.BOTH, at(NOON + DAY), at(NOON + DAY + 6), Direction.UP, Duration.ZERO));
  }

  @ParameterizedTest
  @MethodSource("detectors")
  void theLeadIsHowMuchEarlierTheAggregateShowedIt(Detector detector) {
    scale(all, NOON, 36, 4);
    scale(ours, NOON + 24, 12, 4);
    scale(ours, NOON + DAY, 12, 4);
    scale(all, NOON + DAY + 6, 6, 4);
    assertThat(find(detector).anomalies())
        .extracting(Anomaly::scope, Anomaly::lead)
        .containsExactly(tuple(Scope.BOTH, Duration.ofHours(2)), tuple(Scope.BOTH, Duration.ZERO));
  }

  @Test
  void thePapersSizeIsTheValueOverTheMeanPlusThreeDeviationsOfFourDays() {
    Stats training = Stats.of(Arrays.copyOf(ours, 4 * DAY));
    double threshold = training.mean() + 3 * training.sampleStandardDeviation();
    ours[NOON - DAY] = threshold * 0.999;
    ours[NOON] = threshold * 1.001;
    ours[NOON + 1] = threshold * 11.7;
    Anomaly anomaly = Iterables.getOnlyElement(find(Detector.paper()).anomalies());
    Anomaly.Excursion local = requireNonNull(anomaly.local());
    assertThat(anomaly.start()).isEqualTo(at(NOON));
    assertThat(local.peak()).isEqualTo(at(NOON + 1));
    assertThat(local.threshold()).isCloseTo(threshold, within(0.01));
    assertThat(anomaly.size()).isCloseTo(11.7, within(0.01));
  }

  @Test
  void aDropsSizeIsTheThresholdOverTheValue() {
    scale(all, NOON, 3, 0.1);
    Anomaly anomaly = Iterables.getOnlyElement(find(Detector.daily()).anomalies());
    Anomaly.Excursion drop = requireNonNull(anomaly.aggregate());
    assertThat(anomaly.direction()).isEqualTo(Direction.DOWN);
    assertThat(drop.size())
        .isCloseTo(drop.threshold() / drop.value(), withinPercentage(0.1))
        .isBetween(5.0, 10.0);
  }

  @Test
  void onlyTheDailyDetectorSeesNoonsTrafficAtNight() {
    scale(all, NIGHT, 6, 3);
    assertThat(find(Detector.daily()).anomalies())
        .extracting(Anomaly::start)
        .containsExactly(at(NIGHT));
    assertThat(find(Detector.paper()).anomalies()).isEmpty();
  }

  @Test
  void aFloodInTheFirstDaysBlindsOnlyThePapersDetector() {
    scale(all, 3 * DAY + DAY / 2, 24, 100);
    scale(all, NOON, 6, 4);
    assertThat(find(Detector.daily()).anomalies())
        .extracting(Anomaly::start)
        .containsExactly(at(3 * DAY + DAY / 2), at(NOON));
    assertThat(find(Detector.paper()).anomalies()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("detectors")
  void thereIsNoVerdictDuringTraining(Detector detector) {
    int trained = (int) detector.training().toDays() * DAY;
    Band band = Band.of(job(), job().series().get(0), View.AGGREGATE, detector);
    assertThat(band.high(trained - 1)).isNaN();
    assertThat(all[trained + 24]).isBetween(band.low(trained + 24), band.high(trained + 24));
  }

  @ParameterizedTest
  @MethodSource("detectors")
  void aChangeOfRosterIsANoticeAndNoAnomaly(Detector detector) {
    scale(all, 0, NOON, 0.2); // d is four fifths of all
    Arrays.fill(rosters, 0, NOON, WITHOUT_D);
    scale(all, NOON + 100, 50, 0.2);
    Arrays.fill(rosters, NOON + 100, NOON + 150, WITHOUT_D);
    assertThat(find(detector).anomalies()).isEmpty();
    assertThat(find(detector).notices())
        .containsExactly(
            new Notice("job", Notice.Kind.ROSTER, at(0), at(NOON), "The result is without d."),
            new Notice(
                "job",
                Notice.Kind.ROSTER,
                at(NOON + 100),
                at(NOON + 150),
                "The result is without d."));
    Arrays.fill(rosters, ALL);
    assertThat(find(detector).anomalies()).as("the same values over one roster").isNotEmpty();
  }

  @ParameterizedTest
  @MethodSource("detectors")
  void anAnomalyShowsAlthoughAMemberIsMissing(Detector detector) {
    scale(all, NOON - 50, 100, 0.7);
    Arrays.fill(rosters, NOON - 50, NOON + 50, WITHOUT_D);
    scale(all, NOON, 6, 5);
    assertThat(find(detector).anomalies()).extracting(Anomaly::start).containsExactly(at(NOON));
  }

  @ParameterizedTest
  @MethodSource("detectors")
  void aFailedWindowIsANoticeAndNoAnomaly(Detector detector) {
    Arrays.fill(rosters, NOON, NOON + 12, new Roster(List.of(), List.of(), List.of(), "Too few."));
    Arrays.fill(all, NOON, NOON + 12, Double.NaN);
    assertThat(find(detector))
        .isEqualTo(
            new Findings(
                List.of(),
                List.of(
                    new Notice("job", Notice.Kind.FAILED, at(NOON), at(NOON + 12), "Too few."))));
  }

  @ParameterizedTest
  @MethodSource("detectors")
  void newTermsStartAfreshButANewEditionAloneDoesNot(Detector detector) {
    scale(all, NOON, SIZE - NOON, 1000);
    Arrays.fill(terms, NOON, SIZE, terms(2, new Sum(), Map.of("count", "bytes")));
    assertThat(find(detector).anomalies()).isEmpty();
    assertThat(find(detector).notices())
        .extracting(Notice::kind)
        .containsExactly(Notice.Kind.TERMS);
    Arrays.fill(terms, NOON, SIZE, terms(2, new Sum(), Map.of()));
    assertThat(find(detector).anomalies()).extracting(Anomaly::start).containsExactly(at(NOON));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      length=8          | length=8;format=2;exact-keys=0;options.precision=30 | true
      keys=[IPV4]       | keys=[IPV4];format=2;exact-keys=0                   | true
      format=2;tlp=red  | format=2;tlp=green                                  | true
      keys=[IPV4, TEXT] | keys=[IPV4, TEXT];format=2;exact-keys=1             | true
      keys=[IPV4, TEXT] | keys=[IPV4, TEXT];format=2;exact-keys=0             | false
      length=8          | length=9;format=2                                   | false
      length=8          | length=8;format=2;filter=proto tcp                  | false
      format=2;options.k=1 | format=2;options.k=2                             | false
      """)
  void aSeriesGoesOnAcrossFormatsWhereTheSameIsMeasured(
      String before, String after, boolean goesOn) {
    Splitter.MapSplitter settings = Splitter.on(';').withKeyValueSeparator('=');
    Arrays.fill(terms, 0, NOON, terms(1, new Sum(), settings.split(before)));
    Arrays.fill(terms, NOON, SIZE, terms(2, new Sum(), settings.split(after)));
    scale(all, NOON, 3, 1000);
    assertThat(find(Detector.daily()).anomalies()).hasSize(goesOn ? 1 : 0);
    assertThat(terms[0].measuresAs(terms[NOON])).isEqualTo(goesOn);
  }

  @Test
  void aFewEventsWhereThereWereNoneAreChance() {
    Arrays.fill(all, 0);
    Arrays.fill(all, NOON - DAY, NOON - DAY + 3, 2);
    Arrays.fill(all, NOON, NOON + 3, 40);
    assertThat(find(Detector.daily()).anomalies())
        .extracting(Anomaly::start)
        .containsExactly(at(NOON));
  }

  @Test
  void anEntropyCloseToOneCanStillRise() {
    Arrays.fill(terms, terms(1, new Entropy(), Map.of("options.q", "2")));
    Arrays.fill(ours, Double.NaN);
    Arrays.fill(all, 0.99);
    Arrays.fill(all, NOON, NOON + 3, 0.999);
    assertThat(find(Detector.daily()).anomalies())
        .extracting(Anomaly::scope, Anomaly::direction)
        .containsExactly(tuple(Scope.GLOBAL_ONLY, Direction.UP));
  }
}
