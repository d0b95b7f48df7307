package org.sepia.inputpeer.internal.summary;

import java.util.List;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.protocol.Input;

/** A feature as events: each value that occurs, with its total. Only a new value allocates. */
final class EventWeights implements Accumulator {
  /** What a value costs again when it becomes an event, beside its own bytes. */
  private static final int EVENT_BYTES = 60;

  private final Feature feature;
  private final HeavyKeys<Value> weights =
      new HeavyKeys<>(Value::copy, value -> 2 * value.bytes() + EVENT_BYTES);
  private final Value probe = new Value();

  EventWeights(Feature feature) {
    this.feature = feature;
  }

  @Override
  public void add(FlowRecord flow, long amount) {
    if (feature.extract(flow, probe)) {
      weights.add(probe, amount);
    }
  }

  HeavyKeys<?> table() {
    return weights;
  }

  @Override
  public Input finish(String name, List<String> warnings) {
    return weights.events(feature::key);
  }
}
