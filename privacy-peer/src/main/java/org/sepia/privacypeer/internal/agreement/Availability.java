package org.sepia.privacypeer.internal.agreement;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.SubmissionId;

/**
 * The privacy peers as one of them sees them, and what follows for who can work together.
 *
 * @param statuses the latest of each peer that it hears from, and its own
 */
public record Availability(Edition edition, String self, Map<String, PeerStatus> statuses) {
  /**
   * Whether nobody that it hears has more links. A leader that saw less than its followers could
   * leave out submissions, or find no committee where there is one.
   */
  public boolean isBestConnected() {
    int own = links().size();
    return statuses.values().stream().allMatch(s -> s.links().size() <= own);
  }

  /** Whether those that it hears from could form a committee. */
  public boolean hasQuorum() {
    return committeeOf(those(status -> true)).isPresent();
  }

  /** Whether it should stand for election before the others do, which spares them a split vote. */
  public boolean isFirstInLine() {
    return edition.privacyPeers().stream()
        .takeWhile(name -> !name.equals(self))
        .filter(links()::contains)
        .map(statuses::get)
        .noneMatch(other -> other == null || other.links().size() >= links().size());
  }

  /** Whether no peer that it has a link to can still take a submission. */
  boolean haveAllClosed() {
    return those(PeerStatus::closed).containsAll(Sets.union(links(), Set.of(self)));
  }

  /** The most submissions that one committee holds in common, if there is any committee. */
  Optional<NavigableMap<String, UUID>> bestRoster() {
    List<String> closed = those(PeerStatus::closed);
    Set<List<String>> groups = new LinkedHashSet<>(List.of(closed));
    for (String name : closed) {
      status(name)
          .held()
          .forEach(
              (input, id) -> groups.add(those(s -> s.closed() && id.equals(s.held().get(input)))));
    }
    return groups.stream()
        .map(this::committeeOf)
        .flatMap(Optional::stream)
        .map(this::heldInCommon)
        .max(Comparator.comparingInt(Map::size));
  }

  /**
   * Under active security: the submissions that so many of the frozen lists hold, of a quorum of
   * lists.
   */
  Optional<NavigableMap<String, UUID>> listedBy(int lists) {
    List<String> closed = those(PeerStatus::closed);
    Multiset<Map.Entry<String, UUID>> listed = LinkedHashMultiset.create();
    closed.forEach(
        name -> status(name).held().forEach((input, id) -> listed.add(Map.entry(input, id))));
    NavigableMap<String, UUID> roster = new TreeMap<>();
    for (Map.Entry<String, UUID> entry : Multisets.copyHighestCountFirst(listed).elementSet()) {
      if (listed.count(entry) >= lists) {
        roster.putIfAbsent(entry.getKey(), entry.getValue());
      }
    }
    return closed.size() < edition.quorum() ? Optional.empty() : Optional.of(roster);
  }

  /** A roster with every veto that any peer holds, since a veto needs no shares. */
  NavigableMap<String, UUID> withVetoes(NavigableMap<String, UUID> roster) {
    NavigableMap<String, UUID> all = new TreeMap<>(roster);
    statuses
        .values()
        .forEach(status -> all.putAll(Maps.filterValues(status.held(), SubmissionId.VETO::equals)));
    return all;
  }

  private NavigableMap<String, UUID> heldInCommon(List<String> committee) {
    NavigableMap<String, UUID> common = new TreeMap<>(status(committee.get(0)).held());
    committee.forEach(name -> common.entrySet().retainAll(status(name).held().entrySet()));
    return common;
  }

  /** The peers that hold every submission of a roster. */
  List<String> holders(Map<String, UUID> roster) {
    return those(status -> status.closed() && status.holds(roster));
  }

  /** Those of the candidates that all have links to each other, if they are a quorum. */
  Optional<List<String>> committeeOf(List<String> candidates) {
    return Optional.of(mutuallyLinked(candidates)).filter(all -> all.size() >= edition.quorum());
  }

  /**
   * Drops the worst connected, one by one. That is exact where one peer is to spare, and good
   * beyond.
   */
  List<String> mutuallyLinked(List<String> candidates) {
    List<String> rest = new ArrayList<>(candidates);
    while (true) {
      Optional<String> worst =
          rest.stream()
              .filter(name -> gaps(name, rest) > 0)
              .max(Comparator.comparingLong(name -> gaps(name, rest)));
      if (worst.isEmpty()) {
        return rest;
      }
      rest.remove(worst.get());
    }
  }

  private long gaps(String name, List<String> others) {
    return others.stream()
        .filter(other -> !other.equals(name))
        .filter(
            other -> !status(name).links().contains(other) || !status(other).links().contains(name))
        .count();
  }

  List<String> those(Predicate<PeerStatus> test) {
    return edition.privacyPeers().stream()
        .filter(name -> statuses.containsKey(name) && test.test(status(name)))
        .toList();
  }

  PeerStatus status(String name) {
    return requireNonNull(statuses.get(name));
  }

  Set<String> links() {
    return status(self).links();
  }
}
