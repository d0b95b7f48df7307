package org.sepia.protocols;

import com.google.common.primitives.ImmutableLongArray;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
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

/** Vector addition, the paper's Figure 3. Opens the totals; no multiplication. */
public final class Sum implements Protocol<Sum.Totals> {
  /**
   * The sum of the input vectors.
   *
   * @param values the total at each position
   * @param labels the positions' names, if they have any
   */
  public record Totals(List<Long> values, @Nullable List<String> labels) {}

  /** The protocol. */
  public Sum() {}

  @Override
  public String name() {
    return "sum";
  }

  @Override
  public String description() {
    return "Add up vectors, such as traffic volumes or port histograms.";
  }

  @Override
  public List<Option> options() {
    return List.of(Noise.EPSILON, Noise.SENSITIVITY);
  }

  @Override
  public List<Column> columns(Job job) {
    long max = job.maxTotal();
    Field field = Noise.of(job).map(noise -> noise.field(max)).orElseGet(() -> Field.holding(max));
    return List.of(new Column(field, job.bounds()));
  }

  @Override
  public long memory(Job job) {
    return 4L * Long.BYTES * job.bounds().length();
  }

  @Override
  public long[] compute(Job job, Inputs inputs) {
    SecretVector totals = inputs.sum(0);
    return Noise.of(job).isPresent() ? inputs.addNoise(totals).openSigned() : totals.open();
  }

  @Override
  public Totals read(Job job, List<String> inputPeers, long[] opened) {
    List<String> labels = job.bounds().labels();
    return new Totals(ImmutableLongArray.copyOf(opened).asList(), labels.isEmpty() ? null : labels);
  }

  @Override
  public Optional<ResultType<Totals>> resultType(Job job) {
    return Optional.of(ResultType.vector("total", Totals::values).count().additive());
  }

  @Override
  public double[] localValue(Job job, Input input) {
    return Arrays.stream(input.values()).asDoubleStream().toArray();
  }

  @Override
  public Optional<Disclosure> disclosure(Job job) {
    if (Noise.of(job).isPresent()) {
      return Optional.of(
          Disclosure.of(
              "the total over all inputs at each position, with noise",
              "A position that only one network uses, such as its own prefix or a rare port, shows that network's value to within the noise."));
    }
    return Optional.of(
        Disclosure.of(
            "the total over all inputs at each position",
            "A total of 0 says that every input peer had 0.",
            "A position that only one network uses, such as its own prefix or a rare port, shows that network's value."));
  }
}
