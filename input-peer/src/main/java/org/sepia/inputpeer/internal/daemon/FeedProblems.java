package org.sepia.inputpeer.internal.daemon;

import com.google.common.collect.Range;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.results.internal.store.Problems;

/** Tells the operator that a data source had nothing for a window or a job, until it has again. */
final class FeedProblems {
  private final InputJournal journal;
  private final Set<String> withFeed;
  private final Problems problems;

  /** By data source, the start of the window that its problem is about. */
  private final Map<String, Instant> lacked = new TreeMap<>();

  FeedProblems(InputJournal journal, Set<String> withFeed, Problems problems) {
    this.journal = journal;
    this.withFeed = withFeed;
    this.problems = problems;
  }

  /** Without a feed, data is missed only while the member has lately handed some in. */
  void missed(OpenWindow window) {
    Batch batch = window.batch;
    Range<Instant> lately =
        Range.closedOpen(batch.start().minus(batch.edition().timing().keepShares()), batch.end());
    if (!withFeed.contains(batch.data())
        && journal.submittedIn(lately).stream().noneMatch(id -> id.data().equals(batch.group()))) {
      clear(batch.data());
    } else if (window.opened.isBefore(batch.deadline()) && window.predates == null) {
      lacked.put(batch.data(), batch.start());
      problems.raise(
          "feed " + batch.data(),
          "There was no usable data for the %s, so this peer abstained; 'sepia audit' says why."
              .formatted(batch));
    }
  }

  /** Notices a later window that {@code sepia submit} has journalled. */
  void noteHandedIn(OpenWindow window) {
    String data = window.source();
    Instant start = lacked.get(data);
    if (start != null && window.submission() != null && window.batch.start().isAfter(start)) {
      lacked.remove(data);
      clear(data);
    }
  }

  /** Shows why jobs were left out of the last window that was read, if any were. */
  void noteUnmet(String data, Collection<String> sentences) {
    if (sentences.isEmpty()) {
      problems.clear("needs " + data);
    } else {
      problems.raise("needs " + data, String.join(" ", sentences));
    }
  }

  void clear(String data) {
    problems.clear("feed " + data);
  }
}
