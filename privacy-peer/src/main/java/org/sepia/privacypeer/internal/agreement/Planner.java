package org.sepia.privacypeer.internal.agreement;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;

/**
 * The leader's decisions: from the ledger and where everyone stands, the ledger's next version.
 * Roster, then verdict, then results, each tried again by whoever is left until it succeeds.
 */
public final class Planner {
  /** How long past the deadline a privacy peer that has yet to close is waited for. */
  static final Duration STRAGGLERS = Duration.ofSeconds(2);

  /**
   * Under active security each attempt gives a cheat a try, so a ledger has no more versions than
   * this.
   */
  static final int LAST_ACTIVE_VERSION = 64;

  private final Batch batch;
  private final Ledger ledger;
  private final Availability availability;
  private final NavigableMap<String, Ledger.Finish> finishes;
  private @Nullable NavigableMap<String, UUID> roster;
  private Ledger.@Nullable Verdict verdict;
  private int failures;
  private int strikes;

  private Planner(Batch batch, Ledger ledger, Availability availability) {
    this.batch = batch;
    this.ledger = ledger;
    this.availability = availability;
    this.finishes = new TreeMap<>(ledger.finishes());
    this.roster = ledger.roster();
    this.verdict = ledger.verdict();
    this.failures = ledger.failures();
    this.strikes = ledger.strikes();
  }

  /**
   * What to propose, if anything.
   *
   * @param mayStart false to hold back new work for a while after failures
   * @param overdue true to give up the attempt that is under way
   */
  public static Optional<Ledger> next(
      Batch batch,
      Ledger ledger,
      Availability availability,
      Instant now,
      boolean mayStart,
      boolean overdue) {
    return new Planner(batch, ledger, availability).plan(now, mayStart, overdue);
  }

  private boolean isActive() {
    return batch.edition().isActive();
  }

  /** Under active security, so many that t + 1 of them are honest. */
  private int enough(int ifPassive) {
    return isActive() ? 2 * batch.edition().members().threshold() + 1 : ifPassive;
  }

  private Optional<Ledger> plan(Instant now, boolean mayStart, boolean overdue) {
    if (roster == null
        && (availability.haveAllClosed() || now.isAfter(batch.deadline().plus(STRAGGLERS)))) {
      roster =
          (isActive()
                  ? availability.listedBy(enough(0))
                  : availability
                      .bestRoster()
                      .map(
                          best -> batch.asker().isPresent() ? availability.withVetoes(best) : best))
              .orElse(null);
    }
    NavigableMap<String, UUID> fixed = roster;
    Ledger.Attempt current = ledger.attempt();
    if (fixed == null
        || (current != null
            && !review(current, !isActive() && awaitsShares(fixed, now), overdue))) {
      return Optional.empty();
    }
    for (JobTerms job : openJobs()) {
      JobFailures.of(batch, job, fixed, verdict).ifPresent(sentence -> fail(job.name(), sentence));
    }
    if (verdict == null
        && !isActive()
        && openJobs().stream().noneMatch(job -> job.layout().job().isVerified())) {
      verdict = new Ledger.Verdict(new TreeMap<>(), batch.edition().privacyPeers());
    }
    if (isActive() && ledger.version() + 1 >= LAST_ACTIVE_VERSION) {
      openJobs().forEach(job -> fail(job.name(), JobFailures.EXHAUSTED));
    }
    List<String> jobs = openJobs().stream().map(JobTerms::name).toList();
    Ledger.Attempt attempt =
        mayStart && !jobs.isEmpty()
            ? new CommitteeChoice(
                    availability,
                    fixed,
                    verdict,
                    verdict != null && ledger.verdict() == null,
                    failures)
                .attempt(jobs)
                .orElse(null)
            : null;
    boolean changed = attempt != null || current != null || ledger.roster() == null;
    return changed
        ? Optional.of(
            new Ledger(ledger.version() + 1, fixed, verdict, attempt, finishes, failures, strikes))
        : Optional.empty();
  }

  /**
   * Whether a peer that could relieve a failing one may yet get the shares that it lacks. They may
   * never come, so the second half of the shares' life is not spent waiting.
   */
  private boolean awaitsShares(NavigableMap<String, UUID> fixed, Instant now) {
    return availability.holders(Ledger.needed(fixed, verdict)).size()
            < availability.statuses().size()
        && now.isBefore(batch.due().plus(batch.edition().timing().keepShares().dividedBy(2)));
  }

  /** Takes in what an attempt has achieved, unless it is still under way. */
  private boolean review(Ledger.Attempt attempt, boolean awaitsShares, boolean overdue) {
    List<AttemptReport> attemptReports = new ArrayList<>();
    boolean broken = overdue;
    for (Map.Entry<String, Long> member : attempt.committee().entrySet()) {
      PeerStatus status = availability.statuses().get(member.getKey());
      AttemptReport attemptReport = status == null ? null : status.attemptReport();
      if (attemptReport != null && attemptReport.attempt() == ledger.version()) {
        attemptReports.add(attemptReport);
        broken |= attemptReport.disturbed();
      }
      broken |= status == null || status.incarnation() != member.getValue();
    }
    boolean complete = attemptReports.size() == attempt.committee().size();
    // One that has nothing to show may never have joined the others, who would wait for it.
    if (!complete && !broken && attemptReports.stream().noneMatch(AttemptReport::hasNoOutcome)) {
      return false;
    }
    if (verdict == null && complete) {
      Optional<NavigableMap<String, String>> found =
          agreed(attemptReports, AttemptReport::disqualified, enough(attemptReports.size()));
      if (found.isPresent()) {
        verdict =
            new Ledger.Verdict(
                found.get(),
                Objects.requireNonNullElse(
                    attempt.sources(), List.copyOf(attempt.committee().keySet())),
                isActive() ? ledger.version() : null);
        strikes = 0;
        return true;
      }
    }
    strikes = broken || awaitsShares ? 0 : strikes + 1;
    for (String job : attempt.jobs()) {
      // A quorum, so that t + 1 can still report it when as many have crashed as may.
      if (agreed(attemptReports, f -> f.digests().get(job), enough(batch.edition().quorum()))
          .isPresent()) {
        finishes.put(job, new Ledger.Finish(ledger.version(), null));
      } else if (strikes > batch.edition().privacyPeers().size()) {
        // Each peer has had its turn to be left out, so it is the job that cannot be computed.
        fail(
            job,
            isActive()
                ? JobFailures.EXHAUSTED
                : attemptReports.stream()
                    .map(f -> f.failures().get(job))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(
                        "The privacy peers found different results. Either the protocol takes different public"
                            + " values in different processes, which format 2 detects, or some shares do not fit"
                            + " together. Set verify = true for the job to learn whose."));
      }
    }
    failures += openJobs().isEmpty() ? 0 : 1;
    return true;
  }

  /**
   * The answer that at least so many gave. Under passive security nobody may have given another.
   */
  private <T> Optional<T> agreed(
      List<AttemptReport> attemptReports, Function<AttemptReport, @Nullable T> answer, int needed) {
    List<T> answers = attemptReports.stream().map(answer).filter(Objects::nonNull).toList();
    return answers.stream()
        .filter(
            each ->
                Collections.frequency(answers, each)
                    >= (isActive() ? needed : Math.max(needed, answers.size())))
        .findFirst();
  }

  private List<JobTerms> openJobs() {
    return batch.jobs().stream().filter(job -> !finishes.containsKey(job.name())).toList();
  }

  private void fail(String job, String sentence) {
    finishes.put(job, new Ledger.Finish(ledger.version(), sentence));
  }
}
