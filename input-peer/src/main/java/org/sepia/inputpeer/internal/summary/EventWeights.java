package org.sepia.inputpeer.internal.summary;

import java.util.List;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.protocol.Input;

/** A feature as events: each value that occurs, with its total. */
final class EventWeights implements Accumulator {
  /** A value as a row, and then as an event, beside what grows with its length. */
  private static final int EVENT_BYTES = 132;

  private final Feature feature;
  private final HeavyKeys weights;
  private final Value probe = new Value();

  EventWeights(Feature feature) {
    this.feature = feature;
    weights = new HeavyKeys(value -> 2 * value.bytes() + EVENT_BYTES, feature::key);
  }

  @Override
  public void add(FlowRecord flow, long amount) {
    if (feature.extract(flow, probe)) {
      weights.add(probe, amount);
    }
  }

  HeavyKeys table() {
    return weights;
  }

  @Override
  public Input finish(String name, List<String> warnings) {
    return weights.events();
  }
}
