package org.sepia.results.internal.analysis;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sepia.protocol.ResultType;
import org.sepia.results.internal.analysis.Anomaly.Direction;
import org.sepia.results.internal.store.ResultShape;

/** Runs a detector along the series of one timeline. */
final class DetectorRun {
  private static final int FAILED = -1;

  /** A window outside its normal range. */
  record Outlier(int window, View view, Direction direction, double threshold, double size) {}

  private final Timeline timeline;
  private final Detector detector;

  /** For each window, a number that it shares with those over the same inputs. */
  private final int[] rosters;

  /** The windows with which the baselines start afresh. */
  private final BitSet fresh = new BitSet();

  DetectorRun(Timeline timeline, Detector detector) {
    this.timeline = timeline;
    this.detector = detector;
    rosters = new int[timeline.size()];
    Map<List<String>, Integer> numbers = new HashMap<>();
    for (int i = 0; i < rosters.length; i++) {
      Roster roster = timeline.roster(i);
      if (i > 0 && roster.equals(timeline.roster(i - 1))) {
        rosters[i] = rosters[i - 1];
      } else {
        numbers.putIfAbsent(roster.inputs(), numbers.size());
        rosters[i] = roster.failed() ? FAILED : numbers.getOrDefault(roster.inputs(), FAILED);
      }
      fresh.set(i, i == 0 || !timeline.terms(i).measuresAs(timeline.terms(i - 1)));
    }
  }

  /** The unusual windows in order. The band, if there is one, gets each range and verdict. */
  List<Outlier> run(Series series, View view, @Nullable Band band) {
    List<Outlier> outliers = new ArrayList<>();
    int from = 0;
    while (from < rosters.length) {
      int next = fresh.nextSetBit(from + 1);
      int to = next < 0 ? rosters.length : next;
      run(series, view, band, from, to, outliers);
      from = to;
    }
    return outliers;
  }

  private void run(
      Series series, View view, @Nullable Band band, int from, int to, List<Outlier> outliers) {
    double[] values = series.values(view);
    Scale scale = Scale.of(timeline.terms(from));
    Baseline baseline =
        detector instanceof Detector.Paper paper
            ? new PaperBaseline(scale, paper.training())
            : new DailyBaseline(scale, timeline.terms(from).windowSeconds());
    // A private result, and which of our keys are revealed, depend on the others too.
    ResultShape shape = timeline.terms(from).shape();
    boolean shared = view == View.AGGREGATE || shape.own() || shape.kind() == ResultType.Kind.ROWS;
    RosterShifts shifts = new RosterShifts();
    double noise = view == View.AGGREGATE ? series.noiseReach(timeline.terms(from)) : 0;
    for (int i = from; i < to; i++) {
      if (Double.isNaN(values[i]) || rosters[i] == FAILED) {
        note(band, i, rosters[i] == FAILED ? Verdict.NO_RESULT : Verdict.NO_VALUE);
        continue;
      }
      long second = timeline.startSecond(i);
      double level = scale.level(values[i]);
      boolean ranged = baseline.moveTo(second);
      note(band, i, ranged ? Verdict.NEW_ROSTER : Verdict.LEARNING); // unless it is judged below

      if (!shifts.take(shared ? rosters[i] : 0, second, level, baseline.centre(), ranged)) {
        continue;
      }
      double shift = shifts.amount();
      Direction direction = null;
      if (ranged && !shifts.changed()) {
        direction = baseline.judge(level - shift, shifts.doubt());
        if (direction != null || band != null) {
          double low = baseline.low(shifts.doubt()) + shift;
          double high = baseline.high(shifts.doubt()) + shift;
          if (noise
              > 0) { // a range that was learnt from few windows may not hold its rare extremes
            low = scale.level(scale.value(low) - noise);
            high = scale.level(scale.value(high) + noise);
            direction = level < low || level > high ? direction : null;
          }
          Verdict verdict = level < low || level > high ? Verdict.BORDERLINE : Verdict.NORMAL;
          if (direction != null) {
            verdict = Verdict.of(direction);
            double edge = direction == Direction.UP ? high : low;
            outliers.add(
                new Outlier(
                    i, view, direction, scale.value(edge), Math.exp(Math.abs(level - edge))));
          }
          if (band != null) {
            band.set(i, scale.value(low), scale.value(high));
            band.set(i, verdict);
          }
        }
      }
      baseline.learn(level - shift, direction != null);
    }
  }

  private static void note(@Nullable Band band, int window, Verdict verdict) {
    if (band != null) {
      band.set(window, verdict);
    }
  }
}
