package org.sepia.privacypeer.internal.daemon;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobTerms;

/**
 * Which batches a privacy peer works on: oldest first, so that a backlog is worked off and not
 * thrashed.
 */
final class BatchQueue {
  /** The most batches computed side by side, if the heap allows. */
  static final int MAX_BUSY = 4;

  /** Replays give way to all others. */
  private static final Comparator<Batch> ORDER =
      Comparator.comparing((Batch batch) -> batch.kind() == JobGroup.Kind.REPLAY)
          .thenComparing(Batch::due)
          .thenComparing(Batch::id);

  private BatchQueue() {}

  static boolean hasRoomFor(BatchRun next, Collection<BatchRun> runs) {
    List<Batch> busy =
        runs.stream()
            .filter(run -> !run.equals(next))
            .filter(
                run ->
                    run.hasAttempt()
                        || (run.isInLine() && ORDER.compare(run.batch(), next.batch()) < 0))
            .limit(MAX_BUSY)
            .map(BatchRun::batch)
            .toList();
    return busy.isEmpty()
        || (busy.size() < MAX_BUSY
            && busy.stream().mapToLong(batch -> memory(batch.terms().jobs())).sum()
                    + memory(next.batch().terms().jobs())
                < Runtime.getRuntime().maxMemory() / 2);
  }

  /** A sentence for each data source with a job that this heap cannot hold. */
  static List<String> tooLarge(Edition edition) {
    List<String> problems = new ArrayList<>();
    for (String data : edition.data()) {
      long needed = memory(edition.jobs().stream().filter(job -> job.data().equals(data)).toList());
      if (needed > Runtime.getRuntime().maxMemory()) {
        problems.add(
            "The jobs over %s need %d MiB of heap; raise Java's -Xmx, or lower their bounds."
                .formatted(data, needed >> 20));
      }
    }
    return problems;
  }

  private static long memory(List<JobTerms> jobs) {
    return jobs.stream().mapToLong(job -> job.layout().memory()).max().orElse(0);
  }
}
