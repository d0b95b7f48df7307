package org.sepia.privacypeer.internal.daemon;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.store.ShareStore;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.SubmissionId;
import org.sepia.internal.engine.FailedCheckException;
import org.sepia.internal.engine.Failures;
import org.sepia.internal.engine.Session;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.sharing.Threshold;
import org.sepia.internal.window.Outcome;
import org.sepia.internal.window.WindowRun;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Cost;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.net.internal.wire.Outcomes;
import org.sepia.privacypeer.internal.agreement.Admitted;
import org.sepia.privacypeer.internal.agreement.JobFailures;
import org.sepia.privacypeer.internal.agreement.Ledger;

/**
 * One privacy peer's part in the attempt that a committed ledger orders. This is the only place
 * where a daemon computes on shares.
 *
 * @param admitted under active security, what this peer's last verification left it with
 */
public record Assignment(
    Batch batch, Ledger ledger, String self, ShareStore files, @Nullable Admitted admitted) {
  /** Gives each step a fresh session among the committee. */
  public interface Sessions {
    /** Throws {@link ComputationException} if the work fails, here or at another member. */
    <T> T run(HashCode context, Function<Session, T> work);
  }

  /**
   * What came of it.
   *
   * @param disqualified the verdict, if this was a verification and it succeeded
   * @param unreadable the input peers whose shares are no longer whole on this peer's disk
   * @param admitted the same under active security, where it must be journalled before it is told
   * @param alarm whether a check between the privacy peers failed
   */
  public record Product(
      @Nullable NavigableMap<String, String> disqualified,
      Map<String, PeerMessage.Report> reports,
      Map<String, String> failures,
      Set<String> unreadable,
      @Nullable Admitted admitted,
      boolean alarm) {}

  private Edition edition() {
    return batch.edition();
  }

  /** The members in the edition's order, each at the point of its shares. */
  public Committee committee() {
    List<String> all = edition().privacyPeers();
    List<String> names = all.stream().filter(attempt().committee()::containsKey).toList();
    checkArgument(
        edition().isActive() || names.size() >= edition().quorum(),
        "The committee is less than a quorum.");
    return new Committee(
        names.stream().map(name -> new Committee.Member(name, all.indexOf(name) + 1)).toList(),
        edition().members().threshold(),
        names.indexOf(self),
        edition().isActive());
  }

  /**
   * Whether an honest leader could have ordered this. Under passive security every leader is taken
   * to be honest, except that none can have a distrusted peer given shares.
   *
   * @param atHand the privacy peers that this one has links to, and itself
   */
  boolean isAllowed(Set<String> atHand) {
    int t = edition().members().threshold();
    Set<String> members = attempt().committee().keySet();
    Ledger.Verdict verdict = ledger.verdict();
    List<String> sources = attempt().sources();
    boolean trusted =
        Collections.disjoint(
            members,
            edition().isActive() && verdict == null
                ? Ledger.excluded(roster(), edition(), atHand)
                : Ledger.withheldFrom(Ledger.needed(roster(), verdict), edition()));
    if (!edition().isActive() || !trusted) {
      return trusted || edition().format() == 1;
    }
    if (members.size() != Threshold.activeCommittee(t)
        || !edition().privacyPeers().containsAll(members)) {
      return false;
    }
    return verdict == null
        || (sources != null
            && Sets.intersection(members, Set.copyOf(sources)).size() > 2 * t
            && (!sources.contains(self) || (admitted != null && admitted.verdict().equals(verdict)))
            && jobs().stream()
                .allMatch(job -> JobFailures.of(batch, job, roster(), verdict).isEmpty()));
  }

  /** Does the work on this thread. A job's failure does not keep the next from being tried. */
  public Product perform(Sessions sessions) {
    AttemptShares shares = new AttemptShares(this);
    Map<String, PeerMessage.Report> reports = new TreeMap<>();
    Map<String, String> failures = new TreeMap<>();
    boolean alarm = false;
    try {
      Ledger.Verdict verdict = ledger.verdict();
      if (verdict == null && edition().isActive()) {
        Admitted own = admit(sessions, shares);
        return new Product(own.verdict().disqualified(), reports, failures, Set.of(), own, false);
      }
      shares.checkReadable();
      if (verdict == null) {
        return new Product(verify(sessions, shares), reports, failures, Set.of(), null, false);
      }
      if (attempt().sources() == null
          && !verdict.checkedBy().containsAll(attempt().committee().keySet())) {
        confirm(sessions, shares, verdict);
      }
      for (JobTerms job : jobs()) {
        try {
          reports.put(job.name(), compute(sessions, job, shares, verdict));
        } catch (ComputationException e) {
          alarm |= FailedCheckException.isBehind(e);
          failures.put(job.name(), String.valueOf(e.getMessage()));
        }
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      alarm |= FailedCheckException.isBehind(e);
      attempt().jobs().forEach(job -> failures.put(job, Failures.describe(self, e)));
    }
    return new Product(null, reports, failures, shares.unreadable(), null, alarm);
  }

  /** Whoever fails one job's checks is left out of them all, so that all have the same inputs. */
  private NavigableMap<String, String> verify(Sessions sessions, AttemptShares shares) {
    NavigableMap<String, String> disqualified = new TreeMap<>();
    for (JobTerms job : jobs()) {
      if (job.job().isVerified()) {
        sessions
            .run(
                context("verify", job),
                session -> {
                  WindowRun run = new WindowRun(job.layout(), session);
                  return run.verify(shares.of(job, run));
                })
            .forEach(disqualified::putIfAbsent);
      }
    }
    return disqualified;
  }

  /**
   * The same under active security, for every job that the roster allows, whichever the leader
   * names.
   */
  private Admitted admit(Sessions sessions, AttemptShares shares) {
    Set<String> members = attempt().committee().keySet();
    List<String> inputs =
        batch.inputPeers().stream()
            .filter(roster()::containsKey)
            .filter(
                input ->
                    Collections.disjoint(
                        members,
                        SubmissionId.withheldFrom(requireNonNull(roster().get(input)), edition())))
            .toList();
    NavigableMap<String, String> leftOut = new TreeMap<>();
    Set<String> absent = new TreeSet<>(Sets.difference(roster().keySet(), Set.copyOf(inputs)));
    for (JobTerms job : batch.jobs()) {
      if (!inputs.isEmpty() && JobFailures.of(batch, job, roster(), null).isEmpty()) {
        var found =
            sessions.run(
                context("admit", job),
                session ->
                    new WindowRun(job.layout(), session)
                        .admit(inputs, shares.own(job), shares.store(job)));
        found.disqualified().forEach(leftOut::putIfAbsent);
        absent.addAll(found.absent());
      }
    }
    absent.forEach(input -> leftOut.putIfAbsent(input, Ledger.Verdict.ABSENT));
    return new Admitted(
        new Ledger.Verdict(leftOut, List.copyOf(members), ledger.version()), shares.repaired());
  }

  /** Checks the shares of members that had no part in the verdict, which cannot change any more. */
  private void confirm(Sessions sessions, AttemptShares shares, Ledger.Verdict verdict) {
    Set<String> failed = verify(sessions, shares).keySet();
    if (!failed.isEmpty()) {
      throw new ComputationException(
          "The shares of %s fit together only among %s, and too few of those are left."
              .formatted(String.join(", ", failed), String.join(", ", verdict.checkedBy())));
    }
  }

  private PeerMessage.Report compute(
      Sessions sessions, JobTerms job, AttemptShares shares, Ledger.Verdict verdict) {
    return sessions.run(
        context("compute", job),
        session -> {
          Cost greeting = session.cost();
          WindowRun run = new WindowRun(job.layout(), session);
          Outcome outcome = run.compute(shares.of(job, run), verdict.faults());
          return new PeerMessage.Report(Outcomes.encode(outcome), session.cost().minus(greeting));
        });
  }

  /**
   * A session's keys are bound to the whole ledger, so members that differ on any of it compute
   * nothing.
   */
  private HashCode context(String step, JobTerms job) {
    BatchId id = batch.id();
    String text =
        RecordJson.write(
            List.of(
                id.edition().toString(),
                id.start().getEpochSecond(),
                id.data(),
                step,
                job.name(),
                ledger));
    return Hashing.sha256().hashString(text, UTF_8);
  }

  List<JobTerms> jobs() {
    return batch.jobs().stream().filter(job -> attempt().jobs().contains(job.name())).toList();
  }

  NavigableMap<String, UUID> roster() {
    return requireNonNull(ledger.roster());
  }

  Ledger.Attempt attempt() {
    return requireNonNull(ledger.attempt());
  }
}
