package org.sepia.privacypeer.internal.agreement;

import static org.sepia.privacypeer.internal.agreement.JobFailures.except;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.internal.sharing.Threshold;

/**
 * Who makes the next attempt.
 *
 * @param verdictIsNew whether the verdict comes with this attempt, so that its committee has just
 *     succeeded
 * @param failures how many attempts have failed
 */
record CommitteeChoice(
    Availability availability,
    NavigableMap<String, UUID> roster,
    Ledger.@Nullable Verdict verdict,
    boolean verdictIsNew,
    int failures) {
  Optional<Ledger.Attempt> attempt(List<String> jobs) {
    if (edition().isActive()) {
      return active(jobs);
    }
    // A peer of 1.0.0 fails without a disqualified submission, so those that hold it come first.
    List<String> holdAll = availability.holders(roster);
    List<String> holdEnough = availability.holders(needed());
    return Stream.of(except(holdAll, suspect()), except(holdEnough, suspect()), holdAll, holdEnough)
        .flatMap(
            candidates ->
                availability
                    .committeeOf(candidates)
                    .filter(able -> checkers(able).count() > threshold())
                    .stream())
        .findFirst()
        .map(able -> of(chooseFrom(able), jobs, null))
        .or(() -> edition().format() == 1 ? Optional.empty() : withRepair(holdEnough, jobs));
  }

  private Edition edition() {
    return availability.edition();
  }

  private int threshold() {
    return edition().members().threshold();
  }

  private Map<String, UUID> needed() {
    return Ledger.needed(roster, verdict);
  }

  private Ledger.Attempt of(
      List<String> members, List<String> jobs, @Nullable List<String> sources) {
    NavigableMap<String, Long> committee = new TreeMap<>();
    members.forEach(name -> committee.put(name, availability.status(name).incarnation()));
    return new Ledger.Attempt(committee, jobs, sources);
  }

  /**
   * After a failure, each peer in turn. It is left out before links are looked at, or a failing
   * peer that is cut off from a sound one could be preferred to it every time.
   */
  private List<String> suspect() {
    List<String> all = edition().privacyPeers();
    return failures == 0 ? List.of() : List.of(all.get((failures - 1) % all.size()));
  }

  private List<String> inTurn(List<String> able) {
    List<String> inTurn = new ArrayList<>(able);
    Collections.rotate(inTurn, -failures);
    return inTurn;
  }

  /**
   * All at first. After a failure a bare quorum, another each time, in case one of them is failing.
   */
  private List<String> chooseFrom(List<String> able) {
    if (verdictIsNew) {
      List<String> checked = checkers(able).toList();
      return checked.size() >= edition().quorum() ? checked : able;
    }
    if (failures == 0) {
      return able;
    }
    List<String> inTurn = inTurn(able);
    return Stream.concat(checkers(inTurn).limit(threshold() + 1L), inTurn.stream())
        .distinct()
        .limit(edition().quorum())
        .toList();
  }

  /**
   * Those that took part in the verdict; before there is one, anybody may. It takes t + 1 verified
   * shares to fix an input. With fewer, an input peer could have given the others shares of a
   * second input under the same id, and a retry would open a second result.
   */
  private Stream<String> checkers(List<String> peers) {
    return peers.stream().filter(name -> verdict == null || verdict.checkedBy().contains(name));
  }

  /** The peers that have closed, less any that a submission is withheld from. */
  private List<String> trusted() {
    return except(availability.those(PeerStatus::closed), Ledger.withheldFrom(needed(), edition()));
  }

  /** Where too few hold the shares, t + 1 that do give the others theirs. */
  private Optional<Ledger.Attempt> withRepair(List<String> holders, List<String> jobs) {
    return availability
        .committeeOf(trusted())
        .flatMap(
            able -> {
              List<String> sources =
                  checkers(inTurn(able)).filter(holders::contains).limit(threshold() + 1L).toList();
              List<String> members =
                  Stream.concat(sources.stream(), inTurn(able).stream())
                      .distinct()
                      .limit(edition().quorum())
                      .toList();
              return sources.size() > threshold()
                  ? Optional.of(of(members, jobs, sources))
                  : Optional.empty();
            });
  }

  /**
   * Exactly 3t + 1, and after each failure the next in turn, since a check does not say who
   * cheated. Once there is a verdict, 2t + 1 of them have its verified shares.
   */
  private Optional<Ledger.Attempt> active(List<String> jobs) {
    int size = Threshold.activeCommittee(threshold());
    Set<String> atHand = Sets.union(availability.links(), Set.of(availability.self()));
    List<String> able =
        availability.mutuallyLinked(
            verdict != null
                ? trusted()
                : except(
                    availability.those(PeerStatus::closed),
                    Ledger.excluded(roster, edition(), atHand)));
    if (verdict == null) {
      List<String> order = inTurn(able);
      if (failures == 0) {
        order.sort(Comparator.comparing(name -> !availability.status(name).holds(roster)));
      }
      return able.size() < size
          ? Optional.empty()
          : Optional.of(of(order.subList(0, size), jobs, null));
    }
    List<String> verified =
        checkers(inTurn(able))
            .filter(name -> Objects.equals(availability.status(name).admitted(), verdict.attempt()))
            .toList();
    int sources = 2 * threshold() + 1;
    List<String> members =
        Stream.concat(verified.stream().limit(verdictIsNew ? size : sources), inTurn(able).stream())
            .distinct()
            .limit(size)
            .toList();
    return members.size() < size || verified.size() < sources
        ? Optional.empty()
        : Optional.of(of(members, jobs, members.stream().filter(verified::contains).toList()));
  }
}
