package org.sepia.local.internal.loopback;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.sepia.mpc.Engine;
import org.sepia.mpc.Field;
import org.sepia.protocol.Column;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;

/** Tiny protocols over one vector from each input peer. */
record FormulaProtocol(String name, Function<Inputs, long[]> formula, Runnable preparation)
    implements Protocol<List<Long>> {
  static final Field FIELD = Field.of((1L << 31) - 1);

  static final FormulaProtocol SUM = new FormulaProtocol("sum", inputs -> inputs.sum(0).open());

  static final FormulaProtocol SQUARED_SUM =
      new FormulaProtocol("squared-sum", inputs -> inputs.sum(0).times(inputs.sum(0)).open());

  FormulaProtocol(String name, Function<Inputs, long[]> formula) {
    this(name, formula, () -> {});
  }

  /** The squared sum, after each privacy peer has done something else first. */
  static FormulaProtocol after(Runnable prelude) {
    return new FormulaProtocol(
        "prelude",
        inputs -> {
          prelude.run();
          return SQUARED_SUM.formula.apply(inputs);
        });
  }

  @Override
  public String description() {
    return "For tests.";
  }

  @Override
  public List<Column> columns(Job job) {
    return List.of(new Column(FIELD, job.bounds().length(), job.bounds().max()));
  }

  @Override
  public void prepare(Job job, Engine engine) {
    preparation.run();
  }

  @Override
  public long[] compute(Job job, Inputs inputs) {
    return formula.apply(inputs);
  }

  @Override
  public List<Long> read(Job job, List<String> inputPeers, long[] opened) {
    return Arrays.stream(opened).boxed().toList();
  }
}
