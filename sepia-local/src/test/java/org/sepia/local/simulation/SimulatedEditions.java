package org.sepia.local.simulation;

import com.google.common.collect.ImmutableSortedMap;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.federation.internal.member.Federation;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.internal.check.CoreLimits;
import org.sepia.internal.window.Layout;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocols.Distinct;
import org.sepia.protocols.Sum;

/** The simulated federations, and the data of their input peers. */
final class SimulatedEditions {
  static final int WINDOWS = 3;
  static final Timing TIMING =
      new Timing(
          Duration.ofSeconds(10),
          Duration.ofSeconds(5),
          Duration.ofSeconds(75),
          Duration.ofHours(1));
  static final List<String> INPUT_PEERS = List.of("a", "b", "c", "d", "e");

  /** The smallest that survives an outage, and larger ones, with an even and an odd number. */
  static final List<Edition> FEDERATIONS =
      List.of(edition(4, 1), edition(4, 1), edition(5, 1), edition(6, 2), edition(3, 1));

  private SimulatedEditions() {}

  private static Edition edition(int privacyPeers, int threshold) {
    return edition(privacyPeers, threshold, false);
  }

  static Edition edition(int privacyPeers, int threshold, boolean active) {
    Federation members =
        Federation.of(
            IntStream.rangeClosed(1, privacyPeers)
                .mapToObj(
                    i ->
                        new Member.PrivacyPeer(
                            "p" + i,
                            Identity.generate("p" + i).certificate(),
                            InetSocketAddress.createUnresolved("localhost", 7440 + i)))
                .toList(),
            threshold,
            INPUT_PEERS.stream()
                .map(name -> new Member.InputPeer(name, Identity.generate(name).certificate()))
                .toList());
    Job job =
        Job.of(INPUT_PEERS.size(), Bounds.vector(INPUT_PEERS.size(), 1))
            .withPrivacyPeers(privacyPeers, threshold)
            .withActiveSecurity(active)
            .withMinInputs(3);
    return new Edition(
        CoreLimits.LATEST_FORMAT,
        active,
        "simulated",
        1,
        EventQueue.ORIGIN,
        TIMING,
        null,
        members,
        Map.of(),
        List.of(
            new JobTerms(
                "sum",
                "flows",
                new Layout(new Sum(), job.withVerification(true)),
                ImmutableSortedMap.of()),
            new JobTerms(
                "distinct",
                "flows",
                new Layout(new Distinct(), job.withVerification(active)),
                ImmutableSortedMap.of())));
  }

  /**
   * The editions: the last has no jobs, and so ends the federation; an amendment takes effect after
   * one window.
   */
  static Editions editions(Edition first, boolean amended) {
    Instant end = EventQueue.ORIGIN.plus(TIMING.window().multipliedBy(WINDOWS));
    Edition second =
        new Edition(
            first.format(),
            first.isActive(),
            first.name(),
            2,
            EventQueue.ORIGIN.plus(TIMING.window()),
            TIMING,
            null,
            first.members(),
            Map.of(),
            first.jobs());
    Edition last = new Edition(first.name(), 3, end, TIMING, first.members(), Map.of(), List.of());
    return new Editions(amended ? List.of(first, second, last) : List.of(first, last));
  }

  /**
   * Each input peer has a bucket to itself, so a 2 would show it counted twice. It moves with the
   * window.
   */
  static int bucket(String inputPeer, Batch batch) {
    return (int)
        ((INPUT_PEERS.indexOf(inputPeer)
                + batch.start().getEpochSecond() / TIMING.window().toSeconds())
            % INPUT_PEERS.size());
  }

  static Reading reading(String inputPeer, Batch batch) {
    long[] values = new long[INPUT_PEERS.size()];
    values[bucket(inputPeer, batch)] = 1;
    return Reading.of(Map.of("sum", Input.vector(values), "distinct", Input.vector(values)));
  }
}
