package org.sepia.capture.internal.exports;

import static org.sepia.capture.internal.exports.Element.INPUT;
import static org.sepia.capture.internal.exports.Element.PASSED_OVER;
import static org.sepia.capture.internal.exports.Element.POPULATION;
import static org.sepia.capture.internal.exports.Element.PROBABILITY;
import static org.sepia.capture.internal.exports.Element.SAMPLER;
import static org.sepia.capture.internal.exports.Element.SAMPLE_SIZE;
import static org.sepia.capture.internal.exports.Element.SAMPLING_INTERVAL;
import static org.sepia.capture.internal.exports.Element.SELECTED;

import org.jspecify.annotations.Nullable;

/** The sampling rates that exporters have announced in options records. */
final class Samplers {
  private static final int MOST_RATES = 65_536;

  private enum Scope {
    SAMPLER,
    INTERFACE,
    /** A rate that was announced for no sampler and no interface. */
    ALL,
    /** The one rate of everything announced, or 0 once two have differed. */
    AGREED
  }

  private record Key(ExportStream stream, Scope scope, long id) {}

  private final LruMap<Key, Double> rates;

  // Neighbouring records mostly ask the same, so the latest answer is kept.
  private @Nullable ExportStream askedOrigin;
  private long askedSampler;
  private long askedInput;
  private double answer;

  Samplers(ExportProblemCounts problems) {
    rates = new LruMap<>(MOST_RATES, problems);
  }

  /** The rate that a record itself states, in whichever spelling, or 0. */
  static double statedRate(RecordValues fields) {
    double rate = fields.get(SAMPLING_INTERVAL);
    if (fields.get(SAMPLE_SIZE) > 0 && fields.get(POPULATION) > 0) {
      rate = (double) fields.get(POPULATION) / fields.get(SAMPLE_SIZE);
    } else if (fields.get(PROBABILITY) > 0) {
      rate = 1 / Double.longBitsToDouble(fields.get(PROBABILITY));
    } else if (rate == 0 && fields.get(SELECTED) > 0 && fields.has(PASSED_OVER)) {
      rate = 1 + (double) fields.get(PASSED_OVER) / fields.get(SELECTED);
    }
    return rate >= 1 && rate <= ExportOptions.HIGHEST_RATE ? rate : 0;
  }

  /**
   * Notes the rate in an options record, for its own stream first and the exporter's others next.
   */
  void learn(ExportStream stream, RecordValues fields) {
    double rate = statedRate(fields);
    if (rate > 0) {
      askedOrigin = null;
      learn(stream, fields, rate);
      learn(stream.onAnyPort(), fields, rate);
      learn(stream.inAnyDomain(), fields, rate);
    }
  }

  private void learn(ExportStream stream, RecordValues fields, double rate) {
    Key key =
        fields.has(SAMPLER)
            ? new Key(stream, Scope.SAMPLER, fields.get(SAMPLER))
            : new Key(
                stream, fields.get(INPUT) == 0 ? Scope.ALL : Scope.INTERFACE, fields.get(INPUT));
    Key agreed = new Key(stream, Scope.AGREED, 0);
    Double before = rates.get(agreed);
    // If the agreed rate was this key's, the operator has changed it.
    boolean agrees = before == null || before == rate || before.equals(rates.get(key));
    rates.put(agreed, agrees ? rate : 0);
    rates.put(key, rate);
  }

  /** The rate of a flow record, or 0 if none is known. */
  double rate(ExportStream stream, RecordValues fields) {
    double stated = statedRate(fields);
    if (stated > 0) {
      return stated;
    }
    long sampler = fields.has(SAMPLER) ? fields.get(SAMPLER) : -1;
    long input = fields.get(INPUT);
    if (!stream.equals(askedOrigin) || sampler != askedSampler || input != askedInput) {
      askedOrigin = stream;
      askedSampler = sampler;
      askedInput = input;
      answer = announced(stream, sampler, input);
      answer = answer > 0 ? answer : announced(stream.onAnyPort(), sampler, input);
      answer = answer > 0 ? answer : announced(stream.inAnyDomain(), sampler, input);
    }
    return answer;
  }

  private double announced(ExportStream stream, long sampler, long input) {
    if (rates.get(new Key(stream, Scope.AGREED, 0)) == null) {
      return 0;
    }
    Double rate = rates.get(new Key(stream, Scope.SAMPLER, sampler));
    if (rate == null) {
      rate = rates.get(new Key(stream, Scope.INTERFACE, input));
    }
    if (rate == null) {
      rate = rates.get(new Key(stream, Scope.ALL, 0));
    }
    // A flow that names a sampler never takes the rate of another.
    if (rate == null && sampler == -1) {
      rate = rates.get(new Key(stream, Scope.AGREED, 0));
    }
    return rate == null ? 0 : rate;
  }

  /** Whether the exporter has announced any rate. */
  boolean samples(ExportStream stream) {
    return rates.get(new Key(stream.inAnyDomain(), Scope.AGREED, 0)) != null;
  }
}
