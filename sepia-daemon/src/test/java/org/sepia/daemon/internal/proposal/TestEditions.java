package org.sepia.daemon.internal.proposal;

import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.federation.internal.member.Federation;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.net.internal.wire.Proposal;

/** Editions of privacy peers p, q and r and input peers a to j, and proposals of them. */
final class TestEditions {
  static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
  static final Clock CLOCK = Clock.fixed(NOW, ZoneOffset.UTC);
  static final String INPUT_PEERS = "abcdefghij";
  private static final Map<String, Identity> KEYS = new ConcurrentHashMap<>();
  static final Edition FIRST = edition(1, -24, INPUT_PEERS);

  private TestEditions() {}

  static Identity key(String name) {
    return KEYS.computeIfAbsent(name, Identity::generate);
  }

  static Member.InputPeer member(String name) {
    return new Member.InputPeer(name, key(name).certificate());
  }

  /** One that takes effect some hours from now, with an input peer for each letter. */
  static Edition edition(int number, int hours, String inputPeers) {
    List<Member.PrivacyPeer> privacyPeers =
        Stream.of("p", "q", "r")
            .map(
                name ->
                    new Member.PrivacyPeer(
                        name,
                        key(name).certificate(),
                        InetSocketAddress.createUnresolved(name + ".invalid", 1)))
            .toList();
    Duration hour = Duration.ofHours(1);
    return new Edition(
        "test",
        number,
        NOW.plus(hour.multipliedBy(hours)),
        new Timing(hour, Duration.ofMinutes(1), hour, hour),
        Federation.of(
            privacyPeers,
            1,
            inputPeers.chars().mapToObj(Character::toString).map(TestEditions::member).toList()),
        Map.of(),
        List.of());
  }

  static Editions editions(Edition... all) {
    return new Editions(List.of(all));
  }

  /** Made some minutes from now. */
  static Proposal proposal(Edition edition, String author, int minutes) {
    return Proposal.sign(
        edition, "the file", author, key(author), NOW.plus(Duration.ofMinutes(minutes)));
  }
}
