package org.sepia.internal.window;

import com.google.common.primitives.ImmutableLongArray;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.sepia.internal.vector.ClearBackend;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Engine;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Column;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;

/** A window computed in the clear, for debugging a protocol. */
public final class ClearWindow implements Inputs {
  private final ClearBackend engine;
  private final List<Column> columns;
  private final List<List<long[]>> values;

  private ClearWindow(Layout layout, Collection<Input> inputs) {
    engine = new ClearBackend(layout.job().threshold());
    columns = layout.columns();
    values = inputs.stream().map(layout::encode).toList();
  }

  /** Runs every step of the protocol on these honest inputs. */
  public static Outcome run(Layout layout, Map<String, Input> inputs) {
    ClearWindow window = new ClearWindow(layout, inputs.values());
    Protocol<?> protocol = layout.protocol();
    Job job = layout.job();
    protocol.prepare(job, window.engine);
    for (SecretVector violations :
        job.isVerified() ? protocol.violations(job, window) : List.<SecretVector>of()) {
      if (Arrays.stream(violations.wrapping().open()).anyMatch(value -> value != 0)) {
        throw new ComputationException(
            "The protocol finds a violation in what it shared itself: " + violations + ".");
      }
    }
    return new Outcome(
        List.copyOf(inputs.keySet()),
        Map.of(),
        !inputs.values().stream().allMatch(job.bounds()::admits),
        ImmutableLongArray.copyOf(protocol.compute(job, window)));
  }

  @Override
  public Engine engine() {
    return engine;
  }

  @Override
  public int count() {
    return values.size();
  }

  @Override
  public SecretVector ofPeer(int peer, int column) {
    return engine.wrap(columns.get(column).field(), values.get(peer).get(column));
  }

  @Override
  public SecretVector column(int column) {
    return engine.concat(
        IntStream.range(0, count()).mapToObj(peer -> ofPeer(peer, column)).toList());
  }

  @Override
  public SecretVector sum(int column) {
    return IntStream.range(0, count())
        .mapToObj(peer -> ofPeer(peer, column))
        .reduce(SecretVector::plus)
        .orElseThrow();
  }
}
