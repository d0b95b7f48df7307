package org.sepia.benchmarks.sampling;

import static org.sepia.capture.internal.packet.Packet.ACK;
import static org.sepia.capture.internal.packet.Packet.FIN;
import static org.sepia.capture.internal.packet.Packet.SYN;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;

/** Generated flows: a request, then an answer whose size has a heavy tail. */
final class SamplingTraffic {
  private static final int SEGMENT = 1460;
  private static final long MILLISECOND = 1_000_000;

  private final SplittableRandom random = new SplittableRandom(1);
  private final List<Sent> packets = new ArrayList<>();
  private int flow;
  private boolean tcp;
  private long now;

  private SamplingTraffic() {}

  /** The packets of flows that start evenly at random within so many seconds, in order of time. */
  static List<Sent> generate(int flows, int seconds) {
    SamplingTraffic traffic = new SamplingTraffic();
    for (; traffic.flow < flows; traffic.flow++) {
      traffic.addFlow(seconds);
    }
    traffic.packets.sort(Comparator.comparingLong(Sent::nanos));
    return traffic.packets;
  }

  private void addFlow(int seconds) {
    now = random.nextLong(seconds * 1000L * MILLISECOND);
    tcp = !chance(0.15);
    long delay = random.nextLong(2 * MILLISECOND, 50 * MILLISECOND);
    if (tcp) {
      send(0, true, SYN, 0, 0);
      if (chance(0.05)) {
        return; // a scan that nobody answers
      }
      send(delay, false, SYN | ACK, 0, 0);
      send(delay, true, ACK, 0, 0);
    }
    int request = random.nextInt(100, 900);
    int answer = (int) Math.min(5e6, 1 + 4000 * StrictMath.exp(2 * gaussian()));
    send(MILLISECOND, true, ACK, 0, request);
    now += delay;
    for (int offset = 0; offset < answer; offset += SEGMENT) {
      send(delay / 10, false, ACK, offset, Math.min(SEGMENT, answer - offset));
      if (tcp && offset / SEGMENT % 2 == 1) {
        send(1000, true, ACK, request, 0);
      }
    }
    if (tcp && !chance(0.02)) {
      send(delay + random.nextLong(10_000 * MILLISECOND), true, FIN | ACK, request, 0);
      send(delay, false, FIN | ACK, answer, 0);
      send(delay, true, ACK, request, 0);
    }
  }

  /** Of TCP's segments with payload, 1% are overtaken and 2% are sent again. */
  private void send(long wait, boolean fromClient, int flags, int offset, int length) {
    now += wait;
    boolean segment = tcp && length > 0;
    long arrival = segment && chance(0.01) ? now + 3 * wait : now;
    packets.add(new Sent(arrival, flow, tcp, fromClient, tcp ? flags : 0, offset, length));
    if (segment && chance(0.02)) {
      packets.add(new Sent(arrival + 5 * wait, flow, true, fromClient, flags, offset, length));
    }
  }

  private boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  /** Spelt out so that every JDK generates the same traffic. */
  private double gaussian() {
    double radius = StrictMath.sqrt(-2 * StrictMath.log(1 - random.nextDouble()));
    return radius * StrictMath.cos(2 * Math.PI * random.nextDouble());
  }
}
