package org.sepia.results.internal.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.results.internal.analysis.Roster;
import org.sepia.results.internal.analysis.Timeline;

/**
 * Who took part in each window of a job. The runs lie end to end, and so give the charts their
 * time.
 *
 * @param members everyone who was an input peer in one of the windows
 */
record RosterRuns(String name, List<String> members, List<Run> runs) {
  /**
   * Windows that ended alike. A time of which the peer has no record is a run of no windows.
   *
   * @param absent the numbers of the members that the result does not cover
   * @param disqualified those of them that were left out for an invalid input
   * @param change whether the result before covered others
   */
  record Run(
      long from,
      long to,
      int windows,
      List<Integer> absent,
      List<Integer> disqualified,
      @Nullable String failure,
      boolean change,
      boolean newTerms) {}

  static RosterRuns of(Excerpt job) {
    Timeline timeline = job.timeline();
    int[] firsts =
        IntStream.range(job.from(), job.to()).filter(window -> startsRun(job, window)).toArray();
    List<String> members =
        Arrays.stream(firsts)
            .mapToObj(timeline::roster)
            .flatMap(roster -> Stream.of(roster.inputs(), roster.missing(), roster.disqualified()))
            .flatMap(List::stream)
            .distinct()
            .sorted()
            .toList();
    List<Run> runs = new ArrayList<>();
    List<Integer> before = null;
    for (int i = 0; i < firsts.length; i++) {
      int first = firsts[i];
      int next = i + 1 < firsts.length ? firsts[i + 1] : job.to();
      long start = timeline.startSecond(first);
      if (job.followsGap(first)) {
        String failure = "This peer has no record of this time.";
        runs.add(
            new Run(
                timeline.end(first - 1).getEpochSecond(),
                start,
                0,
                List.of(),
                List.of(),
                failure,
                false,
                false));
      }
      Roster roster = timeline.roster(first);
      List<Integer> absent =
          numbers(members, name -> !roster.failed() && !roster.inputs().contains(name));
      runs.add(
          new Run(
              start,
              timeline.end(next - 1).getEpochSecond(),
              next - first,
              absent,
              numbers(members, roster.disqualified()::contains),
              roster.failure() == null ? null : Wording.closed(roster.failure()),
              !roster.failed() && before != null && !before.equals(absent),
              i > 0 && !timeline.terms(first).measuresAs(timeline.terms(first - 1))));
      before = roster.failed() ? before : absent;
    }
    return new RosterRuns(job.name(), members, runs);
  }

  private static boolean startsRun(Excerpt job, int window) {
    Timeline timeline = job.timeline();
    return window == job.from()
        || job.followsGap(window)
        || !timeline.roster(window).equals(timeline.roster(window - 1))
        || !timeline.terms(window).measuresAs(timeline.terms(window - 1));
  }

  private static List<Integer> numbers(List<String> members, Predicate<String> which) {
    return IntStream.range(0, members.size())
        .filter(i -> which.test(members.get(i)))
        .boxed()
        .toList();
  }
}
