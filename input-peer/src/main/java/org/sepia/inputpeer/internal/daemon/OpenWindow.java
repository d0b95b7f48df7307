package org.sepia.inputpeer.internal.daemon;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.Backoff;
import org.sepia.daemon.internal.Node;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.daemon.journal.QuestionLog;
import org.sepia.internal.window.Pad;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.results.internal.store.Conclusion;

/**
 * A batch from the end of its window until its conclusions are stored. The journal has the rest.
 */
final class OpenWindow {
  /** What is owed to one privacy peer, and wanted from it. */
  static final class PeerProgress {
    final Backoff offer;
    final Backoff inquiry = new Backoff(Duration.ofSeconds(1), Duration.ofMinutes(1));

    /** Whether it has answered the submission for good, on its present link. */
    boolean answered;

    private PeerProgress(Batch batch) {
      // A second more for each megabyte, or a slow link would fill with copies.
      offer = new Backoff(Duration.ofSeconds(1L + (batch.size() >> 20)), Duration.ofSeconds(30));
    }

    void restart() {
      offer.reset();
      inquiry.reset();
      answered = false;
    }
  }

  final Batch batch;
  final String self;
  final Instant opened;
  final List<ResultQuorum> quorums;
  final Map<String, PeerProgress> progress = new LinkedHashMap<>();
  final Backoff reading;
  final Backoff storing = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(10));

  /** By job, the last conclusion that was stored and acted on. */
  final Map<String, Conclusion> stored = new HashMap<>();

  /** Why nothing is submitted so far, for the audit log. */
  String whyNothing = "The window was over before this peer could submit.";

  /**
   * Whether its data has yet to be kept for later jobs. That goes on even if the batch has ended.
   */
  boolean awaitsKeeping;

  /** When this peer first ran, if the batch's time had begun by then. */
  final @Nullable Instant predates;

  /** What is sent before the shares of the peer's own question. */
  PeerMessage.@Nullable Question question;

  QuestionLog.@Nullable Stance stance;

  private InputJournal.@Nullable Part part;
  private Map<String, Pad> pads = Map.of();

  OpenWindow(Batch batch, String self, Instant opened, Instant firstStart) {
    Instant began = batch.kind() == JobGroup.Kind.REPLAY ? batch.due() : batch.start();
    predates = began.isBefore(firstStart) && batch.asker().isEmpty() ? firstStart : null;
    awaitsKeeping = !batch.laterJobs().isEmpty() && opened.isBefore(batch.expiry());
    if (predates != null && batch.due().isBefore(firstStart)) {
      whyNothing = "This peer first ran at %s, after the window had ended.".formatted(firstStart);
    }
    this.batch = batch;
    this.self = self;
    this.opened = opened;
    Duration tenth = batch.edition().timing().deadline().dividedBy(10);
    reading = new Backoff(Node.TICK, Comparators.min(tenth, Duration.ofSeconds(2)));
    quorums =
        batch.jobs().stream()
            .map(job -> new ResultQuorum(batch, job, self, () -> pads.get(job.name())))
            .toList();
    batch.edition().privacyPeers().forEach(peer -> progress.put(peer, new PeerProgress(batch)));
  }

  /** Takes the peer's part from the journal, so that nothing is ever sent that is not on disk. */
  void refresh(InputJournal journal) {
    if (batch.asker().isPresent()) {
      stance = journal.questions().stance(batch).orElse(null);
      question = journal.questions().signed(batch).orElse(null);
    }
    InputJournal.Part latest = journal.part(batch).orElse(null);
    if (!Objects.equals(part, latest)) {
      UUID submission = latest == null ? null : latest.submission();
      pads = submission == null ? Map.of() : journal.pads().of(submission);
      part = latest;
      progress.values().forEach(peerProgress -> peerProgress.offer.reset());
    }
  }

  /** What is read for it: a data source, or with the empty name what was kept. */
  String source() {
    return batch.kind() == JobGroup.Kind.WINDOW ? batch.data() : "";
  }

  boolean hasPart() {
    return part != null;
  }

  @Nullable UUID submission() {
    return part == null ? null : part.submission();
  }

  boolean isDecided() {
    return quorums.stream().allMatch(ResultQuorum::isDecided);
  }

  /** Whether shares could still be of use to a privacy peer. */
  boolean isLive(Instant now) {
    return now.isBefore(batch.expiry()) && !(part != null && part.ended()) && !isDecided();
  }

  boolean awaitsPart(Instant now) {
    return !hasPart() && isLive(now);
  }

  /** Whether a failure would only say that this peer, or the federation, was not there yet. */
  boolean isTooEarly(boolean isDaemon) {
    return predates != null
        && (submission() == null || (isDaemon && batch.deadline().isBefore(predates)));
  }
}
