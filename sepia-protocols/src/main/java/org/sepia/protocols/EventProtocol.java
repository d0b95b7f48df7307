package org.sepia.protocols;

import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Column;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;

/** A protocol whose input peers share {@link Events}. */
abstract class EventProtocol<R> implements Protocol<R> {
  EventProtocol() {}

  /** How this protocol lays out and adds up the events of a job. */
  abstract Events events(Job job);

  @Override
  public Set<Input.Kind> accepts() {
    return Set.of(Input.Kind.EVENTS);
  }

  /** Fewer where keys are text, which costs four times as much as an address of either family. */
  @Override
  public OptionalInt defaultMaxEvents(Job job) {
    return OptionalInt.of(
        job.bounds().keyFormat().bits() > SortedGrouping.MAX_SHORT_BITS ? 25_000 : 100_000);
  }

  @Override
  public List<Column> columns(Job job) {
    return events(job).columns();
  }

  @Override
  public long memory(Job job) {
    return events(job).memory();
  }

  @Override
  public List<long[]> share(Job job, Input input) {
    return events(job).share(input);
  }

  @Override
  public boolean clips(Job job, Input input, List<long[]> shared) {
    return events(job).clips(input, shared);
  }

  @Override
  public List<SecretVector> violations(Job job, Inputs inputs) {
    return events(job).violations(inputs);
  }
}
