package org.sepia.net.internal.post;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.net.internal.post.TestMembers.START;
import static org.sepia.net.internal.post.TestMembers.edition;
import static org.sepia.net.internal.post.TestMembers.editions;
import static org.sepia.net.internal.post.TestMembers.key;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.EditionChanges;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.federation.internal.member.Member;

class MembershipTest {
  /** After ten hours b is revoked, c joins and a has a new key. */
  private static final Editions EDITIONS =
      editions(
          edition(1, 0, 3, Map.of(), "p", "q", "r", "a", "b"),
          edition(2, 10, 3, Map.of(), "p", "q", "r", "a2", "c"));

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

  /** The edition in which the members have these keys, and q belongs to this organisation. */
  private static Edition owning(int number, String organisation, String... labels) {
    Edition plain = TestMembers.edition(number, number, 3, Map.of(), labels);
    return new Edition(
        "test",
        number,
        plain.effective(),
        TestMembers.TIMING,
        plain.members(),
        Map.of("q", organisation, "a", organisation),
        plain.jobs());
  }

  @Test
  void aNameDoesNotPassToAnotherOrganisationsKey() {
    Editions held = TestMembers.editions(owning(1, "North", "p", "q", "r", "a"));
    Edition taken = owning(2, "South", "p", "q2", "r");
    // Once held, this edition would let South's key answer for q while North's windows are open.
    assertThat(
            new Membership(TestMembers.editions(held.latest(), taken), held.latest().effective())
                .member(TestMembers.key("q2").certificate())
                .map(Member::name))
        .contains("q");
    assertThatThrownBy(() -> EditionChanges.check(held, taken, "file"))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("South could be sent what is meant for North");
  }

  @Test
  void aNameThatWasDroppedDoesNotEither() {
    Editions held =
        TestMembers.editions(
            owning(1, "North", "p", "q", "r", "a"), owning(2, "North", "p", "q", "r"));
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
              EditionChanges.check(TestMembers.editions(first), renamed, "file");
              EditionChanges.check(
                  TestMembers.editions(first, renamed),
                  owning(3, "BOREAL", "p", "q2", "r", "a2"),
                  "file");
            });
  }
}
