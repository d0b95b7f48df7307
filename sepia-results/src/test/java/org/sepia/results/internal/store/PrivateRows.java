package org.sepia.results.internal.store;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.protocol.Column;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.PrivateOutput;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.ResultType;
import org.sepia.protocols.Correlate;
import org.sepia.protocols.Rank;

/** A protocol whose keys are opened to one member alone, as the answer to a question is. */
public final class PrivateRows implements Protocol<Correlate.Revealed> {
  public static final JobTerms JOB =
      SampleConclusions.job(
          "answers",
          "flows",
          new PrivateRows(),
          SampleConclusions.SCANNERS.job().bounds(),
          Map.of());

  public static Conclusion answer(Batch batch, String key) {
    return SampleConclusions.value(
        batch,
        JOB,
        new Correlate.Revealed(List.of(new Correlate.Event(Key.parse(key), 3, null, null))));
  }

  @Override
  public String name() {
    return "private-rows";
  }

  @Override
  public String description() {
    return "Keys for one member.";
  }

  @Override
  public Set<Input.Kind> accepts() {
    return Set.of(Input.Kind.EVENTS);
  }

  @Override
  public List<Column> columns(Job job) {
    return new Rank().columns(vector());
  }

  @Override
  public List<PrivateOutput> privateOutputs(Job job) {
    return new Rank().privateOutputs(vector());
  }

  private static Job vector() {
    return SampleConclusions.TOTAL.job();
  }

  @Override
  public Optional<ResultType<Correlate.Revealed>> resultType(Job job) {
    return new Correlate().resultType(job);
  }

  @Override
  public long[] compute(Job job, Inputs inputs) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Correlate.Revealed read(Job job, List<String> inputPeers, long[] opened) {
    throw new UnsupportedOperationException();
  }
}
