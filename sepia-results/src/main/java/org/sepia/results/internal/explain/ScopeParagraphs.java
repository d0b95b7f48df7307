package org.sepia.results.internal.explain;

import java.util.ArrayList;
import java.util.List;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobScope;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Overlaps;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.results.internal.text.Text;

/** Says in words what follows from a job's period, look-back, members, questions and replay. */
final class ScopeParagraphs {
  private ScopeParagraphs() {}

  static List<String> used(JobTerms job) {
    JobScope scope = job.scope();
    List<String> paragraphs = new ArrayList<>();
    if (job.isQuestion()) {
      paragraphs.add(
          "Your input peer answers by itself, with nobody asked for consent: up to %s from each member in 24 hours. It refuses any more, which voids them. Your audit log shows who asked and when, but not what."
              .formatted(Text.count(scope.perDay(), "question")));
    }
    JobScope.Replay replay = scope.replay();
    if (replay != null) {
      paragraphs.add(
          "The job is also computed over the past, from %s until %s, beginning at %s. For that you share only the files that you load with 'sepia replay'."
              .formatted(replay.from(), replay.until(), replay.at()));
    }
    if (!scope.benign().isEmpty()) {
      paragraphs.add(
          "No member submits these benign keys, or any address within them: "
              + String.join(", ", scope.benign())
              + ".");
    }
    if (!scope.without().isEmpty()) {
      paragraphs.add("The job runs without " + String.join(", ", scope.without()) + ".");
    }
    return paragraphs;
  }

  static List<String> kept(Edition edition, JobTerms job) {
    return job.scope().isEachWindow()
        ? List.of()
        : List.of(
            "Your input peer keeps each window's summary in the clear on its own disk, for %s and then as long as shares. Your never-share list applies to records as they come, and again to the keys when they are shared. An address that you add to it later does not take back other keys that were seen in its traffic."
                .formatted(Timing.spell(job.over(edition.timing().window()))));
  }

  static List<String> caveats(Edition edition, JobTerms job) {
    List<String> caveats = new ArrayList<>();
    List<String> siblings =
        edition.jobs().stream()
            .filter(other -> other.data().equals(job.data()) && !other.name().equals(job.name()))
            .map(JobTerms::name)
            .toList();
    if (!siblings.isEmpty()) {
      caveats.add(
          (edition.format() == 1
                  ? "Other jobs use the same data. You take part in all of them or in none, and their results can be combined: "
                  : "Other jobs use the same data, and their results can be combined with this one's: ")
              + String.join(", ", siblings)
              + ".");
    }
    caveats.addAll(Overlaps.warnings(edition, job));
    if (job.scope().over() != null && !job.isQuestion()) {
      caveats.add(
          "Successive results cover much the same time. A key that comes or goes just as a member does can be put down to that member.");
    }
    if (job.scope().replay() != null) {
      caveats.add(
          "If you shared any of the replay's span before, the two results can be subtracted. Your peer then stays out until you accept that. Later results that look back over the span can be compared with the replay's too.");
    }
    return caveats;
  }
}
