package org.sepia.cli;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.primitives.ImmutableLongArray;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.internal.window.Layout;
import org.sepia.internal.window.Outcome;
import org.sepia.mpc.Cost;
import org.sepia.mpc.Field;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Column;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.ResultType;
import org.sepia.results.internal.store.Conclusion;

/** A plug-in whose rows are not in its record, so that a stored result has them beside it. */
final class RowsPlugIn implements Protocol<RowsPlugIn.Found> {
  static final Key KEY = Key.parse("192.0.2.1");

  record Found(long count) {}

  static JobTerms job(String name) {
    Job job =
        Job.of(3, Bounds.events(1, 9, new KeyFormat(Set.of(Key.Kind.IPV4), 32)))
            .withPrivacyPeers(4, 1);
    return new JobTerms(name, "flows", new Layout(new RowsPlugIn(), job), ImmutableSortedMap.of());
  }

  static Conclusion conclusion(Batch batch, JobTerms job) {
    Outcome outcome = new Outcome(batch.inputPeers(), Map.of(), false, ImmutableLongArray.of(3));
    return new Conclusion.Computed(
        batch, job, outcome, outcome.read(job.layout().protocol(), job.job(), Cost.NONE));
  }

  @Override
  public String name() {
    return "rows";
  }

  @Override
  public String description() {
    return "For tests.";
  }

  @Override
  public Set<Input.Kind> accepts() {
    return Set.of(Input.Kind.EVENTS);
  }

  @Override
  public List<Column> columns(Job job) {
    return List.of(new Column(Field.holding(1000), 1, 9));
  }

  @Override
  public long[] compute(Job job, Inputs inputs) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Found read(Job job, List<String> inputPeers, long[] opened) {
    return new Found(opened[0]);
  }

  @Override
  public Optional<ResultType<Found>> resultType(Job job) {
    return Optional.of(
        ResultType.rows(
            found -> List.of(new ResultType.Row(KEY, 3, found.count(), List.of("a", "b", "c")))));
  }
}
