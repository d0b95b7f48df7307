package org.sepia.federation.internal.edition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.EditionChanges;
import org.sepia.federation.internal.member.Federation;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;

class MembershipTest {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final Timing TIMING =
      new Timing(
          Duration.ofMinutes(5), Duration.ofMinutes(1), Duration.ofHours(1), Duration.ofDays(1));
  private static final Map<String, Identity> KEYS = new ConcurrentHashMap<>();

  /** After ten hours b is revoked, c joins and a has a new key. */
  private static final Editions EDITIONS =
      editions(
          edition(1, 0, "North", "p", "q", "r", "a", "b"),
          edition(2, 10, "North", "p", "q", "r", "a2", "c"));

  private static List<String> trustedAfter(Duration time) {
    Membership trust = new Membership(EDITIONS, START.plus(time));
    return Stream.of("a", "a2", "b", "c", "d")
        .filter(label -> trust.member(key(label).certificate()).isPresent())
        .toList();
  }

  @Test
  void membersAndKeysToComeAreTrustedAhead() {
    assertThat(trustedAfter(Duration.ofHours(-1))).containsExactly("a", "a2", "b", "c");
    assertThat(trustedAfter(Duration.ofHours(10).minusSeconds(1)))
        .containsExactly("a", "a2", "b", "c");
  }

  @Test
  void aReplacedKeyGoesAtOnceAndARevokedMemberWithItsLastShares() {
    assertThat(trustedAfter(Duration.ofHours(10))).containsExactly("a2", "b", "c");
    assertThat(trustedAfter(Duration.ofHours(11).minusSeconds(1))).containsExactly("a2", "b", "c");
    assertThat(trustedAfter(Duration.ofHours(11))).containsExactly("a2", "c");
  }

  /** A key by its label, whose first letter is the member's name: p2 is p's second key. */
  private static Identity key(String label) {
    return KEYS.computeIfAbsent(label, Identity::generate);
  }

  /** The members have these keys, q and a belong to this organisation, and p to r compute. */
  private static Edition edition(int number, int hours, String organisation, String... labels) {
    List<Member.PrivacyPeer> privacyPeers = new ArrayList<>();
    List<Member.InputPeer> inputPeers = new ArrayList<>();
    for (String label : labels) {
      String name = label.substring(0, 1);
      if ("pqr".contains(name)) {
        InetSocketAddress address = InetSocketAddress.createUnresolved("never.invalid", 1);
        privacyPeers.add(new Member.PrivacyPeer(name, key(label).certificate(), address));
      } else {
        inputPeers.add(new Member.InputPeer(name, key(label).certificate()));
      }
    }
    return new Edition(
        "test",
        number,
        START.plus(Duration.ofHours(hours)),
        TIMING,
        Federation.of(privacyPeers, 1, inputPeers),
        Map.of("q", organisation, "a", organisation),
        List.of());
  }

  private static Edition owning(int number, String organisation, String... labels) {
    return edition(number, number, organisation, labels);
  }

  private static Editions editions(Edition... all) {
    return new Editions(List.of(all));
  }

  @Test
  void aNameDoesNotPassToAnotherOrganisationsKey() {
    Editions held = editions(owning(1, "North", "p", "q", "r", "a"));
    Edition taken = owning(2, "South", "p", "q2", "r");
    // Once held, this edition would let South's key answer for q while North's windows are open.
    assertThat(
            new Membership(editions(held.latest(), taken), held.latest().effective())
                .member(key("q2").certificate())
                .map(Member::name))
        .contains("q");
    assertThatThrownBy(() -> EditionChanges.check(held, taken, "file"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("South could be sent what is meant for North");
  }

  @Test
  void aNameThatWasDroppedDoesNotEither() {
    Editions held =
        editions(owning(1, "North", "p", "q", "r", "a"), owning(2, "North", "p", "q", "r"));
    assertThatThrownBy(
            () -> EditionChanges.check(held, owning(3, "South", "p", "q", "r", "a2"), "file"))
        .hasMessageContaining("a has another key and organisation than in edition 1");
  }

  @Test
  void anOrganisationMayChangeItsNameAndThenItsKeys() {
    Edition first = owning(1, "North", "p", "q", "r", "a");
    Edition renamed = owning(2, "Boreal", "p", "q", "r", "a");
    assertThatNoException()
        .isThrownBy(
            () -> {
              EditionChanges.check(editions(first), renamed, "file");
              EditionChanges.check(
                  editions(first, renamed), owning(3, "BOREAL", "p", "q2", "r", "a2"), "file");
            });
  }
}
