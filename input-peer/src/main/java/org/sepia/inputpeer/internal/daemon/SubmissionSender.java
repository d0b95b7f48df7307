package org.sepia.inputpeer.internal.daemon;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.federation.internal.edition.SubmissionId;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.daemon.journal.QuestionLog;
import org.sepia.net.internal.message.MessageSender;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.results.internal.store.Problems;

/** Carries journalled submissions to the privacy peers, and asks them how batches ended. */
final class SubmissionSender {
  /** The most unanswered inquiries to one privacy peer. */
  static final int MAX_INQUIRIES = 64;

  /** An inquiry about a batch that is under way gets no answer, and then frees its place. */
  private static final Duration INQUIRY_PATIENCE = Duration.ofSeconds(5);

  /** So that a backlog of shares is not read into memory all at once. */
  private static final int SUBMISSIONS_PER_TICK = 4;

  private final MessageSender messages;
  private final InputJournal journal;
  private final Problems problems;

  /** For each linked member, when each unanswered inquiry was sent. */
  private final Map<String, Map<BatchId, Instant>> links = new TreeMap<>();

  private final Decisions decisions;

  SubmissionSender(
      MessageSender messages, InputJournal journal, Decisions decisions, Problems problems) {
    this.decisions = decisions;
    this.messages = messages;
    this.journal = journal;
    this.problems = problems;
  }

  Set<String> linked() {
    return links.keySet();
  }

  /** Everything is sent again: the peer may be back from a backup, without what it once had. */
  void linked(String peer, Collection<OpenWindow> windows) {
    links.put(peer, new HashMap<>());
    for (OpenWindow window : windows) {
      OpenWindow.PeerProgress peerProgress = window.progress.get(peer);
      if (peerProgress != null) {
        peerProgress.restart();
      }
    }
  }

  void unlinked(String peer) {
    links.remove(peer);
    problems.clear("refusal " + peer);
  }

  /** Sends what is due, taking the windows in the given order. */
  void send(Collection<OpenWindow> windows, Instant now) {
    for (String peer : List.copyOf(links.keySet())) {
      Map<BatchId, Instant> asked = links.getOrDefault(peer, new HashMap<>());
      asked
          .values()
          .removeIf(sent -> Duration.between(sent, now).abs().compareTo(INQUIRY_PATIENCE) >= 0);
      int submissions = 0;
      for (OpenWindow window : windows) {
        OpenWindow.PeerProgress peerProgress = window.progress.get(peer);
        if (peerProgress == null) {
          continue;
        }
        if (submissions < SUBMISSIONS_PER_TICK && offer(peer, window, peerProgress, now)) {
          submissions++;
        }
        if (asked.size() < MAX_INQUIRIES
            && peerProgress.inquiry.isDue(now)
            && window.quorums.stream().anyMatch(quorum -> quorum.awaits(peer))
            && asked.putIfAbsent(window.batch.id(), now) == null) {
          peerProgress.inquiry.tried(now);
          messages.send(peer, new PeerMessage.Inquiry(window.batch.id()));
        }
      }
    }
  }

  /** Returns whether shares were due. */
  private boolean offer(
      String peer, OpenWindow window, OpenWindow.PeerProgress peerProgress, Instant now) {
    if (!window.hasPart()
        || peerProgress.answered
        || !peerProgress.offer.isDue(now)
        || !window.isLive(now)) {
      return false;
    }
    peerProgress.offer.tried(now);
    Batch batch = window.batch;
    UUID id = window.submission();
    if (id == null) {
      if (now.isBefore(batch.deadline())) { // afterwards nobody waits anyway
        messages.send(
            peer,
            window.stance == QuestionLog.Stance.VETOED
                ? new PeerMessage.Veto(batch.id())
                : new PeerMessage.Abstention(batch.id()));
      }
      return false;
    }
    if (SubmissionId.withheldFrom(id, batch.edition()).contains(peer)
        || decisions.distrusted().contains(peer)) {
      messages.send(peer, new PeerMessage.Abstention(batch.id())); // or it would hold the others up
      settle(peer, window, "This member distrusts it, and sent it nothing more.");
      return false;
    }
    if (window.question != null) {
      messages.send(peer, window.question);
    }
    problems.attempt(
        "sending",
        () ->
            journal
                .shares()
                .read(batch, peer, id)
                .ifPresentOrElse(
                    shares ->
                        messages.send(peer, new PeerMessage.Submission(batch.id(), id, shares)),
                    // Sharing afresh is no remedy: shares of two sharings do not go together.
                    () ->
                        settle(
                            peer,
                            window,
                            "Its shares are damaged or gone from the input peer's disk.")));
    return true;
  }

  void heard(String peer, BatchId batch) {
    Map<BatchId, Instant> asked = links.get(peer);
    if (asked != null) {
      asked.remove(batch);
    }
  }

  void received(String peer, OpenWindow window, PeerMessage.Receipt receipt) {
    if (receipt.id().equals(window.submission())) {
      problems.clear("refusal " + peer);
      settle(peer, window, null);
    }
  }

  void refused(String peer, OpenWindow window, PeerMessage.Refusal refusal, Instant now) {
    // A late submission is expected to be turned away, which is no fault to be put right.
    // Nor is one to a question, which may have been voided or refused meanwhile.
    if (now.isBefore(window.batch.deadline())
        && window.batch.asker().isEmpty()
        && !window.isTooEarly(true)) {
      problems.raise(
          "refusal " + peer,
          "%s did not take the %s: %s".formatted(peer, window.batch, refusal.sentence()));
    }
    if (refusal.lasting()) {
      settle(peer, window, refusal.sentence());
    }
  }

  private void settle(String peer, OpenWindow window, @Nullable String refusal) {
    OpenWindow.PeerProgress peerProgress = window.progress.get(peer);
    UUID id = window.submission();
    if (peerProgress != null && id != null && !peerProgress.answered) {
      peerProgress.answered = true;
      problems.attempt("answers", () -> journal.audit().answered(id, peer, refusal));
    }
  }
}
