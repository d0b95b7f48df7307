package org.sepia.net.internal.post;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.net.internal.post.Cast.START;
import static org.sepia.net.internal.post.Cast.edition;
import static org.sepia.net.internal.post.Cast.editions;
import static org.sepia.net.internal.post.Cast.key;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.sepia.net.internal.edition.Editions;

class TrustTest {
  /** After ten hours b is revoked, c joins and a has a new key. */
  private static final Editions EDITIONS =
      editions(
          edition(1, 0, 3, Map.of(), "p", "q", "r", "a", "b"),
          edition(2, 10, 3, Map.of(), "p", "q", "r", "a2", "c"));

  private static List<String> trustedAfter(Duration time) {
    Trust trust = new Trust(EDITIONS, START.plus(time));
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
}
