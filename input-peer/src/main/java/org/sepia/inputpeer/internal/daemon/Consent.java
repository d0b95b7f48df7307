package org.sepia.inputpeer.internal.daemon;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Overlaps;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.lookback.LookBack;

/** What a member may share, by its decisions and by what it has shared before. */
public final class Consent {
  private Consent() {}

  /** Those of the jobs that the member has approved. */
  static List<JobTerms> approved(List<JobTerms> jobs, Map<String, String> decisions) {
    return jobs.stream().filter(job -> PeerFile.approves(decisions, job)).toList();
  }

  static boolean isDeclined(JobTerms job, Map<String, String> decisions) {
    return PeerFile.DECLINED.equals(decisions.get(job.name()));
  }

  /**
   * Why nothing is shared for some jobs over one data source. In format 1 it is all of them or
   * none.
   */
  static Optional<String> lacking(List<JobTerms> jobs, Map<String, String> decisions) {
    List<JobTerms> others =
        jobs.stream().filter(job -> !PeerFile.approves(decisions, job)).toList();
    if (others.isEmpty() || (others.size() < jobs.size() && jobs.get(0).job().format() > 1)) {
      return Optional.empty();
    }
    List<String> undecided =
        others.stream().filter(job -> !isDeclined(job, decisions)).map(JobTerms::name).toList();
    return Optional.of(
        undecided.isEmpty()
            ? "This member has declined "
                + String.join(", ", Lists.transform(others, JobTerms::name))
                + "."
            : "Nothing of %s is shared, because the present terms of %s are not approved; read 'sepia explain %s', then run 'sepia approve %<s'."
                .formatted(jobs.get(0).data(), String.join(", ", undecided), undecided.get(0)));
  }

  /** A sentence for each job of an edition that awaits this member's decision. */
  public static List<String> undecided(
      Edition edition, String self, Map<String, String> decisions) {
    if (edition.format() == 1) {
      return edition.groups().stream()
          .map(JobGroup::jobs)
          .filter(jobs -> jobs.stream().noneMatch(job -> isDeclined(job, decisions)))
          .flatMap(jobs -> lacking(jobs, decisions).stream())
          .toList();
    }
    return edition.jobs().stream()
        .filter(
            job ->
                !PeerFile.approves(decisions, job)
                    && !isDeclined(job, decisions)
                    && !job.scope().without().contains(self))
        .map(
            job ->
                "The present terms of %s are not approved; read 'sepia explain %<s', then run 'sepia approve %<s' or 'sepia decline %<s'."
                    .formatted(job.name()))
        .toList();
  }

  /**
   * Why a batch may not be shared now, if there is a reason. A replay's is {@link #replayObstacle}.
   */
  static Optional<String> obstacle(
      Batch batch, Map<String, String> decisions, InputJournal journal, Editions editions) {
    List<JobTerms> jobs = batch.terms().jobs();
    return lacking(jobs, decisions)
        .or(
            () ->
                journal
                    .overlap(batch)
                    .or(
                        () ->
                            batch.kind() == JobGroup.Kind.REPLAY
                                ? Optional.empty()
                                : sameSum(batch, approved(jobs, decisions), journal, editions))
                    .map(
                        "The %s was shared already, and a second sharing would give away the difference."
                            ::formatted));
  }

  /** A sum over another period under another edition. One edition cannot have both. */
  private static Optional<BatchId> sameSum(
      Batch batch, List<JobTerms> jobs, InputJournal journal, Editions editions) {
    if (jobs.stream().noneMatch(job -> Overlaps.areSameSum(job, job))) {
      return Optional.empty();
    }
    return journal.submittedIn(batch.span()).stream()
        .filter(other -> !other.edition().equals(batch.edition().digest()))
        .filter(
            other ->
                editions.all().stream()
                    .filter(edition -> edition.digest().equals(other.edition()))
                    .findAny()
                    .flatMap(edition -> edition.group(other.data()))
                    .map(
                        group ->
                            group.jobs().stream()
                                .anyMatch(
                                    old ->
                                        jobs.stream()
                                            .anyMatch(job -> Overlaps.areSameSum(old, job))))
                    .orElse(true))
        .findAny();
  }

  /**
   * What this member has submitted, other than to a replay itself, that covers some of a span.
   * Under another edition the data may have had another name, so there all of it counts.
   *
   * @param lookBacks whether what later batches looked back over counts too
   */
  public static List<BatchId> sharedBefore(
      Batch replay,
      Range<Instant> span,
      boolean lookBacks,
      InputJournal journal,
      Editions editions) {
    Map<String, Duration> reach = new HashMap<>();
    for (Edition edition : lookBacks ? editions.all() : List.<Edition>of()) {
      edition
          .groups()
          .forEach(
              group ->
                  reach.merge(
                      group.name(),
                      group.over().minus(group.timetable().every()),
                      Comparators::max));
    }
    Duration furthest = reach.values().stream().reduce(Duration.ZERO, Comparators::max);
    return journal
        .submittedIn(Range.closedOpen(span.lowerEndpoint(), span.upperEndpoint().plus(furthest)))
        .stream()
        .filter(other -> !replay.terms().isReplayedWith(other.data()))
        .filter(
            other ->
                !other.edition().equals(replay.edition().digest())
                    || replay
                        .edition()
                        .group(other.data())
                        .filter(group -> group.data().equals(replay.data()))
                        .isPresent())
        .filter(
            other ->
                other
                    .start()
                    .minus(reach.getOrDefault(other.data(), Duration.ZERO))
                    .isBefore(span.upperEndpoint()))
        .toList();
  }

  /** Why a period of a replay is not shared for these jobs, besides any {@link #obstacle}. */
  static Optional<String> replayObstacle(
      Batch batch,
      List<JobTerms> jobs,
      InputJournal journal,
      Editions editions,
      LookBack lookBack) {
    for (JobTerms job : jobs) {

      if (!lookBack.isAccepted(batch, job)
          && !sharedBefore(batch, batch.span(), false, journal, editions).isEmpty()) {
        return Optional.of(
            "This member has shared some of this time before, and has not accepted a second result; see 'sepia replay %s'."
                .formatted(job.name()));
      }
    }
    return Optional.empty();
  }
}
