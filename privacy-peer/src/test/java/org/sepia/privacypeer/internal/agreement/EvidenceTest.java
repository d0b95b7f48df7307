package org.sepia.privacypeer.internal.agreement;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.privacypeer.internal.Fixtures;

/** What p2, of five privacy peers with threshold 1, takes up when any one of the others may lie. */
class EvidenceTest {
  private static final Batch BATCH = new Batch(Fixtures.activeEdition(5), "flows", Fixtures.START);
  private static final List<String> FIRST_FOUR = List.of("p1", "p2", "p3", "p4");
  private static final Ledger ROSTER = ledger(1, roster("abcd"), null, Map.of());

  private final Map<String, PeerStatus> statuses = new TreeMap<>();
  private final Map<String, Ledger> others = new TreeMap<>();
  private Ledger own = Ledger.BLANK;
  private @Nullable Admitted admitted;

  private static NavigableMap<String, UUID> roster(String inputs) {
    NavigableMap<String, UUID> roster = new TreeMap<>();
    inputs.chars().forEach(c -> roster.put(Character.toString(c), new UUID(0, c)));
    return roster;
  }

  private static Ledger ledger(
      int version,
      NavigableMap<String, UUID> roster,
      Ledger.@Nullable Verdict verdict,
      Map<String, Ledger.Finish> finishes) {
    return new Ledger(version, roster, verdict, null, new TreeMap<>(finishes), 0, 0);
  }

  private static Ledger withVerdict(int attempt, String... disqualified) {
    return ledger(
        2,
        roster("abcd"),
        new Ledger.Verdict(
            new TreeMap<>(Maps.toMap(List.of(disqualified), name -> "a check")),
            FIRST_FOUR,
            attempt),
        Map.of());
  }

  private void lists(String... held) {
    for (int i = 0; i < held.length; i++) {
      statuses.put(
          "p" + (i + 1),
          new PeerStatus(
              1, new TreeSet<>(), true, roster(held[i]), Ledger.BLANK, null, null, null));
    }
  }

  private Evidence evidence() {
    return new Evidence(
        BATCH, own, new Availability(BATCH.edition(), "p2", statuses), others, admitted);
  }

  private boolean takes(Ledger proposal) {
    return evidence().next(List.of(proposal)).equals(Optional.of(proposal));
  }

  @Test
  void iNeverReceivedItLeavesNobodyOut() {
    lists("bcd", "abcd", "abcd", "abcd");
    assertThat(takes(ledger(1, roster("bcd"), null, Map.of()))).isFalse();
    assertThat(takes(ROSTER)).isTrue();
  }

  @Test
  void aRosterNeedsAQuorumOfListsAndHoldsNothingThatOnlyACheatHas() {
    lists("abcd", "abc", "abc");
    Ledger withoutD = ledger(1, roster("abc"), null, Map.of());
    assertThat(takes(withoutD)).isFalse();
    lists("abcd", "abc", "abc", "abc");
    assertThat(takes(withoutD)).isTrue();
    assertThat(takes(ROSTER)).isFalse();
  }

  @Test
  void aVerdictComesFromItsOwnRunOrFromTwoPeersNeverFromOne() {
    lists("abcd", "abcd", "abcd", "abcd");
    own = ROSTER;
    Ledger framing = withVerdict(1, "a");
    others.put("p1", framing);
    assertThat(takes(framing)).isFalse();
    admitted = new Admitted(withVerdict(1).verdict(), List.of());
    assertThat(takes(framing)).isFalse();
    assertThat(takes(withVerdict(1))).isTrue();
    others.put("p3", framing);
    assertThat(evidence().next(List.of())).hasValue(framing);
  }

  @Test
  void aSecondDecodingWithTheSameNamesIsAnotherVerdict() {
    lists("abcd", "abcd", "abcd", "abcd");
    own = withVerdict(1);
    Ledger second = ledger(3, roster("abcd"), withVerdict(2).verdict(), Map.of());
    admitted = new Admitted(second.verdict(), List.of());
    List.of("p1", "p3", "p4").forEach(name -> others.put(name, second));
    assertThat(takes(second)).isFalse();
    assertThat(evidence().isConfirmed()).isFalse();
  }

  @Test
  void nothingIsComputedUntilAQuorumHasConfirmedTheSame() {
    own = withVerdict(1);
    others.putAll(Map.of("p1", own, "p3", own, "p4", ROSTER, "p5", withVerdict(1, "a")));
    assertThat(evidence().isConfirmed()).isFalse();
    others.put("p4", own);
    assertThat(evidence().isConfirmed()).isTrue();
  }

  @Test
  void aLeaderCannotEndAJobInItsOwnWordsOrByItsOwnWord() {
    lists("abcd", "abcd", "abcd", "abcd");
    own = ROSTER;
    for (String failure : Arrays.asList("Disqualified: a.", JobFailures.EXHAUSTED, null)) {
      assertThat(
              takes(ledger(2, roster("abcd"), null, Map.of("few", new Ledger.Finish(1, failure)))))
          .as(failure)
          .isFalse();
    }
  }
}
