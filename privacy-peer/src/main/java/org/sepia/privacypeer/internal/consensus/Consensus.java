package org.sepia.privacypeer.internal.consensus;

import static org.sepia.privacypeer.internal.consensus.RaftMessage.MODELS;

import io.microraft.RaftConfig;
import io.microraft.RaftEndpoint;
import io.microraft.RaftNode;
import io.microraft.persistence.RestoredRaftState;
import io.microraft.statemachine.StateMachine;
import io.microraft.transport.Transport;
import java.time.Clock;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/**
 * One member of a Raft group that lives for one batch. Such a group needs no snapshots and no
 * changes of membership, and a member that has lost its memory can sit it out and join the next.
 * Nothing happens but in {@link #step}.
 */
public final class Consensus {
  /** A group that has logged this much has failed hundreds of times, and falls silent. */
  private static final int MAX_LOG = 900;

  private static final int MAX_SLOWDOWN = 5;

  /**
   * Each member waits for an election a little longer than the one before, so a split vote does not
   * repeat.
   */
  private static RaftConfig config(int place) {
    return RaftConfig.newBuilder()
        .setLeaderElectionTimeoutMillis(1000 + 2 * RaftScheduler.GRAIN_MILLIS * place)
        .setLeaderHeartbeatPeriodSecs(1)
        .setLeaderHeartbeatTimeoutSecs(3)
        .setAppendEntriesRequestBatchSize(4)
        .setMaxPendingLogEntryCount(100)
        .setCommitCountToTakeSnapshot(2 * MAX_LOG)
        .setRaftNodeReportPublishPeriodSecs(86_400)
        .build();
  }

  /** A message and whom it is for. */
  public record Outgoing(String member, RaftMessage message) {}

  /**
   * What to send, and the proposals that have been committed, in order and some not for the first
   * time.
   */
  public record Step(List<Outgoing> outgoing, List<String> committed) {}

  private final String self;
  private final RaftScheduler scheduler;
  private final PendingRaftState pendingState;
  private final RaftNode node;
  private final List<Outgoing> outgoing = new ArrayList<>();
  private final List<String> committed = new ArrayList<>();
  private DurableRaftState saved;
  private Future<?> proposal = CompletableFuture.completedFuture(true);
  private int proposalTerm;

  /** A member that resumes from the votes that it last saved. */
  @SuppressWarnings("FutureReturnValueIgnored") // starting is the scheduler's first task
  public Consensus(String self, List<String> members, DurableRaftState votes, Clock clock) {
    this.self = self;
    this.scheduler = new RaftScheduler(clock);
    this.pendingState = new PendingRaftState(votes);
    this.saved = votes;
    this.node =
        RaftNode.newBuilder()
            .setGroupId(RaftMessage.GROUP)
            .setRestoredState(restored(self, members, votes))
            .setConfig(config(members.indexOf(self)))
            .setExecutor(scheduler)
            .setTransport(new Outbox())
            .setStateMachine(new Commitments())
            .setStore(pendingState)
            .setModelFactory(MODELS)
            .setClock(scheduler.withZone(ZoneOffset.UTC))
            .build();
    node.start();
  }

  private static RestoredRaftState restored(
      String self, List<String> members, DurableRaftState votes) {
    List<RaftEndpoint> voters = members.stream().<RaftEndpoint>map(RaftMember::new).toList();
    String choice = votes.votedFor();
    return new RestoredRaftState(
        MODELS
            .createRaftEndpointPersistentStateBuilder()
            .setLocalEndpoint(new RaftMember(self))
            .setVoting(true)
            .build(),
        MODELS
            .createRaftGroupMembersViewBuilder()
            .setLogIndex(0)
            .setMembers(voters)
            .setVotingMembers(voters)
            .build(),
        MODELS
            .createRaftTermPersistentStateBuilder()
            .setTerm(votes.term())
            .setVotedFor(choice == null ? null : new RaftMember(choice))
            .build(),
        null,
        RaftMessage.numbered(0, votes.log()));
  }

  /** Takes a message. Call {@link #step} before the next. */
  public void receive(String member, RaftMessage message) {
    // MicroRaft would count an answer from an earlier term, about entries since replaced.
    boolean stale = message.kind() == RaftMessage.Kind.APPENDED && message.term() != saved.term();
    if (!stale && saved.log().size() < MAX_LOG) {
      node.handle(message.from(new RaftMember(member)));
    }
  }

  public Optional<String> leader() {
    return Optional.ofNullable(RaftMember.nameOf(node.getTerm().getLeaderEndpoint()));
  }

  /** Whether this member leads, and has no proposal under way. */
  public boolean mayPropose() {
    return leader().equals(Optional.of(self))
        && (proposal.isDone() || proposalTerm != saved.term());
  }

  /** Tries to have a text committed. It may never be. */
  public void propose(String text) {
    proposal = node.replicate(text);
    proposalTerm = saved.term();
  }

  /**
   * Does what has come due.
   *
   * @param save puts votes on disk. If it throws, nothing has got out, and this object must be
   *     replaced as after a crash.
   */
  public Step step(Consumer<DurableRaftState> save) {
    if (saved.log().size() < MAX_LOG) {
      // Each election that comes to nothing makes the members more patient.
      scheduler.runDue(Math.max(1, Math.min(saved.term() - 1, MAX_SLOWDOWN)));
    }
    DurableRaftState votes = pendingState.votes();
    if (!votes.equals(saved)) {
      save.accept(votes);
      saved = votes;
    }
    Step step = new Step(List.copyOf(outgoing), List.copyOf(committed));
    outgoing.clear();
    committed.clear();
    return step;
  }

  private final class Outbox implements Transport {
    @Override
    public void send(RaftEndpoint target, io.microraft.model.message.RaftMessage message) {
      outgoing.add(new Outgoing(target.getId().toString(), RaftMessage.of(message)));
    }

    @Override
    public boolean isReachable(RaftEndpoint endpoint) {
      return true;
    }
  }

  private final class Commitments implements StateMachine {
    @Override
    public Object runOperation(long index, Object operation) {
      if (operation instanceof String text && !text.isEmpty()) {
        committed.add(text);
      }
      return index;
    }

    @Override
    public Object getNewTermOperation() {
      return "";
    }

    @Override
    public void takeSnapshot(long index, Consumer<Object> chunks) {
      throw new IllegalStateException("The log is longer than " + MAX_LOG);
    }

    @Override
    public void installSnapshot(long index, List<Object> chunks) {
      throw new IllegalStateException("No member sends a snapshot");
    }
  }
}
