package org.sepia.benchmarks;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.sepia.internal.sharing.Threshold;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;
import org.sepia.protocol.Option;
import org.sepia.protocol.Protocol;
import org.sepia.protocols.Correlate;
import org.sepia.protocols.Distinct;
import org.sepia.protocols.Entropy;
import org.sepia.protocols.SetOperation;
import org.sepia.protocols.Sum;
import org.sepia.protocols.TopK;

/**
 * One window to time.
 *
 * @param name what it is called in the table
 * @param heapGigabytes the heap of the one process that holds all the peers
 * @param roundTrip the delay on every link
 * @param protocol the protocol
 * @param job the job, without clipping
 * @param inputs makes the inputs
 */
record Workload(
    String name,
    int heapGigabytes,
    Duration roundTrip,
    Protocol<?> protocol,
    Job job,
    Supplier<List<Input>> inputs) {
  private static final int PORTS = 65_536;
  private static final long MAX_32_BITS = 0xffff_ffffL;
  private static final long MAX_WEIGHT = 65_535;
  private static final KeyFormat IPV4 = new KeyFormat(Set.of(Key.Kind.IPV4), 32);
  private static final KeyFormat ADDRESSES =
      new KeyFormat(Set.of(Key.Kind.IPV4, Key.Kind.IPV6), 128);

  /** Every workload, in the order of the documentation. */
  static List<Workload> all() {
    KeyFormat integers = new KeyFormat(Set.of(Key.Kind.INTEGER), 24);
    KeyFormat text = new KeyFormat(Set.of(Key.Kind.TEXT), 8 * 64);
    Workload paper =
        events(new Correlate(), 25, 30, 9, "24-bit", integers, bits -> Key.of(bits >>> 40));
    return List.of(
        bins(new Sum(), 140, 9),
        bins(new Entropy(), 140, 9),
        bins(new Distinct(), 140, 9),
        paper
            .with(
                ", pairwise", job -> job.with(Correlate.PAIRWISE, 1).with(Correlate.MIN_PEERS, 12))
            .verified(),
        bins(new Distinct(), 25, 3),
        bins(new Distinct(), 25, 5),
        bins(new Entropy(), 25, 3)
            .with(", Shannon", job -> job.with(Entropy.Q, 1).with(Entropy.PRECISION, 0.001)),
        bins(new Sum(), 140, 3).verified(),
        ipv4(new Correlate(), 25, 1_000, 3).verified(),
        ipv4(new Correlate(), 25, 10_000, 3).verified(),
        ipv4(new Correlate(), 140, 1_000, 3).verified(),
        ipv4(new Correlate(), 140, 10_000, 3).verified(),
        ipv4(new Correlate(), 33, 150_000, 3).verified(),
        ipv4(new Correlate(), 25, 1_000, 5).verified(),
        ipv4(new Correlate(), 25, 1_000, 9).verified(),
        events(new Correlate(), 25, 10_000, 3, "IPv6", ADDRESSES, bits -> Key.ipv6(bits, ~bits))
            .verified(),
        events(
                new Correlate(),
                25,
                1_000,
                3,
                "64-byte text",
                text,
                bits -> Key.parse(bits + ".example"))
            .verified(),
        ipv4(new TopK(), 25, 10_000, 3).verified(),
        sketched(new Distinct()),
        sketched(new Entropy()),
        bins(new Sum(), 10, 5).farApart(),
        bins(new Entropy(), 10, 5).farApart(),
        bins(new Distinct(), 10, 5).farApart(),
        bins(new Distinct(), 10, 5).verified().farApart(),
        bins(new Sum(), 10, 5).verified().farApart(),
        ipv4(new Correlate(), 10, 30, 5).farApart(),
        ipv4(new Correlate(), 10, 30, 5).verified().farApart(),
        ipv4(new SetOperation.Union(), 10, 30, 5).farApart(),
        ipv4(new TopK(), 10, 30, 5).farApart(),
        ipv4(new Correlate(), 25, 1_000, 3).verified().farApart(),
        ipv4(new Correlate(), 25, 1_000, 5).verified().farApart(),
        ipv4(new Correlate(), 25, 10_000, 4).active(),
        ipv4(new Correlate(), 25, 1_000, 7).active());
  }

  private static Workload of(
      Protocol<?> protocol,
      int n,
      int m,
      String shape,
      Bounds bounds,
      Supplier<List<Input>> inputs) {
    Job job = Job.of(n, bounds).withPrivacyPeers(m).withVerification(false).withClipping(false);
    for (Option option : protocol.options()) {
      job = option.isFlag() ? job.with(option, option.localDefaultText()) : job;
    }
    String name = "%s, %d x %s, m = %d".formatted(protocol.name(), n, shape, m);
    return new Workload(name, 4, Duration.ZERO, protocol, job, inputs);
  }

  private static Workload bins(Protocol<?> protocol, int n, int m) {
    Bounds bounds = Bounds.vector(PORTS, MAX_32_BITS);
    return of(
        protocol, n, m, PORTS + " bins", bounds, () -> Generated.histograms(n, PORTS, MAX_32_BITS));
  }

  private static Workload ipv4(Protocol<?> protocol, int n, int events, int m) {
    return events(protocol, n, events, m, "IPv4", IPV4, bits -> Key.ipv4((int) bits));
  }

  private static Workload events(
      Protocol<?> protocol,
      int n,
      int events,
      int m,
      String kind,
      KeyFormat format,
      LongFunction<Key> key) {
    Bounds bounds = Bounds.events(events, MAX_WEIGHT, format);
    return of(
        protocol,
        n,
        m,
        events + " " + kind + " keys",
        bounds,
        () -> Generated.events(n, events, MAX_WEIGHT, key));
  }

  private static Workload sketched(Protocol<?> protocol) {
    Bounds bounds = Bounds.events(1_100_000, 1L << 20, ADDRESSES);
    return of(
            protocol,
            10,
            3,
            "1.1 M of 10 M addresses",
            bounds,
            () -> Generated.addresses(10, 10_000_000))
        .inHeap(8);
  }

  private Workload with(String suffix, UnaryOperator<Job> change) {
    return new Workload(
        name + suffix, heapGigabytes, roundTrip, protocol, change.apply(job), inputs);
  }

  private Workload verified() {
    return with(", verified", plain -> plain.withVerification(true));
  }

  private Workload active() {
    int peers = job.privacyPeers();
    return verified()
        .with(
            ", active",
            passive ->
                passive
                    .withPrivacyPeers(peers, Threshold.highestActive(peers))
                    .withActiveSecurity(true));
  }

  private Workload inHeap(int gigabytes) {
    return new Workload(name, gigabytes, roundTrip, protocol, job, inputs);
  }

  private Workload farApart() {
    return new Workload(
        name + ", 320 ms", heapGigabytes, Duration.ofMillis(320), protocol, job, inputs);
  }
}
