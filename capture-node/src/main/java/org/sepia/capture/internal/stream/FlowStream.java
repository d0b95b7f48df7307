package org.sepia.capture.internal.stream;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;

/** Flows as they come. One thread makes every call, and closes it. */
public interface FlowStream extends AutoCloseable {
  /** The {@link #arrival} of a stream that keeps none. */
  long NO_ARRIVAL = -1;

  /**
   * Overwrites {@code flow} with the next flow, or returns false if all is delivered that had come
   * at the first call since the last false. It does not wait for more. A record that cannot be read
   * is counted and passed over.
   *
   * @throws BadInputException if the stream cannot go on; it is then asked for its position, closed
   *     and opened there
   */
  boolean poll(FlowRecord flow) throws BadInputException;

  /**
   * Where a stream must be opened to deliver just the flows that this one has not, or nothing if it
   * cannot be resumed. It is asked for every few thousand flows, and means nothing to the caller.
   */
  default Optional<String> position() {
    return Optional.empty();
  }

  /** Nothing before this position, which the stream gave earlier, will be asked for again. */
  default void release(String position) {}

  /**
   * What was skipped or dropped since the stream was opened, by a name such as {@code no_template}.
   * The names become metric labels, so they are few and never taken from the data.
   */
  Map<String, Long> counters();

  /** How many lines or messages it has passed over as unreadable since it was opened. */
  default long unreadable() {
    return 0;
  }

  /** How many datagrams or packets were dropped, since it was opened, for coming too fast. */
  default long overflows() {
    return 0;
  }

  /** How often it has missed an unknown number of flows since it was opened. */
  default long gaps() {
    return 0;
  }

  /**
   * When the flow last delivered reached the source, in Unix milliseconds, or 0 if that is not
   * known. A stream that keeps no such times must deliver in the same order when it is resumed.
   */
  default long arrival() {
    return NO_ARRIVAL;
  }

  /** What it can deliver, as far as it knows by now. */
  default Set<SourceContent> contents() {
    return Set.of(SourceContent.FLOWS);
  }

  /** The pieces that it reads of a source that several collectors divide, such as partitions. */
  default Set<String> shards() {
    return Set.of();
  }

  @Override
  void close();
}
