package org.sepia.internal.window;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.ImmutableLongArray;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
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
 * @param opened what the protocol opened, and then any {@link PrivateOutputs} under their pads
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

  /** The result as the protocol reads it, for anybody who was handed no private output. */
  public <R> Result<R> read(Protocol<R> protocol, Job job, Cost cost) {
    R value = protocol.read(job, inputs, new PrivateOutputs(protocol, job).common(this));
    return new Result<>(value, inputs, disqualified, clipped, cost);
  }

  /**
   * The result as one input peer reads it.
   *
   * @param pad that of its submission, or null if it has none
   * @return empty if it was handed private outputs, but not under this pad
   */
  public <R> Optional<Result<R>> readAs(
      String inputPeer, @Nullable Pad pad, Protocol<R> protocol, Job job, Cost cost) {
    PrivateOutputs outputs = new PrivateOutputs(protocol, job);
    if (!outputs.areFor(this, inputPeer)) {
      return Optional.of(read(protocol, job, cost));
    }
    return Optional.ofNullable(pad)
        .flatMap(own -> outputs.unmask(this, inputPeer, own))
        .map(own -> protocol.readPrivate(job, inputs, outputs.common(this), own))
        .map(value -> new Result<>(value, inputs, disqualified, clipped, cost));
  }
}
