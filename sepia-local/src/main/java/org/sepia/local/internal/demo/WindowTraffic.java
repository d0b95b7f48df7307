package org.sepia.local.internal.demo;

import static org.sepia.capture.internal.flow.FlowRecord.ICMP;
import static org.sepia.capture.internal.flow.FlowRecord.TCP;
import static org.sepia.capture.internal.flow.FlowRecord.UDP;

import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.sepia.capture.internal.flow.FlowRecord;

/** One network's traffic in one window. A record stands for many flows, as an aggregate does. */
final class WindowTraffic {
  private static final long[] REMOTE_RANGES = {0xc6336400L, 0xcb007100L};
  private static final int SYN = 0x02;
  private static final int COMPLETE = 0x1b;
  private static final int TELNET = 23;
  private static final int STRAYS = 4;
  private static final int HOSTS_IN_RANGE = 254;

  /** Each stray has its own few addresses, so that two networks do not share one by chance. */
  private static final int ADDRESSES_OF_A_STRAY = 7;

  /** A kind of flow: its usual share of a network's flows, and their usual size. */
  private record Service(int protocol, int port, double share, double packets, int packetBytes) {}

  private static final Service PROBE = new Service(TCP, TELNET, 0, 1, 60);

  private static final List<Service> SERVICES =
      List.of(
          new Service(TCP, 443, 0.42, 45, 900),
          new Service(TCP, 80, 0.11, 22, 820),
          new Service(TCP, 25, 0.02, 18, 520),
          new Service(TCP, 993, 0.02, 30, 410),
          new Service(TCP, 22, 0.015, 120, 380),
          new Service(TCP, 1935, 0.008, 20, 700),
          new Service(TCP, 1433, 0.004, 200, 300),
          new Service(TCP, 587, 0.003, 25, 640),
          new Service(UDP, 53, 0.17, 1.2, 110),
          new Service(UDP, 443, 0.10, 60, 1050),
          new Service(UDP, 123, 0.025, 1.1, 76),
          new Service(UDP, 1701, 0.008, 300, 480),
          new Service(UDP, 1194, 0.004, 400, 620),
          new Service(ICMP, 8 * 256, 0.02, 3, 84));

  private final DemoNetwork network;
  private final int window;
  private final long startMillis;
  private final Consumer<FlowRecord> sink;
  private final SeededRandom own;
  private final Random random;
  private final FlowRecord flow = new FlowRecord();

  /** The flows to expect in this window, before each service's own noise. */
  private final double load;

  WindowTraffic(SeededRandom dice, DemoNetwork network, int window, Consumer<FlowRecord> sink) {
    this.network = network;
    this.window = window;
    this.sink = sink;
    startMillis = PlantedEvents.start(window).toEpochMilli();
    own = dice.of(network.peerName());
    random = own.of("hour").of(window).random();
    // What all the networks share does not average out in their sum.
    double shared =
        0.02 * dice.of("days").drift(window, 24) + 0.015 * dice.of("hours").drift(window, 3);
    double alone =
        0.6 * own.of("days").drift(window, 24)
            + 0.6 * own.of("hours").drift(window, 4)
            + 0.5 * random.nextGaussian();
    load =
        network.flowsPerHour
            * network.habit.load(window)
            * Math.exp(shared + network.noise() * alone);
  }

  /** Each network has its own mix, and sizes vary more than counts do. */
  private void services() {
    Random mix = own.of("mix").random();
    for (Service usual : SERVICES) {
      double flows = load * usual.share * Math.exp(0.25 * mix.nextGaussian()) * jitter(0.6);
      double inbound = network.habit == DemoNetwork.Habit.SERVERS ? 0.7 : 0.45;
      Service now =
          new Service(
              usual.protocol,
              usual.port,
              usual.share,
              usual.packets * jitter(1.5),
              usual.packetBytes);
      emit(now, true, remote(random), flows * inbound * jitter(0.3), COMPLETE);
      emit(now, false, remote(random), flows * (1 - inbound) * jitter(0.3), COMPLETE);
    }
  }

  /** A long tail of high ports, more of them when the network is busy. */
  private void peerToPeer() {
    double flows = load * network.habit.peerToPeer * jitter(1);
    long ports = count(Math.sqrt(flows) / 4);
    for (int i = 0; i < ports; i++) {
      Service peer = new Service(UDP, highPort(), 0, 8, 400);
      emit(peer, i % 2 == 0, remote(random), flows / ports * -Math.log(1 - random.nextDouble()), 0);
    }
  }

  /** Sources that try Telnet here alone. Each stays for an hour or up to a day, some loudly. */
  private void strays() {
    for (int i = 0; i < STRAYS; i++) {
      int stay = 1 + i * 23 / (STRAYS - 1);
      Random stray = own.of("strays").of(i).of((window + 7L * i) / stay).random();
      int first = (network.rank() * STRAYS + i) * ADDRESSES_OF_A_STRAY;
      long source = remote(first + pick(stray) % ADDRESSES_OF_A_STRAY);
      double probes = Math.min(2000, Math.exp(2.7 + 1.2 * stray.nextGaussian()));
      if (stray.nextInt(8) > 0) {
        probe(source, probes);
      }
    }
  }

  /** Clients try ports at random, and a supernode's port above all. */
  void outage() {
    double felt = PlantedEvents.outage(network, window);
    if (felt == 0) {
      return;
    }
    double clients = 0.2 + 0.25 * own.of("clients").random().nextDouble();
    double flows = felt * clients * (load + network.flowsPerHour) / 2 * jitter(2);
    long ports = count(Math.sqrt(flows) / 4);
    for (int i = 0; i < ports; i++) {
      emit(new Service(UDP, highPort(), 0, 1.5, 70), i % 3 > 0, remote(random), flows / ports, 0);
    }
    Integer supernode = PlantedEvents.SUPERNODES.get(network);
    if (supernode != null) {
      emit(new Service(UDP, supernode, 0, 1.5, 70), true, remote(random), 2 * flows, 0);
    }
  }

  void flood() {
    if (network == PlantedEvents.FLOODED && PlantedEvents.FLOOD.contains(window)) {
      double flows = 1.2 * network.flowsPerHour * jitter(1);
      emit(new Service(TCP, 443, 0, 7, 180), true, remote(random), flows, COMPLETE);
    }
  }

  void scans() {
    if (PlantedEvents.SCAN.contains(window)
        && !PlantedEvents.NOT_SCANNED.contains(network)
        && random.nextInt(5) > 0) {
      probe(Integer.toUnsignedLong(PlantedEvents.SCANNER_ADDRESS), 2);
    }
    if (PlantedEvents.isSlowlyScanned(network, window)) {
      probeOnce(PlantedEvents.SLOW_SCANNER_ADDRESS);
    }
    if (window == PlantedEvents.PROBE && PlantedEvents.PROBED.contains(network)) {
      probeOnce(PlantedEvents.PROBER_ADDRESS);
    }
  }

  /** Exactly one probe, where {@link #probe} leaves the number to chance. */
  void probeOnce(int source) {
    describe(PROBE, true, Integer.toUnsignedLong(source), SYN);
    hand(PROBE, 1);
  }

  private void probe(long source, double probes) {
    emit(PROBE, true, source, probes, SYN);
  }

  private void emit(Service service, boolean inbound, long remote, double flows, int tcpFlags) {
    describe(service, inbound, remote, tcpFlags);
    hand(service, count(flows));
  }

  private void describe(Service service, boolean inbound, long remote, int tcpFlags) {
    long host = network.address(random.nextInt(DemoNetwork.HOSTS));
    flow.clear();
    flow.startMillis = startMillis;
    flow.endMillis = startMillis + PlantedEvents.WINDOW.toMillis() - 1;
    flow.ipVersion = 4;
    flow.srcLow = inbound ? remote : host;
    flow.dstLow = inbound ? host : remote;
    flow.protocol = service.protocol;
    flow.srcPort = flow.hasPorts() ? highPort() : 0;
    flow.dstPort = service.port;
    flow.tcpFlags = service.protocol == TCP ? tcpFlags : 0;
  }

  private void hand(Service service, long flows) {
    flow.flows = flows;
    flow.packets = Math.round(flow.flows * Math.max(1, service.packets));
    flow.bytes = flow.packets * service.packetBytes;
    if (flow.flows > 0) {
      sink.accept(flow);
    }
  }

  /** A count with this mean, spread as a Poisson variable is. */
  private long count(double mean) {
    return Math.max(0, Math.round(mean + Math.sqrt(mean) * random.nextGaussian()));
  }

  /** A factor near 1, of so many times the network's noise. One in 50 is three times as wide. */
  private double jitter(double width) {
    double tail = random.nextInt(50) == 0 ? 3 : 1;
    return Math.exp(tail * width * network.noise() * random.nextGaussian());
  }

  private int highPort() {
    return 1024 + random.nextInt(DemoTraffic.PORTS - 1024);
  }

  private static long remote(Random random) {
    return remote(pick(random));
  }

  private static int pick(Random random) {
    return random.nextInt(2) * HOSTS_IN_RANGE + random.nextInt(HOSTS_IN_RANGE);
  }

  /** One of the addresses of 198.51.100.0/24 and 203.0.113.0/24, but none that is planted. */
  private static long remote(int number) {
    long address = REMOTE_RANGES[number / HOSTS_IN_RANGE] + 1 + number % HOSTS_IN_RANGE;
    return PlantedEvents.RESERVED.contains((int) address) ? address + 1 : address;
  }

  /** All but what is planted. */
  void background() {
    services();
    peerToPeer();
    strays();
  }
}
