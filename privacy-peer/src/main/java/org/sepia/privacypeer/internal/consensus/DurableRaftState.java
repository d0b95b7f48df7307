package org.sepia.privacypeer.internal.consensus;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What Raft needs a member to remember across a crash.
 *
 * @param votedFor whom it voted for in this term
 */
public record DurableRaftState(
    int term, @JsonSetter(nulls = Nulls.SET) @Nullable String votedFor, List<Entry> log) {
  /** Of a member that has yet to take part. */
  public static final DurableRaftState NONE = new DurableRaftState(0, null, List.of());

  /** A proposal and the term in which it was made. A new leader's first is empty. */
  public record Entry(int term, String proposal) {}
}
