package org.sepia.inputpeer.internal.daemon;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.sepia.capture.internal.BadInputException;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.daemon.journal.QuestionLog;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.results.internal.store.Problems;
import org.sepia.results.internal.store.ResultSink;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stores what the privacy peers have concluded, hands it on, and ends a window in the journal. */
final class ResultRecorder {
  private static final Logger LOG = LoggerFactory.getLogger(ResultRecorder.class);

  /** How long the privacy peers have to answer once a window has expired, or the peer is back. */
  private static final Duration GRACE = Duration.ofSeconds(30);

  private final InputJournal journal;
  private final ResultSink sink;
  private final Problems problems;
  private final InputMetrics metrics;

  private final boolean isDaemon;

  ResultRecorder(
      InputJournal journal,
      ResultSink sink,
      Problems problems,
      InputMetrics metrics,
      boolean isDaemon) {
    this.isDaemon = isDaemon;
    this.journal = journal;
    this.sink = sink;
    this.problems = problems;
    this.metrics = metrics;
  }

  /** Does what is due for a window, and says whether it is finished with. */
  boolean advance(OpenWindow window, Instant now) {
    if (window.quorums.isEmpty()) {
      return true;
    }
    if (now.isAfter(Comparators.max(window.batch.expiry(), window.opened).plus(GRACE))) {
      window.quorums.forEach(quorum -> quorum.giveUp(now.isBefore(window.batch.forgotten())));
    }
    if (!window.storing.isDue(now)) {
      return false;
    }
    List<Conclusion> fresh =
        window.quorums.stream()
            .map(ResultQuorum::conclusion)
            .filter(
                conclusion ->
                    conclusion != null
                        && !conclusion.equals(window.stored.get(conclusion.job().name())))
            .toList();
    boolean closed = window.quorums.stream().allMatch(ResultQuorum::isClosed);
    if (fresh.isEmpty() && !closed) {
      return false;
    }
    if (!problems.attempt("results", () -> store(window, fresh, now))) {
      window.storing.tried(now);
      return false;
    }
    return closed;
  }

  private void store(OpenWindow window, List<Conclusion> fresh, Instant now) {
    if (window.isDecided()) {
      journal.shares().delete(window.batch); // first, since it works on a full disk too
    }
    for (Conclusion conclusion : fresh) {
      journal.budget().settle(conclusion, window.self);
      if (window.batch.asker().isPresent()) {
        // An answer is the asker's own affair: it reaches no history, output or log.
        if (window.stance == QuestionLog.Stance.ASKED) {
          journal.questions().conclude(window.batch, AnswerDocument.ending(conclusion));
        }
      } else if (!(conclusion instanceof Conclusion.Failed && window.isTooEarly(isDaemon))
          && journal.conclude(conclusion)) {
        sink.accept(conclusion);
        metrics.concluded(conclusion);
        log(conclusion);
      }
      window.stored.put(conclusion.job().name(), conclusion);
    }
    if (window.isDecided()) {
      journal.end(window.batch, window.whyNothing, now);
    }
  }

  private static void log(Conclusion conclusion) {
    String job = conclusion.job().name();
    if (conclusion instanceof Conclusion.Computed computed) {
      LOG.info(
          "{} has a result for the {}, over {} inputs.",
          job,
          computed.batch(),
          computed.outcome().inputs().size());
    } else if (conclusion instanceof Conclusion.Failed failed && !failed.provisional()) {
      LOG.warn(
          "{} has no result for the {}: {}",
          job,
          failed.batch(),
          BadInputException.escape(failed.reason()));
    }
  }
}
