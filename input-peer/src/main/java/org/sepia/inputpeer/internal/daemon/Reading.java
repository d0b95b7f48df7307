package org.sepia.inputpeer.internal.daemon;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;
import java.util.Map;
import org.sepia.net.internal.edition.JobTerms;
import org.sepia.protocol.Input;

/**
 * What one input peer has for a batch. All of it is private.
 *
 * @param inputs by job, before any clipping
 * @param withheld how many records or keys the never-share list kept out
 * @param warnings sentences on what else was left out, for the peer's own operator
 */
public record Reading(Map<String, Input> inputs, long withheld, List<String> warnings) {
  public Reading {
    inputs = Map.copyOf(inputs);
    warnings = List.copyOf(warnings);
  }

  /** With nothing left out. */
  public static Reading of(Map<String, Input> inputs) {
    return new Reading(inputs, 0, List.of());
  }

  /**
   * A job's input as it is shared: cut down to the bounds, if need be.
   *
   * @throws IllegalArgumentException if it does not fit, and the job allows no clipping
   */
  public Input shared(JobTerms job) {
    return fits(job) ? input(job) : job.layout().job().bounds().clip(input(job));
  }

  /** Whether a job's input needs no clipping. Throws as {@link #shared} does. */
  public boolean fits(JobTerms job) {
    Input input = input(job);
    try {
      return job.layout().fits(input);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "The data does not fit the job %s. %s".formatted(job.name(), e.getMessage()), e);
    }
  }

  Input input(JobTerms job) {
    Input input = inputs.get(job.name());
    checkArgument(input != null, "There is no input for the job %s.", job.name());
    return input;
  }

  @Override
  public String toString() {
    return "Reading" + inputs.keySet();
  }
}
