package org.sepia.local.internal.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;
import org.sepia.results.internal.analysis.Anomaly;
import org.sepia.results.internal.analysis.Band;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.Findings;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.Series;
import org.sepia.results.internal.analysis.View;

/** Any anomaly in a week without the plot is false. Prints the rates of docs/demo.md. */
class FalseAlarmTest {
  private static final int SEEDS = Integer.getInteger("sepia.seeds", 3);

  /** One detector on one view. */
  private static final class Tally {
    final Detector detector;
    final View view;
    long alarms;
    long judgedHours;
    int weeks;
    int disturbedWeeks;

    Tally(Detector detector, View view) {
      this.detector = detector;
      this.view = view;
    }

    void add(History history) {
      long found = Findings.of(history, detector).anomalies().stream().filter(this::shows).count();
      alarms += found;
      weeks++;
      disturbedWeeks += Long.signum(found);
      for (JobHistory job : history.jobs()) {
        for (Series series : job.series()) {
          Band band = Band.of(job, series, view, detector);
          judgedHours +=
              IntStream.range(0, series.size()).filter(i -> !Double.isNaN(band.low(i))).count();
        }
      }
    }

    private boolean shows(Anomaly anomaly) {
      return (view == View.LOCAL ? anomaly.local() : anomaly.aggregate()) != null;
    }

    double perThousandDays() {
      return 1000.0 * 24 * alarms / judgedHours;
    }

    @Override
    public String toString() {
      return String.format(
          Locale.ROOT,
          "%s, %s: %d false alarms in %d series-days, %.2f per 1,000; %d of %d weeks had any",
          detector,
          view,
          alarms,
          judgedHours / 24,
          perThousandDays(),
          disturbedWeeks,
          weeks);
    }
  }

  @Test
  void quietTrafficRarelyRaisesAnAlarm() throws BadInputException {
    Tally dailyLocal = new Tally(Detector.daily(), View.LOCAL);
    Tally dailyAggregate = new Tally(Detector.daily(), View.AGGREGATE);
    Tally paperLocal = new Tally(Detector.paper(), View.LOCAL);
    Tally paperAggregate = new Tally(Detector.paper(), View.AGGREGATE);
    for (int seed = 1; seed <= SEEDS; seed++) {
      Map<DemoNetwork, History> week =
          InTheClear.week(new DemoTraffic(seed, false), PlantedEvents.windows());
      week.forEach(
          (network, history) -> {
            dailyLocal.add(history);
            paperLocal.add(history);
            if (network == PlantedEvents.FLOODED) { // all see one aggregate
              dailyAggregate.add(history);
              paperAggregate.add(history);
            }
          });
    }
    List.of(dailyLocal, dailyAggregate, paperLocal, paperAggregate).forEach(System.out::println);

    assertThat(dailyLocal.perThousandDays()).isLessThan(1).isLessThan(paperLocal.perThousandDays());
    assertThat(dailyAggregate.perThousandDays()).isLessThan(2);
    assertThat(paperLocal.perThousandDays()).isLessThan(60);
    assertThat(paperAggregate.perThousandDays()).isLessThan(60);
  }
}
