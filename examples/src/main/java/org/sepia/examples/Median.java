package org.sepia.examples;

import com.google.common.math.LongMath;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.sepia.mpc.Engine;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Column;
import org.sepia.protocol.Disclosure;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.ResultType;

/** Each member gives its latency to each of some targets. Opens each target's lower median. */
public final class Median implements Protocol<Median.Latencies> {
  /** One median for each target. */
  public record Latencies(List<Long> medians) {}

  @Override
  public String name() {
    return "median";
  }

  @Override
  public String description() {
    return "The median of the members' latencies to each target.";
  }

  @Override
  public List<Column> columns(Job job) {
    return List.of(new Column(field(job), job.bounds().length(), job.bounds().max()));
  }

  /** Holds every sort key, and every row number. */
  private static Field field(Job job) {
    long span = Math.max(job.bounds().max() + 1, job.inputPeers());
    return Field.forComparison(LongMath.saturatedMultiply(span, job.bounds().length()));
  }

  @Override
  public long memory(Job job) {
    return 64L * field(job).bits() * job.inputPeers() * job.bounds().length();
  }

  @Override
  public void prepare(Job job, Engine engine) {
    engine.prepareComparisons(field(job), job.inputPeers() * job.bounds().length());
  }

  @Override
  public long[] compute(Job job, Inputs inputs) {
    int members = inputs.count();
    int targets = job.bounds().length();
    SecretVector latencies = inputs.column(0);

    // Each target gets its own range of keys, so that one sort orders them all.
    long[] offsets = new long[latencies.length()];
    Arrays.setAll(offsets, row -> (row % targets) * (job.bounds().max() + 1));
    SecretVector keys = latencies.plus(offsets);
    SecretVector sorted =
        inputs.engine().sort(keys.bits(field(job).bits()), List.of(latencies)).get(0);

    int[] middles = IntStream.range(0, targets).map(t -> t * members + (members - 1) / 2).toArray();
    return sorted.at(middles).open();
  }

  @Override
  public Latencies read(Job job, List<String> inputPeers, long[] opened) {
    return new Latencies(Arrays.stream(opened).boxed().toList());
  }

  @Override
  public Optional<ResultType<Latencies>> resultType(Job job) {
    return Optional.of(ResultType.vector("median latency", Latencies::medians));
  }

  @Override
  public double[] localValue(Job job, Input input) {
    return Arrays.stream(input.values()).asDoubleStream().toArray();
  }

  @Override
  public Optional<Disclosure> disclosure(Job job) {
    return Optional.of(
        Disclosure.of(
            "the median latency to each target, but not whose it is",
            "Each median is one member's own value, and that member can tell.",
            "A member can vary its own value to learn those just above and below the median."));
  }
}
