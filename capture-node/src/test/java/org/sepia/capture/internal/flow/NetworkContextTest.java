package org.sepia.capture.internal.flow;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NetworkContextTest {
  private static Prefix network(int number) {
    return new Prefix(4, 0, (long) number << 24, 8);
  }

  @Test
  void aFlowThatTouchesMembersIsCountedByExactlyOne() {
    List<Prefix> members = List.of(network(1), network(2), network(3));
    FlowRecord flow = new FlowRecord();
    flow.ipVersion = 4;
    for (int source = 1; source <= 4; source++) {
      for (int destination = 1; destination <= 4; destination++) {
        flow.srcLow = network(source).low();
        flow.dstLow = network(destination).low();
        assertThat(
                members.stream()
                    .filter(
                        own ->
                            !new NetworkContext(List.of(own), members, AsTable.EMPTY)
                                .isAnothers(flow)))
            .isEqualTo(
                source < 4
                    ? List.of(network(source))
                    : destination < 4 ? List.of(network(destination)) : members);
      }
    }
  }

  @Test
  void theLongestPrefixGivesTheAsNumberUnlessTheExporterDid() {
    Random random = new Random(1);
    Map<Prefix, Long> origins = new HashMap<>();
    for (long as = 1; as < 300; as++) {
      origins.put(
          new Prefix(
              random.nextBoolean() ? 4 : 6,
              random.nextLong(),
              random.nextLong(),
              2 + random.nextInt(9)),
          as);
    }
    AsTable table = new AsTable(origins);
    for (int i = 0; i < 2000; i++) {
      FlowRecord flow = new FlowRecord();
      flow.ipVersion = i % 2 == 0 ? 4 : 6;
      flow.srcHigh = i % 2 == 0 ? 0 : random.nextLong();
      flow.srcLow = random.nextLong() >>> 32;
      flow.dstAs = 64_496;
      table.fill(flow);
      long expected =
          origins.keySet().stream()
              .filter(
                  prefix ->
                      prefix.ipVersion() == flow.ipVersion
                          && prefix.contains(flow.srcHigh, flow.srcLow))
              .max(Comparator.comparingInt(Prefix::length))
              .map(origins::get)
              .orElse(0L);
      assertThat(List.of(flow.srcAs, flow.dstAs)).containsExactly(expected, 64_496L);
    }
  }
}
