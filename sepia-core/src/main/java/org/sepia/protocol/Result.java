package org.sepia.protocol;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;
import org.sepia.mpc.Cost;

/**
 * How a window ended, as an input peer sees it.
 *
 * @param <R> the protocol's result
 * @param value what the protocol computed
 * @param inputs the input peers whose data it covers
 * @param disqualified the input peers left out by verification, each with the check it failed
 * @param clipped whether some input was cut down to the job's bounds; whose is not known
 * @param cost what it cost the busiest privacy peer
 */
public record Result<R>(
    R value, List<String> inputs, Map<String, String> disqualified, boolean clipped, Cost cost) {
  /** Copies the collections. */
  public Result {
    inputs = List.copyOf(inputs);
    disqualified = ImmutableMap.copyOf(disqualified);
  }
}
