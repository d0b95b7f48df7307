package org.sepia.internal.window;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.ImmutableLongArray;
import java.util.List;
import java.util.Map;
import org.sepia.mpc.Cost;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.Result;

/**
 * What the privacy peers tell the input peers about a window. Honest ones all report the same.
 *
 * @param inputs the input peers whose data it covers, in the roster's order
 * @param disqualified those that verification left out, each with the check it failed
 * @param clipped whether any input was clipped
 * @param opened what the protocol opened
 */
public record Outcome(
    List<String> inputs,
    Map<String, String> disqualified,
    boolean clipped,
    ImmutableLongArray opened) {
  /** Copies the collections. */
  public Outcome {
    inputs = List.copyOf(inputs);
    disqualified = ImmutableMap.copyOf(disqualified);
  }

  /** The result as the protocol reads it. */
  public <R> Result<R> read(Protocol<R> protocol, Job job, Cost cost) {
    R value = protocol.read(job, inputs, opened.toArray());
    return new Result<>(value, inputs, disqualified, clipped, cost);
  }
}
