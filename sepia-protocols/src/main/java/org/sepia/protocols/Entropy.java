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
 * The entropy of the joint histogram. For q = 1 it is Shannon's, in bits. Otherwise it is
 * Tsallis's, the paper's Figure 4: (1 - sigma / S^q) / (q - 1), where S is the sum of the bins and
 * sigma the sum of their q-th powers. Opens the entropy alone, rounded; or at a {@link #PRECISION}
 * of 0, S and sigma.
 *
 * <p>Events are first hashed into bins, and for q = 2 the chance collisions are then subtracted
 * from sigma, which gives an estimate.
 */
public final class Entropy implements Protocol<Entropy.Value> {
  /** The exponent. */
  public static final Option Q =
      Option.number("q", "The Tsallis exponent, or 1 for Shannon's entropy in bits.", 2, 1, 32);

  /**
   * To how many bits the entropy is rounded before it is opened; for q above 1, the Rényi entropy
   * is. At 0 it is not, and the total is opened too.
   */
  public static final Option PRECISION =
      Option.decimal(
              "precision",
              "Open only the entropy, rounded to so many bits; 0 opens the exact sums.",
              0,
              0,
              8)
          .inFederation("0.001")
          .sinceFormat(2, "0");

  private static final double FINEST_PRECISION = 0.0001;

  /** Chooses the hash function that maps events to bins. */
  public static final Option HASH_KEY = KeyHash.OPTION;

  private static final int SKETCH_BINS = 1 << 18;

  /**
   * The entropy.
   *
   * @param q the exponent
   * @param total S, the sum of all inputs; null where the job has a {@link #PRECISION}
   * @param entropy the entropy, or empty if S is 0
   * @param exact false if it is rounded, or comes from a sketch
   * @param standardError for an estimate, a bound on its standard error
   * @param note why there is no entropy, if there is none
   */
  public record Value(
      int q,
      @Nullable BigInteger total,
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
    return "The Tsallis or Shannon entropy of the joint histogram, which itself stays secret.";
  }

  @Override
  public Set<Input.Kind> accepts() {
    return Set.of(Input.Kind.VECTOR, Input.Kind.EVENTS);
  }

  @Override
  public List<Option> options() {
    return List.of(Q, PRECISION, HASH_KEY);
  }

  private static boolean isRounded(Job job) {
    return job.getDecimal(PRECISION) > 0;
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
    if (worst.bitLength() <= 60 && job.get(Q) > 1) {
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
    checkArgument(job.get(Q) > 1 || job.format() > 1, "Shannon's entropy needs format 2.");
    checkArgument(
        !isRounded(job) || job.getDecimal(PRECISION) >= FINEST_PRECISION,
        "precision must be 0, or at least 0.0001.");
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
    long fields = 1 + maxSum(job).bitLength() * job.get(Q) / 61;
    // From format 2 on, the bins pass through words on their way into another field.
    long words =
        job.format() == 1
            ? 4 * fields
            : (8 + 4L * job.threshold()) * fields + (job.get(Q) == 1 ? 64 : 0);
    return Long.BYTES * (long) bins(job) * words;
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

  /**
   * Returns the number of residues of S, those residues, and then those of sigma or the entropy.
   */
  @Override
  public long[] compute(Job job, Inputs inputs) {
    int q = (int) job.get(Q);
    SecretVector bins = inputs.sum(0);
    long[] total =
        isRounded(job) ? new long[0] : Residues.open(bins, maxSum(job), SecretVector::sum);
    long[] spread;
    if (isRounded(job) || q == 1) {
      long maxBin = maxBin(job) * job.inputPeers();
      BigInteger maxSum = isSketched(job) ? BigInteger.valueOf(maxBin) : maxSum(job);
      spread = EntropyBits.open(bins, maxBin, maxSum, q, job.getDecimal(PRECISION));
    } else {
      BigInteger maxSigma = Residues.combine(bins.field(), total).min(maxSum(job)).pow(q);
      spread = Residues.open(bins, maxSigma, x -> EntropyBits.sumOfPowers(x, q));
    }
    return Longs.concat(new long[] {total.length}, total, spread);
  }

  @Override
  public Value read(Job job, List<String> inputPeers, long[] opened) {
    int q = (int) job.get(Q);
    int split = 1 + (int) opened[0];
    BigInteger total = Residues.combine(field(job), Arrays.copyOfRange(opened, 1, split));
    long[] spread = Arrays.copyOfRange(opened, split, opened.length);
    boolean inBits = isRounded(job) || q == 1;
    BigInteger shown = isRounded(job) ? null : total;
    if (inBits ? spread[0] == 1 : total.signum() == 0) {
      String note = "All inputs are zero, so there is no distribution and no entropy.";
      return new Value(q, shown, OptionalDouble.empty(), true, null, note);
    }
    double entropy;
    double error = 0;
    if (inBits) {
      double step = EntropyBits.step(job.getDecimal(PRECISION));
      double bits =
          new BigDecimal(step, MathContext.DECIMAL64)
              .multiply(BigDecimal.valueOf(Math.max(0, spread[1])))
              .doubleValue();
      double slack = step / 2 + EntropyBits.ERROR;
      entropy = q == 1 ? bits : tsallis(q, bits);
      error = q == 1 ? slack : Math.max(Math.ulp(entropy), entropy - tsallis(q, bits - slack));
    } else {
      entropy = tsallis(q, total, Residues.combine(field(job), spread));
    }
    if (isSketched(job)) {
      // Two different keys share a bin once in K times, so the bins' entropy is (K - 1) / K of the
      // keys' on average. The variance of the corrected 1 - H is at most 2 (1 - H)^2 / (K - 1).
      entropy = Math.min(1, entropy * SKETCH_BINS / (SKETCH_BINS - 1));
      error += (1 - entropy) * Math.sqrt(2.0 / (SKETCH_BINS - 1));
    }
    boolean exact = !inBits && !isSketched(job);
    return new Value(q, shown, OptionalDouble.of(entropy), exact, exact ? null : error, null);
  }

  /** From the Rényi entropy of the same order. */
  private static double tsallis(int q, double bits) {
    return -StrictMath.expm1((1 - q) * bits * StrictMath.log(2)) / (q - 1);
  }

  private static double tsallis(int q, BigInteger total, BigInteger sigma) {
    BigInteger whole = total.pow(q);
    return new BigDecimal(whole.subtract(sigma))
        .divide(new BigDecimal(whole.multiply(BigInteger.valueOf(q - 1))), MathContext.DECIMAL128)
        .doubleValue();
  }

  @Override
  public Optional<ResultType<Value>> resultType(Job job) {
    ResultType<Value> type =
        ResultType.scalar("entropy", value -> value.entropy().orElse(Double.NaN));
    return Optional.of(job.get(Q) == 1 ? type : type.below(1.0 / (job.get(Q) - 1)));
  }

  @Override
  public double[] localValue(Job job, Input input) {
    int q = (int) job.get(Q);
    long[] bins = isSketched(job) ? Longs.toArray(input.events().values()) : input.values();
    if (q == 1) {
      return new double[] {shannon(bins)};
    }
    BigInteger total = BigInteger.ZERO;
    BigInteger sigma = BigInteger.ZERO;
    for (long bin : bins) {
      total = total.add(BigInteger.valueOf(bin));
      sigma = sigma.add(BigInteger.valueOf(bin).pow(q));
    }
    return new double[] {total.signum() == 0 ? Double.NaN : tsallis(q, total, sigma)};
  }

  private static double shannon(long[] bins) {
    double total = Arrays.stream(bins).asDoubleStream().sum();
    return Arrays.stream(bins).filter(x -> x > 0).mapToDouble(x -> x * Math.log(total / x)).sum()
        / total
        / Math.log(2);
  }

  @Override
  public Optional<Disclosure> disclosure(Job job) {
    return Optional.of(
        Disclosure.of(
            isRounded(job)
                ? "one number, a measure of how evenly the total is spread, rounded to "
                    + job.getText(PRECISION)
                    + " bits, but not the total, and no single value"
                : "two numbers, the grand total and a measure of how evenly it is spread, but no single value",
            "An entropy near 0 says that one position holds nearly everything, though not which.",
            isRounded(job) || job.get(Q) == 1
                ? "An input peer that chooses its own values can learn, in each window, about as much as one number of the result's precision: for example the others' total at one position, roughly, if that is a good part of all. A tight bound on values limits this."
                : "The measure is an exact sum of powers. An input peer that submits widely spaced values reads the others' totals at several positions exactly: 1 at q = 2, 5 at q = 4 and 62 at q = 32. A tight bound on values limits this, and a precision above 0, in format 2, prevents it."));
  }
}
