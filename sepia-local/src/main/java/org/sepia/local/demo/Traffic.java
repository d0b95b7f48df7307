package org.sepia.local.demo;

import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.sepia.capture.flow.FlowRecord;
import org.sepia.capture.flow.Prefix;

/**
 * One network's flows for one window: conversations, stray connection attempts, and the scan. The
 * scanner is never a network's loudest stray, so no network could pick it out alone.
 */
final class Traffic {
  /** 203.0.113.66. */
  static final int SCANNER = 0xcb007142;

  private static final long OWN_IPV4 = 0xc0000200L; // 192.0.2.0/24
  private static final long REMOTE_IPV4 = 0xc6336400L; // 198.51.100.0/24
  private static final long OWN_IPV6 = 0x20010db8_00000000L;
  private static final long REMOTE_IPV6 = 0x20010db8_80000000L;
  private static final long FIRST_OWN_AS = 64_496;
  private static final long FIRST_REMOTE_AS = 64_504;
  private static final int REMOTE_AS_COUNT = 8;
  private static final int HOSTS = 64;

  private static final int SYN = 0x02;
  private static final int COMPLETE = 0x1b;
  private static final int ECHO_REQUEST = 8 * 256;
  private static final int SCANNED_PORT = 23;
  private static final int[] TCP_SERVICES = {443, 443, 443, 443, 443, 80, 80, 22, 25, 993};
  private static final int[] UDP_SERVICES = {53, 53, 53, 443, 443, 123};

  private final DemoNetwork network;
  private final int index;
  private final Random random;
  private final FlowRecord flow = new FlowRecord();

  Traffic(DemoNetwork network) {
    this.network = network;
    this.index = List.of(DemoNetwork.values()).indexOf(network);
    this.random = new Random(network.peerName().hashCode());
  }

  List<Prefix> ownPrefixes() {
    return List.of(new Prefix(4, 0, ownIpv4(0), 26), new Prefix(6, ownIpv6(), 0, 48));
  }

  /** Hands over each flow in turn, in one record that is overwritten. */
  void generate(Consumer<FlowRecord> sink) {
    for (int i = 0; i < network.conversations; i++) {
      converse();
      sink.accept(flow);
    }
    // Neighbours' ranges overlap by a quarter, so some strays reach two networks and none three.
    for (int i = 0; i < 80; i++) {
      stray(4, 0, REMOTE_IPV4 + (index * HOSTS + i) % 256, sink);
    }
    for (int i = 0; i < network.conversations / 500; i++) {
      stray(6, REMOTE_IPV6 | random.nextInt(Integer.MAX_VALUE), random.nextInt(1 << 16), sink);
    }
    for (int host = 0; network.scanned && host < HOSTS; host++) {
      attempt(4, 0, Integer.toUnsignedLong(SCANNER), host, SCANNED_PORT);
      sink.accept(flow);
    }
  }

  private void converse() {
    if (random.nextInt(3) == 0) {
      inbound(6, REMOTE_IPV6 | random.nextInt(1 << 12), 1, random.nextInt(HOSTS));
    } else {
      inbound(4, 0, REMOTE_IPV4 + random.nextInt(256), random.nextInt(HOSTS));
    }
    if (random.nextDouble() < network.peerToPeerShare) {
      service(FlowRecord.UDP, 1024 + random.nextInt(20_000));
    } else if (flow.ipVersion == 4 && random.nextInt(50) == 0) {
      service(FlowRecord.ICMP, ECHO_REQUEST);
    } else if (random.nextInt(3) == 0) {
      service(FlowRecord.UDP, pick(UDP_SERVICES));
    } else {
      service(FlowRecord.TCP, pick(TCP_SERVICES));
      flow.tcpFlags = COMPLETE;
    }
    flow.packets = 1 + (long) Math.exp(1.5 + 1.4 * random.nextGaussian());
    flow.bytes = flow.packets * (60 + random.nextInt(1400));
    if (random.nextBoolean()) {
      turnOutbound();
    }
  }

  private void stray(int ipVersion, long high, long low, Consumer<FlowRecord> sink) {
    long attempts = 1 + (long) Math.exp(2 + 1.8 * random.nextGaussian());
    for (long i = 0; i < attempts; i++) {
      attempt(ipVersion, high, low, random.nextInt(HOSTS), 1 + random.nextInt(10_000));
      sink.accept(flow);
    }
  }

  /** A SYN that nothing answered. */
  private void attempt(int ipVersion, long high, long low, int host, int port) {
    inbound(ipVersion, high, low, host);
    service(FlowRecord.TCP, port);
    flow.tcpFlags = SYN;
    flow.packets = 1;
    flow.bytes = 60;
  }

  private void inbound(int ipVersion, long high, long low, int host) {
    flow.clear();
    flow.ipVersion = ipVersion;
    flow.srcHigh = high;
    flow.srcLow = low;
    flow.srcAs = FIRST_REMOTE_AS + (high + low) % REMOTE_AS_COUNT;
    flow.dstHigh = ipVersion == 4 ? 0 : ownIpv6();
    flow.dstLow = ipVersion == 4 ? ownIpv4(host) : host;
    flow.dstAs = FIRST_OWN_AS + index;
  }

  private void turnOutbound() {
    long high = flow.srcHigh;
    long low = flow.srcLow;
    long as = flow.srcAs;
    flow.srcHigh = flow.dstHigh;
    flow.srcLow = flow.dstLow;
    flow.srcAs = flow.dstAs;
    flow.dstHigh = high;
    flow.dstLow = low;
    flow.dstAs = as;
  }

  private void service(int protocol, int port) {
    flow.protocol = protocol;
    flow.srcPort = flow.hasPorts() ? 32_768 + random.nextInt(28_000) : 0;
    flow.dstPort = port;
  }

  private int pick(int[] ports) {
    return ports[random.nextInt(ports.length)];
  }

  private long ownIpv4(int host) {
    return OWN_IPV4 + (long) index * HOSTS + host;
  }

  private long ownIpv6() {
    return OWN_IPV6 | (index + 1L) << 16;
  }
}
