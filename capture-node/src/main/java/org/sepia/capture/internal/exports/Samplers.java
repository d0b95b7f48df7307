package org.sepia.capture.internal.exports;

import static org.sepia.capture.internal.exports.Element.DIRECTION;
import static org.sepia.capture.internal.exports.Element.INPUT;
import static org.sepia.capture.internal.exports.Element.OTHER_SELECTION;
import static org.sepia.capture.internal.exports.Element.OUTPUT;
import static org.sepia.capture.internal.exports.Element.PASSED_OVER;
import static org.sepia.capture.internal.exports.Element.POPULATION;
import static org.sepia.capture.internal.exports.Element.PROBABILITY;
import static org.sepia.capture.internal.exports.Element.SAMPLER;
import static org.sepia.capture.internal.exports.Element.SAMPLE_SIZE;
import static org.sepia.capture.internal.exports.Element.SAMPLING_INTERVAL;
import static org.sepia.capture.internal.exports.Element.SELECTED;
import static org.sepia.capture.internal.exports.Element.TEMPLATE;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sampling rates that exporters have announced in options records. */
final class Samplers {
  private static final int MOST_RATES = 65_536;
  private static final long LEAVING = 1;

  private enum Scope {
    SAMPLER,
    INTERFACE,
    /** An interface, for what leaves by it. */
    EGRESS,
    TEMPLATE,
    /** A rate that was announced for no sampler and no interface. */
    ALL,
    /** The one rate of everything announced, or 0 once two have differed. */
    AGREED,
    /** Sampling that was announced without its rate. */
    UNKNOWN
  }

  private record Key(ExportStream stream, Scope scope, long id) {}

  /** What a flow's rate may depend on. A sampler or direction that it does not give is -1. */
  private record Asked(
      ExportStream stream, int template, long sampler, long input, long output, long direction) {}

  private final LruMap<Key, Double> rates;
  private boolean announcedAny;

  // Neighbouring records mostly ask the same, so the latest answer is kept.
  private @Nullable Asked asked;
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

  /** Whether a record says that not every packet is taken, with or without the rate. */
  static boolean describesSampling(RecordValues fields) {
    return (fields.get(SELECTED)
            | fields.get(PASSED_OVER)
            | fields.get(SAMPLE_SIZE)
            | fields.get(POPULATION)
            | fields.get(PROBABILITY)
            | fields.get(OTHER_SELECTION))
        != 0;
  }

  /**
   * Notes the rate in an options record, for its own stream first and the exporter's others next.
   */
  void learn(ExportStream stream, RecordValues fields) {
    double rate = statedRate(fields);
    if (rate > 0 || describesSampling(fields)) {
      asked = null;
      announcedAny = true;
      for (ExportStream each : List.of(stream, stream.onAnyPort(), stream.inAnyDomain())) {
        Key key = key(each, fields);
        if (rate > 0) {
          learn(key, rate);
        } else if (rates.get(key) == null) {
          rates.put(key, 0.0); // so that it does not take another's
          rates.put(new Key(each, Scope.UNKNOWN, 0), 0.0);
        }
      }
    }
  }

  private static Key key(ExportStream stream, RecordValues options) {
    long input = options.get(INPUT);
    long output = options.get(OUTPUT);
    if (options.has(SAMPLER)) {
      return new Key(stream, Scope.SAMPLER, options.get(SAMPLER));
    } else if (options.get(DIRECTION) == LEAVING && (input | output) != 0) {
      return new Key(stream, Scope.EGRESS, output != 0 ? output : input);
    } else if (input != 0) {
      return new Key(stream, Scope.INTERFACE, input);
    } else if (output != 0) {
      return new Key(stream, Scope.EGRESS, output);
    }
    long template = options.get(TEMPLATE);
    return new Key(stream, template != 0 ? Scope.TEMPLATE : Scope.ALL, template);
  }

  private void learn(Key key, double rate) {
    ExportStream stream = key.stream();
    Key agreed = new Key(stream, Scope.AGREED, 0);
    Double before = rates.get(agreed);
    // If the agreed rate was this key's, the operator has changed it.
    boolean agrees =
        before == null || before == rate || (before > 0 && before.equals(rates.get(key)));
    rates.put(agreed, agrees ? rate : 0);
    rates.put(key, rate);
  }

  /** The rate of a flow record, or 0 if none is known. */
  double rate(ExportStream stream, int template, RecordValues fields) {
    double stated = statedRate(fields);
    if (stated > 0) {
      return stated;
    }
    if (!announcedAny) {
      return 0;
    }
    Asked flow =
        new Asked(
            stream,
            template,
            fields.has(SAMPLER) ? fields.get(SAMPLER) : -1,
            fields.get(INPUT),
            fields.get(OUTPUT),
            fields.has(DIRECTION) ? fields.get(DIRECTION) : -1);
    if (!flow.equals(asked)) {
      asked = flow;
      answer = announced(stream, flow);
      answer = answer > 0 ? answer : announced(stream.onAnyPort(), flow);
      answer = answer > 0 ? answer : announced(stream.inAnyDomain(), flow);
    }
    return answer;
  }

  private double announced(ExportStream stream, Asked flow) {
    Double agreed = rates.get(new Key(stream, Scope.AGREED, 0));
    if (agreed == null) {
      return 0;
    }
    // A flow is sampled at the interface where it is metered.
    boolean leaving = flow.direction() == LEAVING;
    Double rate = rates.get(new Key(stream, Scope.SAMPLER, flow.sampler()));
    if (leaving) {
      rate = or(rate, stream, Scope.EGRESS, flow.output());
    }
    rate = or(rate, stream, Scope.INTERFACE, leaving ? flow.output() : flow.input());
    if (flow.direction() == -1) {
      rate = or(rate, stream, Scope.EGRESS, flow.output());
    }
    rate = or(rate, stream, Scope.TEMPLATE, flow.template());
    rate = or(rate, stream, Scope.ALL, 0);
    // A flow that names a sampler never takes the rate of another.
    return rate != null ? rate : flow.sampler() == -1 ? agreed : 0;
  }

  private @Nullable Double or(@Nullable Double found, ExportStream stream, Scope scope, long id) {
    return found != null ? found : rates.get(new Key(stream, scope, id));
  }

  boolean samplesAtUnknownRate(ExportStream stream) {
    return announcedAny && rates.get(new Key(stream.inAnyDomain(), Scope.UNKNOWN, 0)) != null;
  }

  /** Whether the exporter has announced any sampling. */
  boolean samples(ExportStream stream) {
    return samplesAtUnknownRate(stream)
        || (announcedAny && rates.get(new Key(stream.inAnyDomain(), Scope.AGREED, 0)) != null);
  }
}
