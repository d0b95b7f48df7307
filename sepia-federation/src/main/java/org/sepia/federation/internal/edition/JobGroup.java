package org.sepia.federation.internal.edition;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Joiner;
import com.google.common.hash.Hashing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The jobs of an edition that have one roster: those over one data source, with the same spans and
 * the same members.
 *
 * @param name on the wire and in journals. For each window's jobs it is that of the data source
 * @param over how far the data of each period looks back
 * @param step what its spans start and end on a multiple of
 * @param without the input peers that take no part
 * @param asker whose questions these are, or null
 * @param jobs by name; none if the source's windows are only kept for other groups
 */
public record JobGroup(
    String name,
    Kind kind,
    String data,
    Timetable timetable,
    Duration over,
    Duration step,
    List<String> without,
    @Nullable String asker,
    List<JobTerms> jobs) {
  /** No name in a federation file has it. */
  private static final char MARK = '@';

  private static final String ROSTER = "-roster-";
  private static final String REPLAYED = "-replay-";
  private static final Duration HOUR = Duration.ofHours(1);

  /** What starts a batch. */
  public enum Kind {
    /**
     * The end of a window, whose data comes from a feed. The others' was kept from such windows.
     */
    WINDOW,
    /** The end of a longer period, or of a window for a job with a look-back or its own roster. */
    PERIOD,
    REPLAY,
    QUESTION
  }

  /** Whether a group of this name is a {@link Kind#WINDOW}. */
  public static boolean isOfWindows(String name) {
    return name.indexOf(MARK) < 0;
  }

  /** Whether a group of that name is part of the same replay as this one, which is a replay. */
  public boolean isReplayedWith(String other) {
    return !isOfWindows(other) && other.endsWith(name.substring(name.lastIndexOf(REPLAYED)));
  }

  /** The name of the group of one member's questions. */
  public static String ofQuestions(String job, String asker) {
    return job + MARK + "asked-by-" + asker;
  }

  private static String nameOfPeriods(String data, String every, String over) {
    return data + MARK + every + (over.equals(every) ? "" : "-over-" + over);
  }

  /**
   * Whether a group of this name may hold a job with these {@link JobTerms#terms} and this period.
   * It is for stored names, whose edition may be gone.
   */
  public static boolean mayHold(String name, Map<String, String> terms, Duration period) {
    String data = terms.getOrDefault("data", "");
    String every = Timing.spell(period);
    String over = terms.getOrDefault("over", every);
    String own =
        Pattern.quote(nameOfPeriods(data, every, over))
            + (terms.containsKey("without") ? ROSTER + "\\w+" : "");
    boolean eachWindow = Stream.of("every", "over", "without").noneMatch(terms::containsKey);
    return (eachWindow ? name.equals(data) : name.matches(own))
        || name.matches(own + REPLAYED + "\\w+");
  }

  /** All groups of these jobs, by name. */
  static SortedMap<String, JobGroup> of(
      List<JobTerms> jobs, Duration window, List<String> inputPeers) {
    SortedMap<String, JobGroup> groups = new TreeMap<>();
    for (JobTerms job : jobs) {
      groups.putIfAbsent(
          job.data(),
          new JobGroup(
              job.data(),
              Kind.WINDOW,
              job.data(),
              Timetable.live(window),
              window,
              window,
              List.of(),
              null,
              List.of()));
      for (JobGroup own :
          job.isQuestion() ? questions(job, window, inputPeers) : periods(job, window)) {
        groups.merge(own.name, own, JobGroup::plus);
      }
    }
    return groups;
  }

  /**
   * A question is named by the second in which it was asked. A long history is kept by the hour.
   */
  private static List<JobGroup> questions(JobTerms job, Duration window, List<String> inputPeers) {
    Duration over = job.over(window);
    Duration step = over.toDays() > 0 && HOUR.toSeconds() % window.toSeconds() == 0 ? HOUR : window;
    Timetable seconds = Timetable.live(Duration.ofSeconds(1));
    List<String> without = job.scope().without();
    return inputPeers.stream()
        .filter(asker -> !without.contains(asker))
        .map(
            asker ->
                new JobGroup(
                    ofQuestions(job.name(), asker),
                    Kind.QUESTION,
                    job.data(),
                    seconds,
                    over,
                    step,
                    without,
                    asker,
                    List.of(job)))
        .toList();
  }

  private static List<JobGroup> periods(JobTerms job, Duration window) {
    JobScope scope = job.scope();
    Duration every = job.every(window);
    Duration over = job.over(window);
    String name =
        nameOfPeriods(job.data(), Timing.spell(every), Timing.spell(over))
            + (scope.without().isEmpty() ? "" : ROSTER + code(scope.without()));
    List<JobGroup> groups = new ArrayList<>();
    groups.add(
        new JobGroup(
            scope.isEachWindow() ? job.data() : name,
            scope.isEachWindow() ? Kind.WINDOW : Kind.PERIOD,
            job.data(),
            Timetable.live(every),
            over,
            every,
            scope.without(),
            null,
            List.of(job)));
    JobScope.Replay replay = scope.replay();
    if (replay != null) {
      Timetable turns =
          new Timetable(every, replay.from(), replay.until(), replay.at(), replay.pace());
      groups.add(
          new JobGroup(
              name
                  + REPLAYED
                  + code(List.of(replay.from(), replay.until(), replay.at(), replay.pace())),
              Kind.REPLAY,
              job.data(),
              turns,
              over,
              every,
              scope.without(),
              null,
              List.of(job)));
    }
    return groups;
  }

  private static String code(List<?> parts) {
    return Hashing.sha256()
        .hashString(Joiner.on(' ').join(parts), UTF_8)
        .toString()
        .substring(0, 12);
  }

  private JobGroup plus(JobGroup more) {
    return new JobGroup(
        name,
        kind,
        data,
        timetable,
        over,
        step,
        without,
        asker,
        Stream.concat(jobs.stream(), more.jobs.stream()).toList());
  }
}
