package org.sepia.local.internal.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.filter.FlowFilter;
import org.sepia.protocol.Key;

class DemoTrafficTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void noNetworkSeesTheScannerAsItsLoudestTelnetSource(int seed) {
    for (DemoNetwork network : DemoNetwork.values()) {
      Map<Key, Long> probes = new HashMap<>();
      for (int window = PlantedEvents.SCAN.first(); window < PlantedEvents.SCAN.end(); window++) {
        new DemoTraffic(seed, true)
            .generate(
                network,
                window,
                flow -> {
                  if (flow.dstPort == 23) {
                    probes.merge(Key.ipv4((int) flow.srcLow), flow.flows, Long::sum);
                  }
                });
      }
      assertThat(probes.getOrDefault(PlantedEvents.SCANNER, 0L))
          .as(network.peerName())
          .isLessThan(Collections.max(probes.values()) / 2);
    }
  }

  @Test
  void everyAddressIsReservedForDocumentation() throws BadInputException {
    FlowFilter reserved =
        FlowFilter.parse("src and dst ip in [ 192.0.2.0/24 198.51.100.0/24 203.0.113.0/24 ]");
    List<Boolean> verdicts = new ArrayList<>();
    for (DemoNetwork network : DemoNetwork.values()) {
      for (int window : PlantedEvents.windows()) {
        new DemoTraffic(1, true)
            .generate(network, window, flow -> verdicts.add(reserved.matches(flow)));
      }
    }
    assertThat(verdicts.stream().distinct()).containsExactly(true);
  }
}
