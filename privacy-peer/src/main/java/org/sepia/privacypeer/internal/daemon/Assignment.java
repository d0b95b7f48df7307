package org.sepia.privacypeer.internal.daemon;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.store.ShareStore;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.internal.engine.Failures;
import org.sepia.internal.engine.Session;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.window.Outcome;
import org.sepia.internal.window.StoredShares;
import org.sepia.internal.window.WindowRun;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Cost;
import org.sepia.net.internal.letter.Letter;
import org.sepia.net.internal.wire.Outcomes;
import org.sepia.privacypeer.internal.agreement.Ledger;

/**
 * One privacy peer's part in the attempt that a committed ledger orders. This is the only place
 * where a daemon computes on shares.
 */
public record Assignment(Batch batch, Ledger ledger, String self, ShareStore files) {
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
   */
  public record Product(
      @Nullable NavigableMap<String, String> disqualified,
      Map<String, Letter.Report> reports,
      Map<String, String> failures,
      Set<String> unreadable) {}

  /** The members in the edition's order, each at the point of its shares. */
  public Committee committee() {
    List<String> all = batch.edition().privacyPeers();
    List<String> names = all.stream().filter(attempt().committee()::containsKey).toList();
    checkArgument(names.size() >= batch.edition().quorum(), "The committee is less than a quorum.");
    return new Committee(
        names.stream().map(name -> new Committee.Member(name, all.indexOf(name) + 1)).toList(),
        batch.edition().members().threshold(),
        names.indexOf(self));
  }

  /** Does the work on this thread. A job's failure does not keep the next from being tried. */
  public Product perform(Sessions sessions) {
    NavigableMap<String, StoredShares> shares = new TreeMap<>();
    Set<String> unreadable = new TreeSet<>();
    Map<String, Letter.Report> reports = new TreeMap<>();
    Map<String, String> failures = new TreeMap<>();
    try {
      Ledger.needed(requireNonNull(ledger.roster()), ledger.verdict())
          .forEach(
              (input, id) ->
                  read(input, id)
                      .ifPresentOrElse(
                          bytes -> shares.put(input, bytes), () -> unreadable.add(input)));
      if (!unreadable.isEmpty()) {
        throw new ComputationException(self + " can no longer read some of its shares.");
      }
      Ledger.Verdict verdict = ledger.verdict();
      if (verdict == null) {
        return new Product(verify(sessions, shares), reports, failures, unreadable);
      }
      if (!verdict.checkedBy().containsAll(attempt().committee().keySet())) {
        confirm(sessions, shares, verdict);
      }
      for (JobTerms job : jobs()) {
        try {
          reports.put(job.name(), compute(sessions, job, shares, verdict));
        } catch (ComputationException e) {
          failures.put(job.name(), String.valueOf(e.getMessage()));
        }
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      attempt().jobs().forEach(job -> failures.put(job, Failures.describe(self, e)));
    }
    return new Product(null, reports, failures, unreadable);
  }

  private Optional<StoredShares> read(String input, UUID id) {
    try {
      return files.open(batch, input, id).map(shares -> namingFailures(input, shares));
    } catch (StorageException e) {
      return Optional.empty();
    }
  }

  /** A failure ends this attempt, and the next one finds out whether the shares are lost. */
  private StoredShares namingFailures(String input, StoredShares shares) {
    return (from, to) -> {
      try {
        return shares.read(from, to);
      } catch (StorageException e) {
        throw new ComputationException(
            "%s can no longer read the shares of %s from its disk.".formatted(self, input), e);
      }
    };
  }

  /** Whoever fails one job's checks is left out of them all, so that all have the same inputs. */
  private NavigableMap<String, String> verify(Sessions sessions, Map<String, StoredShares> shares) {
    NavigableMap<String, String> disqualified = new TreeMap<>();
    for (JobTerms job : jobs()) {
      if (job.layout().job().isVerified()) {
        sessions
            .run(
                context("verify", job),
                session -> new WindowRun(job.layout(), session).verify(partsFor(job, shares)))
            .forEach(disqualified::putIfAbsent);
      }
    }
    return disqualified;
  }

  /** Checks the shares of members that had no part in the verdict, which cannot change any more. */
  private void confirm(
      Sessions sessions, Map<String, StoredShares> shares, Ledger.Verdict verdict) {
    Set<String> failed = verify(sessions, shares).keySet();
    if (!failed.isEmpty()) {
      throw new ComputationException(
          "The shares of %s fit together only among %s, and too few of those are left."
              .formatted(String.join(", ", failed), String.join(", ", verdict.checkedBy())));
    }
  }

  private Letter.Report compute(
      Sessions sessions, JobTerms job, Map<String, StoredShares> shares, Ledger.Verdict verdict) {
    return sessions.run(
        context("compute", job),
        session -> {
          Cost greeting = session.cost();
          Outcome outcome =
              new WindowRun(job.layout(), session)
                  .compute(partsFor(job, shares), verdict.disqualified());
          return new Letter.Report(Outcomes.encode(outcome), session.cost().minus(greeting));
        });
  }

  private Map<String, StoredShares> partsFor(JobTerms job, Map<String, StoredShares> shares) {
    int from = batch.offset(job, self);
    Map<String, StoredShares> parts = new LinkedHashMap<>();
    for (String input : batch.inputPeers()) {
      StoredShares all = shares.get(input);
      if (all != null) {
        parts.put(input, all.from(from));
      }
    }
    return parts;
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

  private List<JobTerms> jobs() {
    return batch.jobs().stream().filter(job -> attempt().jobs().contains(job.name())).toList();
  }

  private Ledger.Attempt attempt() {
    return requireNonNull(ledger.attempt());
  }
}
