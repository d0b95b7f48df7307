package org.sepia.protocol;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.LongMath;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.sepia.internal.sharing.Threshold;

/**
 * The public parameters of one use of a protocol. Every peer knows them all, and peers work
 * together only if theirs are identical. Immutable: each {@code with} method returns a copy.
 */
public final class Job {
  /** The most privacy peers a job can have. */
  public static final int MAX_PRIVACY_PEERS = Threshold.MAX_PRIVACY_PEERS;

  /** The most input peers a job can have. */
  public static final int MAX_INPUT_PEERS = 4096;

  private final int inputPeers;
  private final Bounds bounds;
  private int minInputs;
  private int privacyPeers = 3;
  private int threshold = 1;
  private boolean verified = true;
  private boolean clipping = true;
  private SortedMap<String, Long> options = new TreeMap<>();

  private Job(int inputPeers, Bounds bounds) {
    this.inputPeers = inputPeers;
    this.bounds = bounds;
    this.minInputs = Math.min(3, inputPeers);
  }

  /**
   * A job for at most so many input peers, of which three (or both of two) must take part. It has
   * three privacy peers with threshold 1, verifies its inputs and clips them to the bounds.
   */
  public static Job of(int inputPeers, Bounds bounds) {
    checkArgument(
        inputPeers >= 2 && inputPeers <= MAX_INPUT_PEERS,
        "A job needs 2 to %s input peers, not %s: with one, the result is that peer's own data.",
        MAX_INPUT_PEERS,
        inputPeers);
    return new Job(inputPeers, bounds);
  }

  private Job copy(Consumer<Job> change) {
    Job job = new Job(inputPeers, bounds);
    job.minInputs = minInputs;
    job.privacyPeers = privacyPeers;
    job.threshold = threshold;
    job.verified = verified;
    job.clipping = clipping;
    job.options = new TreeMap<>(options);
    change.accept(job);
    return job;
  }

  /** With m privacy peers and the highest threshold they allow, (m - 1) / 2. */
  public Job withPrivacyPeers(int count) {
    return withPrivacyPeers(count, Threshold.highest(count));
  }

  /** With m privacy peers, of which any t together learn nothing; 2t + 1 must not exceed m. */
  public Job withPrivacyPeers(int count, int threshold) {
    Threshold.check(count, threshold);
    return copy(
        job -> {
          job.privacyPeers = count;
          job.threshold = threshold;
        });
  }

  /** With no result unless at least this many input peers take part and pass verification. */
  public Job withMinInputs(int count) {
    checkArgument(
        count >= 2 && count <= inputPeers,
        "min-inputs must be from 2 to %s, not %s.",
        inputPeers,
        count);
    return copy(job -> job.minInputs = count);
  }

  /** With or without the privacy peers' check of each submission. */
  public Job withVerification(boolean on) {
    return copy(job -> job.verified = on);
  }

  /**
   * With or without clipping. With it, an input peer cuts its data down to the bounds, and the
   * result says whether any did. Without it, data beyond the bounds is refused.
   */
  public Job withClipping(boolean on) {
    return copy(job -> job.clipping = on);
  }

  /** With one of the protocol's options set; a flag is 0 or 1. */
  public Job with(Option option, long value) {
    return copy(job -> job.options.put(option.name(), option.check(value)));
  }

  /** The value of one of the protocol's options. */
  public long get(Option option) {
    return options.getOrDefault(option.name(), option.defaultValue());
  }

  /** Whether one of the protocol's flags is on. */
  public boolean isSet(Option flag) {
    return get(flag) != 0;
  }

  /** The most input peers, n. */
  public int inputPeers() {
    return inputPeers;
  }

  /** The fewest input peers over which a result is computed. */
  public int minInputs() {
    return minInputs;
  }

  /** The number of privacy peers, m. */
  public int privacyPeers() {
    return privacyPeers;
  }

  /** The most privacy peers that may collude, t. */
  public int threshold() {
    return threshold;
  }

  /** The limits on each input. */
  public Bounds bounds() {
    return bounds;
  }

  /** Whether the privacy peers check each submission. */
  public boolean isVerified() {
    return verified;
  }

  /** Whether inputs beyond the bounds are clipped rather than refused. */
  public boolean isClipping() {
    return clipping;
  }

  /**
   * The largest total of one value or weight over all input peers.
   *
   * @throws IllegalArgumentException if no field holds it
   */
  public long maxTotal() {
    long total = LongMath.saturatedMultiply(inputPeers, bounds.max());
    checkArgument(
        total < 1L << 62,
        "%s inputs with values up to %s could add up to more than 2^62, the most a field holds.",
        inputPeers,
        bounds.max());
    return total;
  }
}
