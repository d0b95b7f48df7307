package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.sepia;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.capture.BadInputException;
import org.sepia.capture.filter.FlowFilter;
import org.sepia.inputpeer.summary.Feature;
import org.sepia.local.demo.DemoNetwork;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

class DemoTest {
  @TempDir Path folder;

  private static Map<Key, Long> sources(DemoNetwork network, String filter)
      throws BadInputException {
    return network
        .summarise(Feature.parse("src-ip"), FlowFilter.parse(filter), Input.Kind.EVENTS)
        .input()
        .events();
  }

  @Test
  void theDemoRevealsItsScannerAndNoOtherSource() throws IOException {
    String text = sepia("demo --out", folder.resolve("new")).text();

    assertThat(text)
        .containsSubsequence("generated", "(sum)", "(entropy)", "(distinct)", "(correlate)");
    List<String> revealed =
        text.substring(text.indexOf("reported by"), text.lastIndexOf("What stayed hidden"))
            .lines()
            .skip(1)
            .toList();
    assertThat(revealed)
        .singleElement()
        .asString()
        .contains(DemoNetwork.SCANNER.toString(), "192", "campus, hosting, isp");
    assertThat(Files.readString(folder.resolve("new/report.html")))
        .contains("<td>" + DemoNetwork.SCANNER + "</td>", "scanner&#39;s rank")
        .doesNotContain("<script", "src=", "href=");
  }

  @Test
  void noNetworkSeesTheScannerAsItsLoudestSource() throws BadInputException {
    for (DemoNetwork network : DemoNetwork.values()) {
      Map<Key, Long> probes = sources(network, "flags S and not flags A");
      assertThat(probes.getOrDefault(DemoNetwork.SCANNER, 0L))
          .isLessThan(Collections.max(probes.values()));
    }
  }

  @Test
  void theTrafficUsesOnlyNumbersReservedForDocumentation() throws BadInputException {
    String reserved =
        "src and dst ip in [ 192.0.2.0/24 198.51.100.0/24 203.0.113.0/24 2001:db8::/32 ]"
            + " and src and dst as > 64495 and src and dst as < 64512";
    for (DemoNetwork network : DemoNetwork.values()) {
      assertThat(sources(network, reserved)).isNotEmpty().isEqualTo(sources(network, "any"));
    }
  }

  @Test
  void aFolderThatCannotBeMadeIsNamed() throws IOException {
    sepia("demo --out", Files.createFile(folder.resolve("taken"))).isRefused("taken", "--out");
  }
}
