package org.sepia.inputpeer.internal.feed;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.daemon.journal.Sharing;
import org.sepia.internal.window.Pad;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.results.internal.history.LocalValue;

/**
 * What one input peer has for a batch. All of it is private.
 *
 * @param inputs by job, before any clipping
 * @param withheld how many records or keys the never-share list kept out
 * @param warnings sentences on what else was left out, for the peer's own operator
 * @param shed the jobs of which light keys or records were dropped for want of room. They count as
 *     clipped, even if the rest is within the bounds.
 * @param respelled by job, how many rows of tables had their key written in another way
 */
public record Reading(
    Map<String, Input> inputs,
    long withheld,
    List<String> warnings,
    Set<String> shed,
    Map<String, Long> respelled) {
  public Reading {
    inputs = Map.copyOf(inputs);
    warnings = List.copyOf(warnings);
    shed = Set.copyOf(shed);
    respelled = Map.copyOf(respelled);
  }

  /** Of no table. */
  public Reading(
      Map<String, Input> inputs, long withheld, List<String> warnings, Set<String> shed) {
    this(inputs, withheld, warnings, shed, Map.of());
  }

  /** With every key. */
  public Reading(Map<String, Input> inputs, long withheld, List<String> warnings) {
    this(inputs, withheld, warnings, Set.of());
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
    Bounds bounds = job.job().bounds();
    Input input = input(job);
    return fits(job) && input.decimals() == bounds.decimals() ? input : bounds.clip(input);
  }

  /** Whether a job's input needs no clipping. Throws as {@link #shared} does. */
  public boolean fits(JobTerms job) {
    Input input = input(job);
    boolean whole = !shed.contains(job.name());
    checkArgument(
        whole || job.layout().job().isClipping(),
        "Keys or records were dropped or could not be counted exactly, and the job %s allows no clipping. %s",
        job.name(),
        String.join(" ", warnings));
    try {
      return job.layout().fits(input) && whole;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "The data does not fit the job %s. %s".formatted(job.name(), e.getMessage()), e);
    }
  }

  /** Shares every job's input with fresh randomness. Throws as {@link #shared} does. */
  public Sharing share(Batch batch) {
    String account = account(batch);
    List<String> privacyPeers = batch.edition().privacyPeers();
    byte[][] submissions =
        privacyPeers.stream().map(peer -> new byte[batch.size(peer)]).toArray(byte[][]::new);
    Map<JobTerms, LocalValue> locals = new LinkedHashMap<>();
    Map<String, Pad> pads = new LinkedHashMap<>();
    for (JobTerms job : batch.jobs()) {
      Input shared = shared(job);
      locals.put(job, LocalValue.of(job, shared));
      Pad pad = Pad.fresh();
      if (job.layout().hasPrivateOutputs()) {
        pads.put(job.name(), pad);
      }
      List<byte[]> shares = job.layout().share(job.layout().encode(shared, !fits(job)), pad);
      for (int i = 0; i < submissions.length; i++) {
        System.arraycopy(
            shares.get(i),
            0,
            submissions[i],
            batch.offset(job, privacyPeers.get(i)),
            shares.get(i).length);
      }
    }
    return new Sharing(batch, UUID.randomUUID(), List.of(submissions), account, locals, pads);
  }

  /** What goes into a submission and what stays out, without the values themselves. */
  public String account(Batch batch) {
    List<String> sentences = new ArrayList<>();
    for (JobTerms job : batch.jobs()) {
      boolean fits = fits(job);
      Input input = input(job);
      sentences.add(
          "%s: %s %s%s."
              .formatted(
                  job.name(),
                  input.size(),
                  input.kind() == Input.Kind.VECTOR ? "values" : "events",
                  fits ? "" : ", clipped to the job's bounds"));
    }
    if (withheld > 0) {
      sentences.add("Left out by the never-share list: " + withheld + ".");
    }
    sentences.addAll(warnings);
    return String.join(" ", sentences);
  }

  /** With every job marked as clipped. */
  Reading incomplete() {
    return new Reading(inputs, withheld, warnings, inputs.keySet(), respelled);
  }

  /** With more sentences for the operator. */
  Reading noting(List<String> notes) {
    return new Reading(
        inputs,
        withheld,
        Stream.concat(warnings.stream(), notes.stream()).toList(),
        shed,
        respelled);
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
