package org.sepia.testing;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Column;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Option;
import org.sepia.protocol.PrivateOutput;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.Rule;

/** Opens the sum of the inputs, and does whatever else a test sets. Its result is text. */
final class Scripted implements Protocol<String> {
  static final Field FIELD = Field.holding(60_000);

  List<Option> options = List.of();
  List<PrivateOutput> outputs = List.of();
  List<Rule> rules = List.of();
  Function<Inputs, List<SecretVector>> violations = inputs -> List.of();
  Consumer<Inputs> step = inputs -> {};

  @Override
  public String name() {
    return "scripted";
  }

  @Override
  public String description() {
    return "For tests.";
  }

  @Override
  public List<Option> options() {
    return options;
  }

  @Override
  public List<Column> columns(Job job) {
    return List.of(new Column(FIELD, job.bounds().length(), job.bounds().max()));
  }

  @Override
  public List<PrivateOutput> privateOutputs(Job job) {
    return outputs;
  }

  @Override
  public List<Rule> rules(Job job) {
    return rules;
  }

  @Override
  public List<SecretVector> violations(Job job, Inputs inputs) {
    return violations.apply(inputs);
  }

  @Override
  public long[] compute(Job job, Inputs inputs) {
    step.accept(inputs);
    return inputs.sum(0).open();
  }

  @Override
  public String read(Job job, List<String> inputPeers, long[] opened) {
    return Arrays.toString(opened);
  }

  @Override
  public String readPrivate(Job job, List<String> inputPeers, long[] opened, List<long[]> own) {
    return Arrays.toString(opened) + " and " + Arrays.deepToString(own.toArray());
  }
}
