package org.sepia.protocol;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.LongMath;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.sepia.internal.check.CoreLimits;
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

  private static final int HASH_KEY_BYTES = 16;

  private final int inputPeers;
  private final Bounds bounds;
  private int minInputs;
  private int privacyPeers = 3;
  private int threshold = 1;
  private boolean verified = true;
  private boolean clipping = true;
  private boolean active;
  private int format = CoreLimits.LATEST_FORMAT;
  private byte[] hashKey = new byte[HASH_KEY_BYTES];
  private Map<OptionId, String> options = new HashMap<>();

  /** With the format, since a plug-in's option may have the name of a newer term of every job. */
  private record OptionId(String name, int firstFormat) {
    OptionId(Option option) {
      this(option.name(), option.firstFormat());
    }
  }

  private Job(int inputPeers, Bounds bounds) {
    this.inputPeers = inputPeers;
    this.bounds = bounds;
    this.minInputs = Math.min(3, inputPeers);
  }

  /**
   * A job for at most so many input peers, of which three (or both of two) must take part. It has
   * three privacy peers with threshold 1, verifies its inputs and clips them to the bounds, and is
   * in the latest format.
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
    job.active = active;
    job.format = format;
    job.hashKey = hashKey;
    job.options = new HashMap<>(options);
    change.accept(job);
    for (OptionId option : job.options.keySet()) {
      checkArgument(
          option.firstFormat() <= job.format,
          "%s needs format %s, and the job is in format %s.",
          option.name(),
          option.firstFormat(),
          job.format);
    }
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
   * With or without active security, under which up to t privacy peers that cheat can make the job
   * fail, but cannot change its result or learn more. It needs 3t + 1 privacy peers with t up to 3,
   * verification, and format 2.
   */
  public Job withActiveSecurity(boolean on) {
    return copy(job -> job.active = on);
  }

  /**
   * With or without clipping. With it, an input peer cuts its data down to the bounds, and the
   * result says whether any did. Without it, data beyond the bounds is refused.
   */
  public Job withClipping(boolean on) {
    return copy(job -> job.clipping = on);
  }

  /** In this {@link #format}. */
  public Job withFormat(int format) {
    checkFormat(format);
    return copy(job -> job.format = format);
  }

  static void checkFormat(int format) {
    checkArgument(
        format >= 1 && format <= CoreLimits.LATEST_FORMAT,
        "The format must be from 1 to %s, not %s.",
        CoreLimits.LATEST_FORMAT,
        format);
  }

  /**
   * The format of the federation file that the job is from. In format 1 some peers may run release
   * 1.0.0, so a protocol must share and compute exactly what it did there.
   */
  public int format() {
    return format;
  }

  /** With this {@link #hashKey}, of 16 bytes. */
  public Job withHashKey(byte[] key) {
    checkArgument(key.length == HASH_KEY_BYTES, "A hash key has 16 bytes, not %s.", key.length);
    return copy(job -> job.hashKey = key.clone());
  }

  /**
   * The 16 bytes with which all peers key a hash function in this window, so that outsiders cannot
   * choose keys that collide. Every member knows them. They are all zero in format 1, and in a test
   * that has not set them. {@link Protocol#columns} must not depend on them.
   */
  public byte[] hashKey() {
    return hashKey.clone();
  }

  /** With one of the protocol's options set; a flag is 0 or 1. */
  public Job with(Option option, long value) {
    return with(option, Long.toString(value));
  }

  /** With a decimal option set. */
  public Job with(Option option, double value) {
    return with(option, Double.toString(value));
  }

  /** With an option of any kind set, to a word or to a number as text. */
  public Job with(Option option, String value) {
    return copy(job -> job.options.put(new OptionId(option), option.check(value)));
  }

  /** The value of one of the protocol's flags or integer options. */
  public long get(Option option) {
    return option.asLong(getText(option));
  }

  /** The value of a decimal option. */
  public double getDecimal(Option option) {
    checkArgument(option.kind() != Option.Kind.WORD, "The option %s is a word.", option.name());
    return Double.parseDouble(getText(option));
  }

  /** The value of an option of any kind: a word, or a number in its one spelling, as in 0.5. */
  public String getText(Option option) {
    return options.getOrDefault(new OptionId(option), option.defaultIn(format));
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

  /**
   * Whether privacy peers may cheat. One that does can see a result and then force another attempt,
   * so what {@link Protocol#compute} reveals must then follow from the inputs, and not from chance.
   */
  public boolean isActive() {
    return active;
  }

  /** Whether inputs beyond the bounds are clipped rather than refused. */
  public boolean isClipping() {
    return clipping;
  }

  /**
   * The largest magnitude of a total of one value or weight over all input peers.
   *
   * @throws IllegalArgumentException if no field holds it
   */
  public long maxTotal() {
    long largest = Math.max(bounds.max(), -bounds.min());
    long total = LongMath.saturatedMultiply(inputPeers, largest);
    checkArgument(
        total < 1L << 62,
        "%s inputs with values up to %s could add up to more than 2^62, the most a field holds.",
        inputPeers,
        largest);
    return total;
  }
}
