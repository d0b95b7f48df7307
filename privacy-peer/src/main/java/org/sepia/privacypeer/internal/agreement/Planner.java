package org.sepia.privacypeer.internal.agreement;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.SubmissionId;

/**
 * The leader's decisions: from the ledger and where everyone stands, the ledger's next version.
 * Roster, then verdict, then results, each tried again by whoever is left until it succeeds.
 */
public final class Planner {
  /** How long past the deadline a privacy peer that has yet to close is waited for. */
  static final Duration STRAGGLERS = Duration.ofSeconds(2);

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
   */
  public static Optional<Ledger> next(
      Batch batch, Ledger ledger, Availability availability, Instant now, boolean mayStart) {
    return new Planner(batch, ledger, availability).plan(now, mayStart);
  }

  private Optional<Ledger> plan(Instant now, boolean mayStart) {
    if (roster == null
        && (availability.haveAllClosed() || now.isAfter(batch.deadline().plus(STRAGGLERS)))) {
      roster =
          availability
              .bestRoster()
              .map(best -> batch.asker().isPresent() ? availability.withVetoes(best) : best)
              .orElse(null);
    }
    NavigableMap<String, UUID> fixed = roster;
    Ledger.Attempt current = ledger.attempt();
    if (fixed == null || (current != null && !review(current, awaitsShares(fixed, now)))) {
      return Optional.empty();
    }
    failJobsLackingShares(fixed);
    if (verdict == null && openJobs().stream().noneMatch(job -> job.layout().job().isVerified())) {
      verdict = new Ledger.Verdict(new TreeMap<>(), batch.edition().privacyPeers());
    }
    failJobsShortOfInputs(fixed);

    Ledger.Attempt attempt = mayStart ? nextAttempt(fixed) : null;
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
  private boolean review(Ledger.Attempt attempt, boolean awaitsShares) {
    List<AttemptReport> attemptReports = new ArrayList<>();
    boolean broken = false;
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
          unanimous(attemptReports, AttemptReport::disqualified, attemptReports.size());
      if (found.isPresent()) {
        verdict = new Ledger.Verdict(found.get(), List.copyOf(attempt.committee().keySet()));
        strikes = 0;
        return true;
      }
    }
    strikes = broken || awaitsShares ? 0 : strikes + 1;
    for (String job : attempt.jobs()) {
      // A quorum, so that t + 1 can still report it when as many have crashed as may.
      if (unanimous(attemptReports, f -> f.digests().get(job), batch.edition().quorum())
          .isPresent()) {
        finishes.put(job, new Ledger.Finish(ledger.version(), null));
      } else if (strikes > batch.edition().privacyPeers().size()) {
        // Each peer has had its turn to be left out, so it is the job that cannot be computed.
        fail(
            job,
            attemptReports.stream()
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

  /** The one answer given, if at least so many gave one. */
  private static <T> Optional<T> unanimous(
      List<AttemptReport> attemptReports, Function<AttemptReport, @Nullable T> answer, int needed) {
    List<T> answers = attemptReports.stream().map(answer).filter(Objects::nonNull).toList();
    return answers.size() >= needed && Set.copyOf(answers).size() == 1
        ? Optional.of(answers.get(0))
        : Optional.empty();
  }

  /**
   * A job is computed over the whole roster or not at all. Over a part, its result and another
   * job's could be subtracted.
   */
  private void failJobsLackingShares(NavigableMap<String, UUID> fixed) {
    String asker = batch.asker().orElse(null);
    for (JobTerms job : openJobs()) {
      String lacking =
          String.join(
              ", ", Maps.filterValues(fixed, id -> !SubmissionId.covers(id, batch, job)).keySet());
      if (!lacking.isEmpty()) {
        fail(
            job.name(),
            asker == null
                ? "The job waits for %s to approve it%s. To run it without them, name them in its term 'without'."
                    .formatted(
                        lacking,
                        batch.kind() == JobGroup.Kind.WINDOW
                            ? ""
                            : " and to have a whole period of data for it")
                : "The question is void: by the count of %s, %s has asked more often than the job allows."
                    .formatted(lacking, asker));
      } else if (asker != null && !Ledger.needed(fixed, verdict).containsKey(asker)) {
        fail(
            job.name(),
            "The question of %s %s."
                .formatted(
                    asker,
                    fixed.containsKey(asker)
                        ? "failed verification"
                        : "did not reach the privacy peers in time"));
      }
    }
  }

  private void failJobsShortOfInputs(NavigableMap<String, UUID> fixed) {
    Set<String> disqualified = verdict == null ? Set.of() : verdict.disqualified().keySet();
    int count = fixed.size() - disqualified.size();
    for (JobTerms job : openJobs()) {
      int needed = job.layout().job().minInputs();
      if (count < needed) {
        fail(
            job.name(),
            "The job needs %d input peers, and has %d.".formatted(needed, count)
                + naming("Missing", except(batch.inputPeers(), fixed.keySet()))
                + naming("Disqualified", disqualified));
      }
    }
  }

  private Ledger.@Nullable Attempt nextAttempt(NavigableMap<String, UUID> fixed) {
    List<String> jobs = openJobs().stream().map(JobTerms::name).toList();
    // A peer of 1.0.0 fails without a disqualified submission, so those that hold it come first.
    List<String> holdAll = availability.holders(fixed);
    List<String> holdEnough = availability.holders(Ledger.needed(fixed, verdict));
    Optional<List<String>> members =
        Stream.of(except(holdAll, suspect()), except(holdEnough, suspect()), holdAll, holdEnough)
            .flatMap(candidates -> ableAmong(candidates).stream())
            .findFirst()
            .map(this::chooseFrom);
    if (jobs.isEmpty() || members.isEmpty()) {
      return null;
    }
    NavigableMap<String, Long> committee = new TreeMap<>();
    members.get().forEach(name -> committee.put(name, availability.status(name).incarnation()));
    return new Ledger.Attempt(committee, jobs);
  }

  /**
   * After a failure, each peer in turn. It is left out before links are looked at, or a failing
   * peer that is cut off from a sound one could be preferred to it every time.
   */
  private List<String> suspect() {
    List<String> all = batch.edition().privacyPeers();
    return failures == 0 ? List.of() : List.of(all.get((failures - 1) % all.size()));
  }

  private Optional<List<String>> ableAmong(List<String> candidates) {
    return availability
        .committeeOf(candidates)
        .filter(able -> holdVerifiedInputs(able, verdict, batch.edition()));
  }

  /**
   * All at first. After a failure a bare quorum, another each time, in case one of them is failing.
   */
  private List<String> chooseFrom(List<String> able) {
    int quorum = batch.edition().quorum();
    if (verdict != null && ledger.verdict() == null) {
      List<String> checked = able.stream().filter(verdict.checkedBy()::contains).toList();
      return checked.size() >= quorum ? checked : able;
    }
    if (failures == 0) {
      return able;
    }
    List<String> inTurn = new ArrayList<>(able);
    Collections.rotate(inTurn, -failures);
    Stream<String> anchors =
        checkersAmong(inTurn, verdict).limit(batch.edition().members().threshold() + 1L);
    return Stream.concat(anchors, inTurn.stream()).distinct().limit(quorum).toList();
  }

  /**
   * It takes t + 1 verified shares to fix an input. With fewer, an input peer could have given the
   * others shares of a second input under the same id, and a retry would open a second result.
   */
  private static boolean holdVerifiedInputs(
      List<String> peers, Ledger.@Nullable Verdict verdict, Edition edition) {
    return checkersAmong(peers, verdict).count() > edition.members().threshold();
  }

  /** Those that took part in the verdict; before there is one, anybody may. */
  private static Stream<String> checkersAmong(
      List<String> peers, Ledger.@Nullable Verdict verdict) {
    return peers.stream().filter(name -> verdict == null || verdict.checkedBy().contains(name));
  }

  private List<JobTerms> openJobs() {
    return batch.jobs().stream().filter(job -> !finishes.containsKey(job.name())).toList();
  }

  private void fail(String job, String sentence) {
    finishes.put(job, new Ledger.Finish(ledger.version(), sentence));
  }

  /** Why a batch that has run out of time got no further, as far as one peer can tell. */
  public static String obstacle(Ledger ledger, Availability availability) {
    Edition edition = availability.edition();
    NavigableMap<String, UUID> roster = ledger.roster();
    List<String> present = availability.mutuallyLinked(availability.those(PeerStatus::closed));
    List<String> able =
        roster == null
            ? present
            : availability.mutuallyLinked(
                availability.holders(Ledger.needed(roster, ledger.verdict())));
    Ledger.Verdict verdict = ledger.verdict();
    if (able.size() >= edition.quorum()
        && verdict != null
        && !holdVerifiedInputs(able, verdict, edition)) {
      return "Too few of the privacy peers that verified the inputs were left until the shares expired."
          + naming("Missing", except(verdict.checkedBy(), able));
    } else if (able.size() >= edition.quorum()) {
      return "The privacy peers had not finished when the shares expired: they are overloaded, or one cannot write to its disk."
          + naming("Present", able)
          + naming("Missing", except(edition.privacyPeers(), able));
    }
    List<String> absent = except(edition.privacyPeers(), present);
    return "The window needs %d privacy peers, and had %d until its shares expired."
            .formatted(edition.quorum(), able.size())
        + naming("Missing", except(absent, availability.links()))
        + naming(
            "Linked, but overloaded, restored or on another edition",
            absent.stream().filter(availability.links()::contains).toList())
        + naming("Without some of the shares", except(present, able));
  }

  private static List<String> except(List<String> all, Collection<String> some) {
    return all.stream().filter(name -> !some.contains(name)).toList();
  }

  private static String naming(String label, Collection<String> names) {
    return names.isEmpty() ? "" : " " + label + ": " + String.join(", ", names) + ".";
  }
}
