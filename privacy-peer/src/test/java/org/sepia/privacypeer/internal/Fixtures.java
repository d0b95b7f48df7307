package org.sepia.privacypeer.internal;

import com.google.common.collect.ImmutableSortedMap;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.federation.internal.member.Federation;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.internal.window.Layout;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Job;
import org.sepia.protocols.Sum;

/** A small federation for tests: p1 to p4 with threshold 1, and input peers a to d. */
public final class Fixtures {
  public static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  private static final List<Member.PrivacyPeer> PRIVACY_PEERS =
      Stream.of("p1", "p2", "p3", "p4", "p5")
          .map(
              name ->
                  new Member.PrivacyPeer(
                      name,
                      Identity.generate(name).certificate(),
                      InetSocketAddress.createUnresolved(name, 7441)))
          .toList();
  private static final List<Member.InputPeer> INPUT_PEERS =
      Stream.of("a", "b", "c", "d")
          .map(name -> new Member.InputPeer(name, Identity.generate(name).certificate()))
          .toList();

  private Fixtures() {}

  /** An edition in effect from the start, with the jobs "few" (3 inputs) and "many" (4). */
  public static Edition edition(int number, Duration window) {
    return edition(number, window, 4);
  }

  /** The same with up to five privacy peers. */
  public static Edition edition(int number, Duration window, int privacyPeers) {
    Federation members = Federation.of(PRIVACY_PEERS.subList(0, privacyPeers), 1, INPUT_PEERS);
    Timing timing =
        new Timing(window, Duration.ofSeconds(10), Duration.ofMinutes(10), Duration.ofHours(1));
    return new Edition(
        "test",
        number,
        START,
        timing,
        members,
        Map.of(),
        List.of(job("few", 3, privacyPeers), job("many", 4, privacyPeers)));
  }

  /** The first under active security, with the job "few". */
  public static Edition activeEdition(int privacyPeers) {
    Edition passive = edition(1, Duration.ofMinutes(1), privacyPeers);
    Layout layout = new Layout(new Sum(), passive.jobs().get(0).job().withActiveSecurity(true));
    return new Edition(
        2,
        true,
        "test",
        1,
        START,
        passive.timing(),
        null,
        passive.members(),
        Map.of(),
        List.of(new JobTerms("few", "flows", layout, ImmutableSortedMap.of())));
  }

  private static JobTerms job(String name, int minInputs, int privacyPeers) {
    Job job =
        Job.of(4, Bounds.vector(2, 9))
            .withPrivacyPeers(privacyPeers, 1)
            .withVerification(true)
            .withMinInputs(minInputs);
    return new JobTerms(name, "flows", new Layout(new Sum(), job), ImmutableSortedMap.of());
  }
}
