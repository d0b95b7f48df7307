package org.sepia.protocols;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.sepia.internal.window.Layout;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Column;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.Option;
import org.sepia.protocol.Protocol;
import org.sepia.testing.Cluster;

/**
 * A plug-in may pass the methods of release 1.0.0 on to a built-in protocol. So a column must
 * itself carry all that says how it is shared and verified.
 */
class WrappedProtocolTest {
  private record Wrapper<R>(Protocol<R> inner) implements Protocol<R> {
    @Override
    public String name() {
      return inner.name();
    }

    @Override
    public String description() {
      return inner.description();
    }

    @Override
    public Set<Input.Kind> accepts() {
      return inner.accepts();
    }

    @Override
    public List<Option> options() {
      return inner.options();
    }

    @Override
    public List<Column> columns(Job job) {
      return new ArrayList<>(inner.columns(job));
    }

    @Override
    public List<long[]> share(Job job, Input input) {
      return inner.share(job, input);
    }

    @Override
    public List<SecretVector> violations(Job job, Inputs inputs) {
      return inner.violations(job, inputs);
    }

    @Override
    public long[] compute(Job job, Inputs inputs) {
      return inner.compute(job, inputs);
    }

    @Override
    public R read(Job job, List<String> inputPeers, long[] opened) {
      return inner.read(job, inputPeers, opened);
    }
  }

  private static final List<Input> INPUTS =
      List.of(
          Input.events(Map.of(Key.of(1), 1L, Key.of(2), 1L)),
          Input.events(Map.of(Key.of(2), 1L, Key.of(3), 1L)));
  private static final Job JOB = Job.of(2, Bounds.fitting(INPUTS));

  @Test
  void aWrappedProtocolStillReadsItsWords() {
    var wrapped = new Wrapper<>(new SetOperation.Intersection());
    assertThat(wrapped.columns(JOB)).allMatch(Column::isWords);
    assertThat(Cluster.of(3).run(wrapped, JOB, INPUTS).value().keys()).containsExactly(Key.of(2));
  }

  @Test
  void aWrappedProtocolIsVerifiedAgainstTheSameRanges() {
    Job job = Job.of(2, Bounds.events(1 << 17, 1, JOB.bounds().keyFormat()));
    assertThat(new Distinct().columns(job)).anyMatch(column -> column.ranges() != null);
    assertThat(new Layout(new Wrapper<>(new Distinct()), job).digest())
        .isEqualTo(new Layout(new Distinct(), job).digest());
  }
}
