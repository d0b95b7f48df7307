package org.sepia.inputpeer.internal.summary;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.protocol.Input;

/** Neighbouring inputs: the same traffic with and without one host's. */
class HostCapTest {
  private static final int CAP = 50;
  private static final long HEAVY = 0x0a000063;

  private static TrafficSummary summary(
      String feature, Count count, Input.Kind kind, boolean ofKeys) throws BadInputException {
    List<Prefix> own = List.of(Prefix.parse("10.0.0.0/8"), Prefix.parse("2001:db8::/32"));
    return new TrafficSummary(
        new Settings(Feature.parse(feature), count, null, own)
            .capping(new HostCap.Limit(CAP, ofKeys)),
        kind);
  }

  private static FlowRecord flow(long source, long destination, int port) {
    FlowRecord flow = new FlowRecord();
    flow.ipVersion = 4;
    flow.protocol = FlowRecord.TCP;
    flow.srcLow = source;
    flow.dstLow = destination;
    flow.dstPort = port;
    flow.flows = 1;
    flow.packets = 7;
    return flow;
  }

  /**
   * Ninety hosts, and among their flows so many that are charged to one more, in either direction.
   */
  private static Input traffic(TrafficSummary summary, int heavyFlows) throws BadInputException {
    Random others = new Random(1);
    Random heavy = new Random(2);
    for (int i = 0; i < 10_000; i++) {
      summary.add(flow(0x0a000000 + others.nextInt(90), 0xc0000201L, others.nextInt(3000)));
      for (int k = 0; k < heavyFlows / 10_000; k++) {
        int port = heavy.nextInt(65_536);
        summary.add(
            k % 2 == 0 ? flow(HEAVY, 0x0a000001, port) : flow(0xc0000200L + k, HEAVY, port));
      }
    }
    return summary.finish("a").input();
  }

  @ParameterizedTest
  @CsvSource({"FLOWS, false", "PACKETS, false", "FLOWS, true"})
  void aHostWithAMillionFlowsMovesAVectorByTheCap(Count count, boolean ofKeys)
      throws BadInputException {
    long[] without = traffic(summary("dst-port", count, Input.Kind.VECTOR, ofKeys), 0).values();
    long[] with =
        traffic(summary("dst-port", count, Input.Kind.VECTOR, ofKeys), 1_000_000).values();
    assertThat(IntStream.range(0, with.length).mapToLong(i -> Math.abs(with[i] - without[i])).sum())
        .isEqualTo(CAP);
    assertThat(Arrays.stream(without).sum()).isEqualTo(90 * CAP);
  }

  @Test
  void aKeyThatAHostRepeatsUsesItsCapOnce() throws BadInputException {
    TrafficSummary summary = summary("dst-ip", Count.FLOWS, Input.Kind.EVENTS, true);
    IntStream.range(0, 1000).forEach(i -> summary.add(flow(HEAVY, 0xc0000000L + i / 10, 80)));
    assertThat(summary.finish("a").input().events()).hasSize(CAP);
  }

  @Test
  void anIpv6NetworkIsOneHostAndStrangersAreLeftOutAndCounted() throws BadInputException {
    TrafficSummary summary = summary("dst-port", Count.FLOWS, Input.Kind.VECTOR, false);
    for (int i = 0; i < 1000; i++) {
      FlowRecord flow = flow(i, 1, 80);
      flow.ipVersion = 6;
      flow.srcHigh = 0x20010db8_00000000L + i % 2;
      summary.add(flow);
      summary.add(flow(0xc0000201L, 0xc0000202L, 80));
    }
    Summary done = summary.finish("a");
    assertThat(done.input().values()[80]).isEqualTo(2 * CAP);
    assertThat(done.warnings()).anyMatch(warning -> warning.contains("own prefixes (1000)"));
  }
}
