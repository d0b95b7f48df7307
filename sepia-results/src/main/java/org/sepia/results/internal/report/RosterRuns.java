package org.sepia.results.internal.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sepia.results.internal.analysis.Roster;
import org.sepia.results.internal.analysis.Timeline;

/**
 * Who took part in each window of a job. The runs lie end to end, and so give the charts their
 * time.
 *
 * @param window the length of the job's latest window
 * @param members everyone who was an input peer in one of the windows
 */
record RosterRuns(String name, long window, List<String> members, List<Run> runs) {
  /** The audit log is read for so many of the latest windows, as each may have its own reason. */
  private static final int AUDITED_WINDOWS = 20_160;

  /**
   * Windows that ended alike. A time of which the peer has no record is a run of no windows.
   *
   * @param outside the numbers of those who were no members then: not yet, or no longer
   * @param absent the numbers of the members that the result does not cover
   * @param disqualified those of them that were left out for an invalid input
   * @param ourReason why we were not in it
   * @param change whether the result before covered others
   */
  record Run(
      long from,
      long to,
      int windows,
      List<Integer> outside,
      List<Integer> absent,
      List<Integer> disqualified,
      @Nullable String failure,
      @Nullable String ourReason,
      boolean change,
      boolean newTerms) {}

  static RosterRuns of(Excerpt job, String self, OwnAudit audit) {
    Timeline timeline = job.timeline();
    List<Optional<String>> reasons =
        job.windows().mapToObj(window -> ourReason(self, job, window, audit)).toList();
    int[] firsts =
        job.windows()
            .filter(
                window ->
                    startsRun(job, window)
                        || !reasons
                            .get(window - job.from())
                            .equals(reasons.get(window - job.from() - 1)))
            .toArray();
    List<Roster> results =
        Arrays.stream(firsts)
            .mapToObj(timeline::roster)
            .filter(roster -> !roster.failed())
            .toList();
    List<String> members =
        results.stream().flatMap(roster -> roster.members().stream()).distinct().sorted().toList();
    List<Run> runs = new ArrayList<>();
    // A window without a result names no members. They are taken from the result before it.
    Roster before = results.isEmpty() ? timeline.roster(job.from()) : results.get(0);
    for (int i = 0; i < firsts.length; i++) {
      int first = firsts[i];
      int next = i + 1 < firsts.length ? firsts[i + 1] : job.last() + 1;
      long start = timeline.startSecond(first);
      if (job.followsGap(first)) {
        long from = timeline.end(first - 1).getEpochSecond();
        String failure = "This peer has no record of this time.";
        runs.add(
            new Run(
                from,
                start,
                0,
                outside(members, before),
                List.of(),
                List.of(),
                failure,
                null,
                false,
                false));
      }
      Roster roster = timeline.roster(first);
      runs.add(
          new Run(
              start,
              timeline.end(next - 1).getEpochSecond(),
              next - first,
              outside(members, roster.failed() ? before : roster),
              numbers(
                  members,
                  name -> roster.missing().contains(name) || roster.disqualified().contains(name)),
              numbers(members, roster.disqualified()::contains),
              roster.failure() == null ? null : Wording.closed(roster.failure()),
              reasons.get(first - job.from()).orElse(null),
              !roster.failed() && !before.inputs().equals(roster.inputs()),
              i > 0 && !timeline.terms(first).measuresAs(timeline.terms(first - 1))));
      before = roster.failed() ? before : roster;
    }
    return new RosterRuns(job.name(), job.period().toSeconds(), members, runs);
  }

  /** Why a result is without us, or what kept us out of a window that failed. */
  static Optional<String> ourReason(String self, Excerpt job, int window, OwnAudit audit) {
    Roster roster = job.timeline().roster(window);
    if (!roster.failed() && !roster.missing().contains(self)) {
      return Optional.of("Our input was invalid.")
          .filter(unused -> roster.disqualified().contains(self));
    }
    if (job.last() - window >= AUDITED_WINDOWS) {
      return Optional.of("For our reason, see 'sepia audit'.").filter(unused -> !roster.failed());
    }
    return audit
        .of(job.timeline().terms(window), job.timeline().start(window))
        .filter(account -> !roster.failed() || !account.submitted())
        .map(account -> "Our audit log says: " + Wording.closed(account.text()))
        .or(
            () ->
                Optional.of("Our audit log has no entry for it.")
                    .filter(unused -> !roster.failed()));
  }

  private static boolean startsRun(Excerpt job, int window) {
    Timeline timeline = job.timeline();
    return window == job.from()
        || job.followsGap(window)
        || !timeline.roster(window).equals(timeline.roster(window - 1))
        || !timeline.terms(window).measuresAs(timeline.terms(window - 1));
  }

  private static List<Integer> outside(List<String> members, Roster roster) {
    return numbers(members, Predicate.not(roster.members()::contains));
  }

  private static List<Integer> numbers(List<String> members, Predicate<String> which) {
    return IntStream.range(0, members.size())
        .filter(i -> which.test(members.get(i)))
        .boxed()
        .toList();
  }
}
