package org.sepia.protocols;

import static com.google.common.base.Preconditions.checkArgument;
import static org.sepia.protocols.KeyHash.isSketched;

import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Column;
import org.sepia.protocol.Disclosure;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Option;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.ResultType;

/**
 * The Tsallis entropy of the joint histogram, the paper's Figure 4: (1 - sigma / S^q) / (q - 1),
 * where S is the sum of the bins and sigma the sum of their q-th powers. Opens S and sigma.
 *
 * <p>Events are first hashed into bins, and for q = 2 the chance collisions are then subtracted
 * from sigma, which gives an estimate.
 */
public final class Entropy implements Protocol<Entropy.Value> {
  /** The exponent. */
  public static final Option Q = Option.number("q", "The Tsallis exponent.", 2, 2, 32);

  /** Chooses the hash function that maps events to bins. */
  public static final Option HASH_KEY = KeyHash.OPTION;

  private static final int SKETCH_BINS = 1 << 18;

  /**
   * The entropy.
   *
   * @param q the exponent
   * @param total S, the sum of all inputs
   * @param entropy the entropy, or empty if S is 0
   * @param exact false if it comes from a sketch
   * @param standardError for an estimate, a bound on its standard error
   * @param note why there is no entropy, if there is none
   */
  public record Value(
      int q,
      BigInteger total,
      OptionalDouble entropy,
      boolean exact,
      @Nullable Double standardError,
      @Nullable String note) {}

  /** The protocol. */
  public Entropy() {}

  @Override
  public String name() {
    return "entropy";
  }

  @Override
  public String description() {
    return "The Tsallis entropy of the joint histogram, which itself stays secret.";
  }

  @Override
  public Set<Input.Kind> accepts() {
    return Set.of(Input.Kind.VECTOR, Input.Kind.EVENTS);
  }

  @Override
  public List<Option> options() {
    return List.of(Q, HASH_KEY);
  }

  private static int bins(Job job) {
    return isSketched(job) ? SKETCH_BINS : job.bounds().length();
  }

  private static long maxBin(Job job) {
    Bounds bounds = job.bounds();
    return LongMath.saturatedMultiply(bounds.max(), isSketched(job) ? bounds.length() : 1);
  }

  private static BigInteger maxSum(Job job) {
    return BigInteger.valueOf(maxBin(job))
        .multiply(BigInteger.valueOf((long) job.inputPeers() * bins(job)));
  }

  /** One field that holds S^q at its worst, or else one from which the bins can be converted. */
  private static Field field(Job job) {
    BigInteger worst = maxSum(job).pow((int) job.get(Q));
    if (worst.bitLength() <= 60) {
      return Field.holding(worst.longValue());
    }
    long needed =
        LongMath.saturatedMultiply(maxBin(job), job.inputPeers() * (job.threshold() + 1L));
    checkArgument(
        needed < (1L << 62) - 57,
        "For entropy, a bin added over %s inputs must stay below 2^62 / %s, and bins up to %s do not.",
        job.inputPeers(),
        job.threshold() + 1,
        maxBin(job));
    return Field.holding(Math.max(1L << 60, needed));
  }

  @Override
  public List<Column> columns(Job job) {
    checkArgument(
        !isSketched(job) || job.get(Q) == 2,
        "Entropy over addresses and other large domains is estimated, which works for q = 2 only."
            + " For another q, bin the addresses by prefix.");
    return isSketched(job) ? totalBound(job).columns(job) : List.of(histogram(job));
  }

  private static Column histogram(Job job) {
    return new Column(field(job), bins(job), maxBin(job));
  }

  private static TotalBound totalBound(Job job) {
    return new TotalBound(histogram(job), maxBin(job));
  }

  @Override
  public List<SecretVector> violations(Job job, Inputs inputs) {
    return isSketched(job) ? totalBound(job).violations(inputs) : List.of();
  }

  @Override
  public long memory(Job job) {
    return Long.BYTES * (long) bins(job) * 4 * (1 + maxSum(job).bitLength() * job.get(Q) / 61);
  }

  @Override
  public List<long[]> share(Job job, Input input) {
    if (!isSketched(job)) {
      return List.of(input.values());
    }
    long[] bins = new long[SKETCH_BINS];
    KeyHash hash = new KeyHash(job);
    input.events().forEach((key, weight) -> bins[(int) hash.of(key) & (SKETCH_BINS - 1)] += weight);
    return totalBound(job).share(job, bins);
  }

  /** Returns the number of residues of S, those residues, and then the residues of sigma. */
  @Override
  public long[] compute(Job job, Inputs inputs) {
    int q = (int) job.get(Q);
    SecretVector bins = inputs.sum(0);
    long[] total = Residues.open(bins, maxSum(job), SecretVector::sum);
    BigInteger maxSigma = Residues.combine(bins.field(), total).min(maxSum(job)).pow(q);
    long[] sigma = Residues.open(bins, maxSigma, x -> sumOfPowers(x, q));
    return Longs.concat(new long[] {total.length}, total, sigma);
  }

  private static SecretVector sumOfPowers(SecretVector x, int q) {
    SecretVector half = x.pow(q / 2);
    return half.dot(q % 2 == 0 ? half : half.times(x));
  }

  @Override
  public Value read(Job job, List<String> inputPeers, long[] opened) {
    int q = (int) job.get(Q);
    int split = 1 + (int) opened[0];
    BigInteger total = Residues.combine(field(job), Arrays.copyOfRange(opened, 1, split));
    BigInteger sigma =
        Residues.combine(field(job), Arrays.copyOfRange(opened, split, opened.length));
    if (total.signum() == 0) {
      String note = "All inputs are zero, so there is no distribution and no entropy.";
      return new Value(q, total, OptionalDouble.empty(), true, null, note);
    }
    double entropy = tsallis(q, total, sigma);
    if (!isSketched(job)) {
      return new Value(q, total, OptionalDouble.of(entropy), true, null, null);
    }
    // Two different keys share a bin once in K times, so the bins' entropy is (K - 1) / K of the
    // keys' on average. The variance of the corrected 1 - H is at most 2 (1 - H)^2 / (K - 1).
    double estimate = Math.min(1, entropy * SKETCH_BINS / (SKETCH_BINS - 1));
    double error = (1 - estimate) * Math.sqrt(2.0 / (SKETCH_BINS - 1));
    return new Value(q, total, OptionalDouble.of(estimate), false, error, null);
  }

  private static double tsallis(int q, BigInteger total, BigInteger sigma) {
    BigInteger whole = total.pow(q);
    return new BigDecimal(whole.subtract(sigma))
        .divide(new BigDecimal(whole.multiply(BigInteger.valueOf(q - 1))), MathContext.DECIMAL128)
        .doubleValue();
  }

  @Override
  public Optional<ResultType<Value>> resultType(Job job) {
    return Optional.of(
        ResultType.scalar("entropy", (Value value) -> value.entropy().orElse(Double.NaN))
            .below(1.0 / (job.get(Q) - 1)));
  }

  @Override
  public double[] localValue(Job job, Input input) {
    int q = (int) job.get(Q);
    long[] bins = isSketched(job) ? Longs.toArray(input.events().values()) : input.values();
    BigInteger total = BigInteger.ZERO;
    BigInteger sigma = BigInteger.ZERO;
    for (long bin : bins) {
      total = total.add(BigInteger.valueOf(bin));
      sigma = sigma.add(BigInteger.valueOf(bin).pow(q));
    }
    return new double[] {total.signum() == 0 ? Double.NaN : tsallis(q, total, sigma)};
  }

  @Override
  public Optional<Disclosure> disclosure(Job job) {
    return Optional.of(
        Disclosure.of(
            "two numbers, the grand total and a measure of how evenly it is spread, but no single value",
            "An entropy near 0 says that one position holds nearly everything, though not which.",
            "An input peer that submits a huge value at one position learns roughly the others' total there. A tight bound on values limits this."));
  }
}
