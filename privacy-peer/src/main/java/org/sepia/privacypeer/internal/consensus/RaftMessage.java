package org.sepia.privacypeer.internal.consensus;

import io.microraft.model.RaftModelFactory;
import io.microraft.model.impl.DefaultRaftModelFactory;
import io.microraft.model.log.LogEntry;
import io.microraft.model.message.AppendEntriesFailureResponse;
import io.microraft.model.message.AppendEntriesRequest;
import io.microraft.model.message.AppendEntriesSuccessResponse;
import io.microraft.model.message.PreVoteRequest;
import io.microraft.model.message.PreVoteResponse;
import io.microraft.model.message.VoteRequest;
import io.microraft.model.message.VoteResponse;
import java.util.ArrayList;
import java.util.List;

/**
 * One of Raft's messages as plain data. It does not name its sender, whom the link vouches for.
 *
 * @param index the log index that the kind speaks of: the last, the previous or the next expected
 * @param indexTerm the term of the entry at that index
 * @param committed the leader's commit index
 * @param sequence pairs an answer with its request, for flow control
 */
public record RaftMessage(
    Kind kind,
    int term,
    long index,
    int indexTerm,
    long committed,
    long sequence,
    List<DurableRaftState.Entry> entries) {
  static final RaftModelFactory MODELS = new DefaultRaftModelFactory();
  static final String GROUP = "batch";

  /** A poll is Raft's pre-vote: it asks whether an election could be won, and binds nobody. */
  public enum Kind {
    POLL,
    POLL_YES,
    POLL_NO,
    VOTE,
    VOTE_YES,
    VOTE_NO,
    APPEND,
    APPENDED,
    NOT_APPENDED
  }

  private static RaftMessage bare(Kind kind, int term, long index, int indexTerm, long sequence) {
    return new RaftMessage(kind, term, index, indexTerm, 0, sequence, List.of());
  }

  static RaftMessage of(io.microraft.model.message.RaftMessage message) {
    int term = message.getTerm();
    if (message instanceof PreVoteRequest m) {
      return bare(Kind.POLL, term, m.getLastLogIndex(), m.getLastLogTerm(), 0);
    } else if (message instanceof PreVoteResponse m) {
      return bare(m.isGranted() ? Kind.POLL_YES : Kind.POLL_NO, term, 0, 0, 0);
    } else if (message instanceof VoteRequest m) {
      return bare(Kind.VOTE, term, m.getLastLogIndex(), m.getLastLogTerm(), 0);
    } else if (message instanceof VoteResponse m) {
      return bare(m.isGranted() ? Kind.VOTE_YES : Kind.VOTE_NO, term, 0, 0, 0);
    } else if (message instanceof AppendEntriesSuccessResponse m) {
      return bare(Kind.APPENDED, term, m.getLastLogIndex(), 0, m.getFlowControlSequenceNumber());
    } else if (message instanceof AppendEntriesFailureResponse m) {
      return bare(
          Kind.NOT_APPENDED, term, m.getExpectedNextIndex(), 0, m.getFlowControlSequenceNumber());
    }
    // No snapshot is ever taken and no leadership handed over, so nothing else is sent.
    AppendEntriesRequest m = (AppendEntriesRequest) message;
    return new RaftMessage(
        Kind.APPEND,
        term,
        m.getPreviousLogIndex(),
        m.getPreviousLogTerm(),
        m.getCommitIndex(),
        m.getFlowControlSequenceNumber(),
        m.getLogEntries().stream().map(RaftMessage::entryOf).toList());
  }

  static DurableRaftState.Entry entryOf(LogEntry entry) {
    return new DurableRaftState.Entry(entry.getTerm(), (String) entry.getOperation());
  }

  /** The entries as they stand in a log, after the one at index {@code previous}. */
  static List<LogEntry> numbered(long previous, List<DurableRaftState.Entry> entries) {
    List<LogEntry> log = new ArrayList<>();
    for (DurableRaftState.Entry entry : entries) {
      log.add(
          MODELS
              .createLogEntryBuilder()
              .setIndex(previous + log.size() + 1)
              .setTerm(entry.term())
              .setOperation(entry.proposal())
              .build());
    }
    return log;
  }

  io.microraft.model.message.RaftMessage from(RaftMember sender) {
    return switch (kind) {
      case POLL ->
          MODELS
              .createPreVoteRequestBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(term)
              .setLastLogIndex(index)
              .setLastLogTerm(indexTerm)
              .build();
      case POLL_YES, POLL_NO ->
          MODELS
              .createPreVoteResponseBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(term)
              .setGranted(kind == Kind.POLL_YES)
              .build();
      case VOTE ->
          MODELS
              .createVoteRequestBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(term)
              .setLastLogIndex(index)
              .setLastLogTerm(indexTerm)
              .setSticky(true)
              .build();
      case VOTE_YES, VOTE_NO ->
          MODELS
              .createVoteResponseBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(term)
              .setGranted(kind == Kind.VOTE_YES)
              .build();
      case APPEND ->
          MODELS
              .createAppendEntriesRequestBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(term)
              .setPreviousLogIndex(index)
              .setPreviousLogTerm(indexTerm)
              .setLogEntries(numbered(index, entries))
              // Capped, or a late request would move MicroRaft's commit index backwards.
              .setCommitIndex(Math.min(committed, index + entries.size()))
              .setFlowControlSequenceNumber(sequence)
              .build();
      case APPENDED ->
          MODELS
              .createAppendEntriesSuccessResponseBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(term)
              .setLastLogIndex(index)
              .setFlowControlSequenceNumber(sequence)
              .build();
      case NOT_APPENDED ->
          MODELS
              .createAppendEntriesFailureResponseBuilder()
              .setGroupId(GROUP)
              .setSender(sender)
              .setTerm(term)
              .setExpectedNextIndex(index)
              .setFlowControlSequenceNumber(sequence)
              .build();
    };
  }
}
