package org.sepia.privacypeer.internal.consensus;

import io.microraft.model.log.LogEntry;
import io.microraft.model.log.RaftGroupMembersView;
import io.microraft.model.log.SnapshotChunk;
import io.microraft.model.persistence.RaftEndpointPersistentState;
import io.microraft.model.persistence.RaftTermPersistentState;
import io.microraft.persistence.RaftStore;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Notes what MicroRaft wants on disk. {@link Consensus} puts it there before anything is sent. */
final class PendingRaftState implements RaftStore {
  private final List<DurableRaftState.Entry> log;
  private int term;
  private @Nullable String votedFor;

  PendingRaftState(DurableRaftState votes) {
    log = new ArrayList<>(votes.log());
    term = votes.term();
    votedFor = votes.votedFor();
  }

  DurableRaftState votes() {
    return new DurableRaftState(term, votedFor, List.copyOf(log));
  }

  @Override
  public void persistAndFlushTerm(RaftTermPersistentState state) {
    term = state.getTerm();
    votedFor = RaftMember.nameOf(state.getVotedFor());
  }

  @Override
  public void persistLogEntries(List<LogEntry> entries) {
    entries.forEach(entry -> log.add(RaftMessage.entryOf(entry)));
  }

  @Override
  public void truncateLogEntriesFrom(long index) {
    log.subList((int) index - 1, log.size()).clear();
  }

  // The edition fixes the members, and the log is never long enough for a snapshot.

  @Override
  public void persistAndFlushLocalEndpoint(RaftEndpointPersistentState state) {}

  @Override
  public void persistAndFlushInitialGroupMembers(RaftGroupMembersView members) {}

  @Override
  public void persistSnapshotChunk(SnapshotChunk chunk) {}

  @Override
  public void truncateLogEntriesUntil(long index) {}

  @Override
  public void deleteSnapshotChunks(long index, int count) {}

  @Override
  public void flush() {}
}
