package org.sepia.protocols;

import static org.sepia.protocols.KeyHash.isSketched;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Column;
import org.sepia.protocol.Disclosure;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Noise;
import org.sepia.protocol.Option;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.ResultType;
import org.sepia.protocol.WeightUse;

/**
 * How many items at least one input peer has seen. Opens that count only.
 *
 * <p>The paper's Figure 5 multiplies the n negated bits of each item. Here they are added, which is
 * free, and the sum is tested for zero. Events go through a sketch, and give an estimate.
 */
public final class Distinct implements Protocol<Distinct.Count> {
  /** Chooses the hash function that maps events into the sketch. */
  public static final Option HASH_KEY = KeyHash.OPTION;

  /** Up to this many input peers a table of the possible sums is cheaper than Fermat's test. */
  private static final int FEW_PEERS = 64;

  /**
   * The count.
   *
   * @param count the number of distinct items
   * @param exact false if it comes from a sketch, or has noise, which can make it negative
   * @param standardError for an estimate, its standard error in items
   */
  public record Count(long count, boolean exact, @Nullable Double standardError) {}

  /** The protocol. */
  public Distinct() {}

  @Override
  public String name() {
    return "distinct";
  }

  @Override
  public String description() {
    return "Count the items that any network has seen, without showing which.";
  }

  @Override
  public Set<Input.Kind> accepts() {
    return Set.of(Input.Kind.VECTOR, Input.Kind.EVENTS);
  }

  @Override
  public List<Option> options() {
    return List.of(HASH_KEY, Noise.EPSILON, Noise.SENSITIVITY);
  }

  /** With noise, this makes the sensitivity the number of items that one host may add. */
  @Override
  public WeightUse weightUse(Job job) {
    return Noise.of(job).isPresent() ? WeightUse.IGNORED : WeightUse.REVEALED;
  }

  /** So many fill seven eighths of the sketch's fullest level. */
  @Override
  public OptionalInt defaultMaxEvents(Job job) {
    return OptionalInt.of(1 << 18);
  }

  private static int items(Job job) {
    return isSketched(job) ? new DistinctSketch(job).size() : job.bounds().length();
  }

  @Override
  public List<Column> columns(Job job) {
    var unused = Noise.of(job).map(noise -> noise.field(items(job))); // or there is none
    return isSketched(job) ? totalBound(job).columns(job) : List.of(bits(job));
  }

  private static TotalBound totalBound(Job job) {
    long max = Math.min(items(job), job.bounds().length());
    return job.format() == 1
        ? new TotalBound(bits(job), max)
        : new TotalBound(bits(job), new DistinctSketch(job).limits(), max);
  }

  @Override
  public List<SecretVector> violations(Job job, Inputs inputs) {
    return isSketched(job) ? totalBound(job).violations(inputs) : List.of();
  }

  private static Column bits(Job job) {
    long max = Math.max(items(job), job.inputPeers()); // neither the count nor a sum may wrap
    Field field = job.inputPeers() <= FEW_PEERS ? Field.holding(max) : Field.forEquality(max);
    return new Column(field, items(job), 1);
  }

  @Override
  public long memory(Job job) {
    return 4L * Long.BYTES * items(job);
  }

  @Override
  public List<long[]> share(Job job, Input input) {
    if (!isSketched(job)) {
      return List.of(Arrays.stream(input.values()).map(Long::signum).toArray());
    }
    DistinctSketch sketch = new DistinctSketch(job);
    long[] bitmap = sketch.bitmap(new KeyHash(job), input.events().keySet());
    if (job.format() > 1 && job.isVerified()) {
      sketch.clip(bitmap);
    }
    return totalBound(job).share(job, bitmap);
  }

  @Override
  public boolean clips(Job job, Input input, List<long[]> shared) {
    if (!isSketched(job) || job.format() == 1 || !job.isVerified()) {
      return false;
    }
    DistinctSketch sketch = new DistinctSketch(job);
    return sketch.clip(sketch.bitmap(new KeyHash(job), input.events().keySet()));
  }

  @Override
  public long[] compute(Job job, Inputs inputs) {
    SecretVector reports = inputs.sum(0);
    SecretVector seen =
        job.inputPeers() <= FEW_PEERS
            ? Counts.atLeast(reports, 1, inputs.count())
            : reports.isZero().not();
    SecretVector count = seen.sum();
    return Noise.of(job)
        .map(noise -> inputs.addNoise(count.convert(noise.field(items(job)))).openSigned())
        .orElseGet(count::open);
  }

  @Override
  public Count read(Job job, List<String> inputPeers, long[] opened) {
    Double noise = Noise.of(job).map(Noise::standardDeviation).orElse(null);
    if (!isSketched(job) || opened[0] < 0) {
      return new Count(opened[0], noise == null, noise);
    }
    DistinctSketch sketch = new DistinctSketch(job);
    double estimate = sketch.estimate(opened[0]);
    double error = sketch.standardError(estimate);
    return new Count(
        Math.round(estimate),
        false,
        noise == null ? error : Math.hypot(error, noise / sketch.slope(estimate)));
  }

  @Override
  public Optional<ResultType<Count>> resultType(Job job) {
    return Optional.of(ResultType.scalar("distinct", Count::count).count().additive());
  }

  @Override
  public double[] localValue(Job job, Input input) {
    long seen =
        isSketched(job) ? input.size() : Arrays.stream(input.values()).filter(x -> x > 0).count();
    return new double[] {(double) seen};
  }

  @Override
  public Optional<Disclosure> disclosure(Job job) {
    String result =
        "how many different items the input peers have seen between them, but not which";
    if (Noise.of(job).isPresent()) {
      return Optional.of(Disclosure.of(result + ", with noise"));
    }
    if (!isSketched(job) || job.format() == 1 || !job.isVerified()) {
      return Optional.of(
          Disclosure.of(
              result,
              "An input peer that claims every item but one learns whether anyone else saw that one."));
    }
    DistinctSketch sketch = new DistinctSketch(job);
    return Optional.of(
        Disclosure.of(
            result,
            "An input peer may fill at most %d%% of the sketch, as max-events allows. If it knows how many of the other cells the others fill, it can test whether they saw one key."
                .formatted(
                    (long)
                        Math.ceil(
                            100.0
                                * Math.min(
                                    job.bounds().length(), Arrays.stream(sketch.limits()).sum())
                                / sketch.size()))));
  }
}
