package org.sepia.privacypeer.internal.agreement;

import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.Sets;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;

/**
 * What one privacy peer knows for itself under active security, where Raft only proposes. A ledger
 * that a peer shows in its status is one that it has journalled, and so its confirmation.
 *
 * @param ledger its own
 * @param others the latest that each other privacy peer has shown it
 * @param admitted its own verification, if one has succeeded
 */
public record Evidence(
    Batch batch,
    Ledger ledger,
    Availability availability,
    Map<String, Ledger> others,
    @Nullable Admitted admitted) {
  private int threshold() {
    return batch.edition().members().threshold();
  }

  /** Whether so many others show something that one of them is honest. */
  private boolean isVouchedFor(Predicate<Ledger> shows) {
    return others.values().stream().filter(shows).count() > threshold();
  }

  /** The ledger to take up next: one that t + 1 others have, or the first proposal that holds. */
  public Optional<Ledger> next(List<Ledger> proposals) {
    return others.values().stream()
        .filter(other -> other.follows(ledger) && isVouchedFor(other::equals))
        .max(Comparator.comparingInt(Ledger::version))
        .or(() -> proposals.stream().filter(this::holds).findFirst());
  }

  private boolean holds(Ledger next) {
    NavigableMap<String, UUID> roster = next.roster();
    Ledger.Verdict verdict = next.verdict();
    return next.follows(ledger)
        && next.version() == ledger.version() + 1
        && next.version() <= Planner.LAST_ACTIVE_VERSION
        && Range.closed(ledger.failures(), ledger.failures() + 1).contains(next.failures())
        && next.strikes() <= ledger.strikes() + 1
        && isWellFormed(next.attempt())
        && roster != null
        && (ledger.roster() != null
            || isFair(roster)
            || isVouchedFor(other -> roster.equals(other.roster())))
        && (verdict == null
            || ledger.verdict() != null
            || (admitted != null && verdict.equals(admitted.verdict()))
            || isVouchedFor(other -> verdict.equals(other.verdict())))
        && next.finishes().entrySet().stream()
            .allMatch(
                finish ->
                    ledger.finishes().containsKey(finish.getKey())
                        || holds(next, roster, finish.getKey(), finish.getValue()));
  }

  private boolean isWellFormed(Ledger.@Nullable Attempt attempt) {
    return attempt == null
        || (areSome(List.copyOf(attempt.committee().keySet()), batch.edition().privacyPeers())
            && areSome(
                Objects.requireNonNullElse(attempt.sources(), List.of()),
                attempt.committee().keySet())
            && areSome(attempt.jobs(), Lists.transform(batch.terms().jobs(), JobTerms::name)));
  }

  private static boolean areSome(List<String> names, Collection<String> all) {
    return names.size() <= all.size() && all.containsAll(names);
  }

  /**
   * A roster must have every submission that reached all honest peers: those are on this peer's own
   * list, and on all but t of the others. It may have none that no honest peer holds.
   */
  private boolean isFair(NavigableMap<String, UUID> roster) {
    PeerStatus own = availability.status(availability.self());
    List<String> lists = availability.those(PeerStatus::closed);
    return own.closed()
        && batch.inputPeers().containsAll(roster.keySet())
        && roster.entrySet().stream()
            .allMatch(
                entry ->
                    lists.stream()
                            .filter(name -> availability.status(name).holds(Map.ofEntries(entry)))
                            .count()
                        > threshold())
        && availability
            .listedBy(lists.size() - threshold())
            .filter(
                widely ->
                    roster
                        .entrySet()
                        .containsAll(Sets.intersection(widely.entrySet(), own.held().entrySet())))
            .isPresent();
  }

  /** A failure is one that this peer can tell too, so no cheat chooses its words. */
  private boolean holds(Ledger next, Map<String, UUID> roster, String name, Ledger.Finish finish) {
    JobTerms job =
        batch.terms().jobs().stream()
            .filter(each -> each.name().equals(name))
            .findAny()
            .orElse(null);
    String failure = finish.failure();
    if (job == null) {
      return false;
    } else if (failure == null) {
      long computed =
          availability.statuses().values().stream()
              .map(PeerStatus::attemptReport)
              .filter(
                  report ->
                      report != null
                          && report.attempt() == finish.attempt()
                          && report.digests().containsKey(name))
              .count();
      return computed > threshold()
          || isVouchedFor(other -> finish.equals(other.finishes().get(name)));
    } else if (failure.equals(JobFailures.EXHAUSTED)) {
      return next.strikes() > batch.edition().privacyPeers().size()
          || next.version() == Planner.LAST_ACTIVE_VERSION;
    }
    return JobFailures.of(batch, job, roster, next.verdict()).equals(Optional.of(failure));
  }

  /**
   * Whether a quorum, this peer included, has confirmed its roster and any verdict to it. No other
   * can have been.
   */
  public boolean isConfirmed() {
    return ledger.roster() != null
        && 1
                + others.values().stream()
                    .filter(
                        other ->
                            Objects.equals(other.roster(), ledger.roster())
                                && (ledger.verdict() == null
                                    || ledger.verdict().equals(other.verdict())))
                    .count()
            >= batch.edition().quorum();
  }
}
