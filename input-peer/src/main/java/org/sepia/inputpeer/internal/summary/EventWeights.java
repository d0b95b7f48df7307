package org.sepia.inputpeer.internal.summary;

import com.google.common.collect.ImmutableMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

/** A feature as events: each value that occurs, with its total. Only a new value allocates. */
final class EventWeights implements Accumulator {
  private static final class Weight {
    long total;
  }

  private final Feature feature;
  private final Count count;
  private final Map<Value, Weight> weights = new HashMap<>();
  private final Value probe = new Value();

  EventWeights(Feature feature, Count count) {
    this.feature = feature;
    this.count = count;
  }

  @Override
  public void add(FlowRecord flow) {
    if (feature.extract(flow, probe)) {
      add(probe, count.of(flow));
    }
  }

  private void add(Value value, long amount) {
    Weight weight = weights.get(value);
    if (weight == null) {
      weight = new Weight();
      weights.put(value.copy(), weight);
    }
    weight.total = Accumulator.sum(weight.total, amount);
  }

  long shed(long limit) {
    if (weights.size() <= limit) {
      return 0;
    }
    long[] totals = weights.values().stream().mapToLong(weight -> weight.total).sorted().toArray();
    int kept = (int) (limit / 2);
    long lightestKept = totals[totals.length - kept];
    weights.values().removeIf(weight -> weight.total < lightestKept);
    for (Iterator<Weight> ties = weights.values().iterator(); weights.size() > kept; ) {
      if (ties.next().total == lightestKept) {
        ties.remove();
      }
    }
    return (long) totals.length - kept;
  }

  @Override
  public void merge(Accumulator other) {
    ((EventWeights) other).weights.forEach((value, weight) -> add(value, weight.total));
  }

  @Override
  public Input finish(String name, List<String> warnings) {
    ImmutableMap.Builder<Key, Long> events = ImmutableMap.builderWithExpectedSize(weights.size());
    weights.forEach((value, weight) -> events.put(feature.key(value), weight.total));
    return Input.events(events.buildOrThrow());
  }
}
