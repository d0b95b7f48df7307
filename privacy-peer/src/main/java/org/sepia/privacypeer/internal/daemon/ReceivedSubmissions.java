package org.sepia.privacypeer.internal.daemon;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSortedMap;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.store.ShareStore;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.SubmissionId;
import org.sepia.net.internal.message.PeerMessage;

/** The submissions to one batch: at most one from each input peer, and each of the batch's size. */
final class ReceivedSubmissions {
  private static final Duration MIN_GRACE = Duration.ofSeconds(5);
  private static final Duration MAX_GRACE = Duration.ofSeconds(30);

  private final Batch batch;
  private final PeerContext context;
  private final NavigableMap<String, UUID> held;
  private final Set<String> abstainers = new HashSet<>();
  private final Set<String> lost = new HashSet<>();
  private final Map<String, Arriving> arriving = new HashMap<>();
  private boolean closed;

  /** A submission that has been written up to an offset. */
  private record Arriving(UUID id, ShareStore.Draft draft, int offset) {}

  ReceivedSubmissions(Batch batch, PeerContext context) {
    this.batch = batch;
    this.context = context;
    this.held = new TreeMap<>(context.journal().submissions(batch));
    this.closed = context.journal().isClosed(batch);
  }

  /**
   * Stores a submission, or a piece of one, if it can still count.
   *
   * @return the answer, once the last piece has come
   */
  Optional<PeerMessage> take(
      String member, PeerMessage.Submission piece, @Nullable Map<String, UUID> roster) {
    PeerMessage answer = answerUnread(member, piece, roster);
    if (answer == null) {
      answer = store(member, piece);
    }
    if (answer != null) {
      discard(member);
    }
    return piece.isLast() ? Optional.ofNullable(answer) : Optional.empty();
  }

  /** The answer, if it does not depend on the shares. */
  private @Nullable PeerMessage answerUnread(
      String member, PeerMessage.Submission piece, @Nullable Map<String, UUID> roster) {
    UUID id = piece.id();
    if (id.equals(held.get(member))) {
      return new PeerMessage.Receipt(batch.id(), id);
    } else if (batch.terms().jobs().stream()
        .noneMatch(job -> SubmissionId.covers(id, batch, job))) {
      return refusal(true, "The submission is for none of the jobs.");
    } else if (lost.contains(member)) {
      // The id is the sender's choice, so these need not be the shares that were verified.
      return refusal(
          true, context.self() + " has lost your shares, and cannot take others for them.");
    } else if (roster != null && !id.equals(roster.get(member))) {
      return refusal(true, "The roster was fixed before this submission arrived.");
    } else if (roster == null && held.containsKey(member)) {
      return refusal(false, context.self() + " holds another submission of yours to this window.");
    } else if (roster == null && closed) {
      return refusal(false, context.self() + " has closed the window, and waits for its roster.");
    }
    int size = batch.size(context.self());
    return piece.size() == size
        ? null
        : refusal(
            true,
            "A submission to this window has %s bytes, not %s.".formatted(size, piece.size()));
  }

  /** The answer, or null while more is to come. */
  private @Nullable PeerMessage store(String member, PeerMessage.Submission piece) {
    UUID id = piece.id();
    if (piece.offset() == 0) {
      discard(member);
      arriving.put(
          member, new Arriving(id, context.files().draft(batch, member, id, piece.size()), 0));
    }
    Arriving soFar = arriving.get(member);
    if (soFar == null || !soFar.id.equals(id) || soFar.offset != piece.offset()) {
      return refusal(
          false, context.self() + " could not store all of the submission; its disk may be full.");
    }
    soFar.draft.append(piece.shares());
    if (!piece.isLast()) {
      arriving.put(member, new Arriving(id, soFar.draft, soFar.offset + piece.shares().length));
      return null;
    }
    try {
      for (JobTerms job : batch.jobs()) {
        job.layout().check(soFar.draft.from(batch.offset(job, context.self())));
      }
    } catch (IllegalArgumentException e) {
      return refusal(true, String.valueOf(e.getMessage()));
    }
    // One that was kept and not journalled may have been verified since, and this one may differ.
    if (context.files().open(batch, member, id).isEmpty()) {
      soFar.draft.keep();
    }
    context.journal().add(batch, member, id);
    held.put(member, id);
    context.metrics().submissions().labelValues("stored").inc();
    return new PeerMessage.Receipt(batch.id(), id);
  }

  /** Deletes what has come of a member's unfinished submission. */
  void discard(String member) {
    Arriving soFar = arriving.remove(member);
    if (soFar != null) {
      soFar.draft.close();
    }
  }

  void discardUnfinished() {
    List.copyOf(arriving.keySet()).forEach(this::discard);
  }

  private PeerMessage refusal(boolean lasting, String sentence) {
    return new PeerMessage.Refusal(batch.id(), lasting, sentence);
  }

  void abstain(String member) {
    abstainers.add(member);
  }

  /** A veto stands in the roster like a submission, and is as lasting. */
  void veto(String member) {
    if (!closed && !held.containsKey(member)) {
      context.journal().add(batch, member, SubmissionId.VETO);
      held.put(member, SubmissionId.VETO);
    }
  }

  /** Gives up shares that have been damaged on disk, for good. */
  void lose(Set<String> members) {
    held.keySet().removeAll(members);
    lost.addAll(members);
  }

  /** Closes once nobody is awaited, the roster is known or time is up. */
  void closeIfDue(boolean hasRoster) {
    if (!closed && (hasRoster || awaited().isEmpty() || !context.now().isBefore(closingTime()))) {
      context.journal().markClosed(batch);
      closed = true;
    }
  }

  /** The deadline, or later after a start: input peers need a moment to find this peer again. */
  private Instant closingTime() {
    Duration grace =
        Comparators.min(MAX_GRACE, Comparators.max(MIN_GRACE, batch.edition().timing().deadline()));
    return Comparators.max(batch.deadline(), context.started().plus(grace));
  }

  List<String> awaited() {
    return batch.inputPeers().stream()
        .filter(name -> !held.containsKey(name) && !abstainers.contains(name))
        .toList();
  }

  boolean isClosed() {
    return closed;
  }

  NavigableMap<String, UUID> held() {
    return ImmutableSortedMap.copyOfSorted(held);
  }
}
