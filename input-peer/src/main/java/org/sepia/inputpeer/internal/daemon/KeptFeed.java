package org.sepia.inputpeer.internal.daemon;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.daemon.journal.QuestionLog;
import org.sepia.inputpeer.internal.feed.Feed;
import org.sepia.inputpeer.internal.lookback.LookBack;

/**
 * The feed of the batches that are shared from what was kept: longer periods, replays and
 * questions.
 */
final class KeptFeed {
  private final String self;
  private final InputJournal journal;
  private final LookBack lookBack;

  KeptFeed(String self, InputJournal journal, LookBack lookBack) {
    this.self = self;
    this.journal = journal;
    this.lookBack = lookBack;
  }

  /** Whether some window of a period has yet to be kept or given up. A question does not wait. */
  static boolean awaitsWindows(OpenWindow period, Collection<OpenWindow> open) {
    Batch batch = period.batch;
    return batch.kind() == JobGroup.Kind.PERIOD
        && open.stream()
            .anyMatch(
                window ->
                    window.awaitsKeeping
                        && window.batch.data().equals(batch.data())
                        && batch.span().contains(window.batch.start()));
  }

  /**
   * Less any that has a result from the same start: of another replay, or of a shorter period under
   * an earlier edition.
   */
  List<JobTerms> withoutResult(Batch batch, List<JobTerms> jobs) {
    return batch.kind() == JobGroup.Kind.WINDOW || batch.asker().isPresent()
        ? jobs
        : jobs.stream()
            .filter(job -> !journal.results().hasResult(job.name(), batch.start()))
            .toList();
  }

  /** Why a batch is not shared for these jobs, where that has to do with its kind. */
  Optional<String> obstacle(OpenWindow window, List<JobTerms> jobs, Editions editions) {
    Batch batch = window.batch;
    if (!jobs.isEmpty() && withoutResult(batch, jobs).isEmpty()) {
      return Optional.of("There is a result from " + batch.start() + " on already.");
    }
    if (batch.kind() == JobGroup.Kind.REPLAY) {
      return Consent.replayObstacle(batch, jobs, journal, editions, lookBack);
    }
    if (batch.asker().isEmpty()
        || (window.stance == QuestionLog.Stance.CHARGED && !batch.asker().get().equals(self))) {
      return Optional.empty();
    }
    return Optional.of("This peer could not answer when it heard of the question.");
  }

  Feed of(List<JobTerms> jobs) {
    return batch -> Optional.of(lookBack.read(batch, jobs));
  }
}
