package org.sepia.net.internal.peers;

import com.google.common.collect.ImmutableSortedMap;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.federation.internal.member.Federation;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.internal.window.Layout;
import org.sepia.mpc.Field;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Column;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;

/** Privacy peers p, q and r and input peers a and b, with editions made to order. */
public final class TestMembers {
  static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  static final Timing TIMING =
      new Timing(
          Duration.ofMinutes(5), Duration.ofMinutes(1), Duration.ofHours(1), Duration.ofDays(1));

  private static final Map<String, Identity> KEYS = new ConcurrentHashMap<>();

  private static final class Total implements Protocol<long[]> {
    @Override
    public String name() {
      return "total";
    }

    @Override
    public String description() {
      return "Is shared, and never computed.";
    }

    @Override
    public List<Column> columns(Job job) {
      return List.of(
          new Column(Field.holding(job.maxTotal()), job.bounds().length(), job.bounds().max()));
    }

    @Override
    public long[] compute(Job job, Inputs inputs) {
      throw new UnsupportedOperationException();
    }

    @Override
    public long[] read(Job job, List<String> inputPeers, long[] opened) {
      return opened;
    }
  }

  private TestMembers() {}

  /** A key by its label, whose first letter is the member's name: p2 is p's second key. */
  static Identity key(String label) {
    return KEYS.computeIfAbsent(label, Identity::generate);
  }

  /** An edition of the members with these keys, which takes effect some hours from the start. */
  public static Edition edition(
      int number,
      int hours,
      int minInputs,
      Map<String, InetSocketAddress> addresses,
      String... labels) {
    List<Member.PrivacyPeer> privacyPeers = new ArrayList<>();
    List<Member.InputPeer> inputPeers = new ArrayList<>();
    for (String label : labels) {
      String name = label.substring(0, 1);
      if ("pqr".contains(name)) {
        InetSocketAddress address =
            addresses.getOrDefault(name, InetSocketAddress.createUnresolved("never.invalid", 1));
        privacyPeers.add(new Member.PrivacyPeer(name, key(label).certificate(), address));
      } else {
        inputPeers.add(new Member.InputPeer(name, key(label).certificate()));
      }
    }
    Job job = Job.of(4, Bounds.vector(100_000, 1000)).withMinInputs(minInputs);
    return new Edition(
        "test",
        number,
        START.plus(Duration.ofHours(hours)),
        TIMING,
        Federation.of(privacyPeers, 1, inputPeers),
        Map.of(),
        List.of(
            new JobTerms("total", "flows", new Layout(new Total(), job), ImmutableSortedMap.of())));
  }

  static Editions editions(Edition... all) {
    return new Editions(List.of(all));
  }
}
