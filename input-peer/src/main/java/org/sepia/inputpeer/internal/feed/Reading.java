package org.sepia.inputpeer.internal.feed;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.SubmissionId;
import org.sepia.inputpeer.internal.daemon.journal.Sharing;
import org.sepia.inputpeer.internal.summary.BenignKeys;
import org.sepia.inputpeer.internal.summary.KeyBytes;
import org.sepia.inputpeer.internal.summary.KeyedSample;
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
 * @param losses by job, a clause on what was dropped, where that is known
 * @param unmet by job, sentences on why it has no input, which are among the warnings too. They
 *     quote no data.
 */
public record Reading(
    Map<String, Input> inputs,
    long withheld,
    List<String> warnings,
    Set<String> shed,
    Map<String, Long> respelled,
    Map<String, String> losses,
    Map<String, String> unmet) {
  static final String UNFIT_FOR_NOISE =
      "The data is not whole, which a job with noise cannot show.";

  public Reading {
    losses = Map.copyOf(losses);
    unmet = ImmutableSortedMap.copyOf(unmet);
    inputs = Map.copyOf(inputs);
    warnings = List.copyOf(warnings);
    shed = Set.copyOf(shed);
    respelled = Map.copyOf(respelled);
  }

  /** Of no table. */
  public Reading(
      Map<String, Input> inputs, long withheld, List<String> warnings, Set<String> shed) {
    this(inputs, withheld, warnings, shed, Map.of(), Map.of(), Map.of());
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
    if (fits(job) && input.decimals() == bounds.decimals()) {
      return input;
    }
    if (job.scope().keepsSameKeys() && input.size() > bounds.length()) {
      KeyedSample sample = new KeyedSample(job.job(), bounds.keyFormat()::admits);
      input.events().forEach((key, weight) -> sample.add(KeyBytes.of(key), weight));
      input = sample.drain();
    }
    return bounds.admits(input) && input.decimals() == bounds.decimals()
        ? input
        : bounds.clip(input);
  }

  /** How much of a job's input is clipped and which bounds would hold it, if any is. */
  public Optional<String> clipping(JobTerms job) {
    if (fits(job)) {
      return Optional.empty();
    }
    List<String> clauses = new ArrayList<>(Clipping.of(job.job().bounds(), input(job)));
    Optional.ofNullable(losses.get(job.name())).ifPresent(clauses::add);
    return Optional.of(
        clauses.isEmpty()
            ? "some keys or records could not be counted"
            : String.join("; ", clauses));
  }

  /** With a job's input as it would be shared later, without its benign keys. */
  public Reading withoutBenign(JobTerms job) {
    return new Reading(
        Map.of(job.name(), new BenignKeys(job.scope().benign()).removeFrom(input(job))),
        withheld,
        warnings,
        shed,
        respelled,
        losses,
        unmet);
  }

  /** Without the inputs of some jobs, for the reasons given by their names. */
  Reading leavingOut(Map<String, String> reasons) {
    Map<String, String> all = new HashMap<>(unmet);
    all.putAll(reasons);
    return new Reading(
        Maps.filterKeys(inputs, name -> !reasons.containsKey(name)),
        withheld,
        Stream.concat(reasons.values().stream(), warnings.stream()).distinct().toList(),
        shed,
        respelled,
        losses,
        all);
  }

  public boolean has(JobTerms job) {
    return inputs.containsKey(job.name());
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
    return share(batch, job -> true);
  }

  /**
   * The same for those of the chosen jobs that it has a usable input for. The others' places hold
   * zeros, and the id says so.
   */
  public Sharing share(Batch batch, Predicate<JobTerms> chosen) {
    UUID id = SubmissionId.fresh(batch, chosen.and(job -> has(job) && !isUnfitForNoise(job)));
    List<JobTerms> jobs =
        batch.jobs().stream().filter(job -> SubmissionId.covers(id, batch, job)).toList();
    if (jobs.isEmpty()) {
      throw new IllegalArgumentException(
          String.join(
              " ", Iterables.concat(List.of(account(batch, id, Map.of())), losses.values())));
    }
    List<String> privacyPeers = batch.edition().privacyPeers();
    byte[][] submissions =
        privacyPeers.stream().map(peer -> new byte[batch.size(peer)]).toArray(byte[][]::new);
    Map<JobTerms, LocalValue> locals = new LinkedHashMap<>();
    Map<String, Pad> pads = new LinkedHashMap<>();
    Map<String, String> clipped = new LinkedHashMap<>();
    for (JobTerms job : jobs) {
      Input shared = shared(job);
      clipping(job).ifPresent(clauses -> clipped.put(job.name(), clauses));
      if (!job.isQuestion()) {
        locals.put(job, LocalValue.of(job, shared));
      }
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
    return new Sharing(
        batch, id, List.of(submissions), account(batch, id, clipped), locals, pads, clipped);
  }

  /**
   * What is dropped for want of room depends on all hosts together, so no cap bounds its effect.
   */
  private boolean isUnfitForNoise(JobTerms job) {
    return job.layout().isNoisy() && shed.contains(job.name());
  }

  /** What goes into a submission and what stays out, without the values themselves. */
  private String account(Batch batch, UUID id, Map<String, String> clipped) {
    List<String> sentences = new ArrayList<>();
    for (JobTerms job : batch.jobs()) {
      if (!SubmissionId.covers(id, batch, job)) {
        String why;
        if (unmet.containsKey(job.name())) {
          why = ".";
        } else if (isUnfitForNoise(job)) {
          why = ". " + UNFIT_FOR_NOISE;
        } else {
          why =
              ", as it is not approved, or was not when its time began"
                  + (job.layout().isNoisy() ? ", or the privacy budget is spent." : ".");
        }
        sentences.add(job.name() + ": nothing" + why);
        continue;
      }
      Input input = input(job);
      sentences.add(
          "%s: %s %s%s."
              .formatted(
                  job.name(),
                  input.size(),
                  input.kind() == Input.Kind.VECTOR ? "values" : "events",
                  clipped.containsKey(job.name())
                      ? (losses.containsKey(job.name())
                              ? ", marked as clipped: "
                              : ", clipped to the job's bounds: ")
                          + clipped.get(job.name())
                      : ""));
    }
    if (withheld > 0) {
      sentences.add("Left out by the never-share list: " + withheld + ".");
    }
    sentences.addAll(warnings);
    return String.join(" ", sentences);
  }

  /** With every job marked as clipped. */
  public Reading incomplete() {
    return incomplete(inputs.keySet());
  }

  /** With the inputs of these jobs marked as not whole. */
  Reading incomplete(Set<String> jobs) {
    return new Reading(
        inputs, withheld, warnings, Sets.union(shed, jobs), respelled, losses, unmet);
  }

  /** With more sentences for the operator. */
  Reading noting(List<String> notes) {
    return new Reading(
        inputs,
        withheld,
        Stream.concat(warnings.stream(), notes.stream()).toList(),
        shed,
        respelled,
        losses,
        unmet);
  }

  public Input input(JobTerms job) {
    Input input = inputs.get(job.name());
    checkArgument(input != null, "There is no input for the job %s.", job.name());
    return input;
  }

  @Override
  public String toString() {
    return "Reading" + inputs.keySet();
  }
}
