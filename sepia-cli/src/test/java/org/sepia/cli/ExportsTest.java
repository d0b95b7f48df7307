package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.sepia;
import static org.sepia.testsupport.Need.CORPUS;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.testsupport.Corpus;
import org.sepia.testsupport.Needs;

class ExportsTest {
  @Test
  @Needs(CORPUS)
  void inspectShowsCountersAsExportedBesideWhatJobsCount() throws Exception {
    JsonNode json =
        sepia("inspect --json --exports", Corpus.file("netflow5/juniper-mx80-sampled.pcap")).json();

    assertThat(json.get("format").asText()).isEqualTo("netflow5");
    assertThat(json.get("bytes").asLong()).isEqualTo(3989);
    assertThat(json.get("scaled_bytes").asLong()).isEqualTo(3_989_000);
  }

  @Test
  @Needs(CORPUS)
  void withoutTheOptionExportsArePacketsAndEarnAHint() throws Exception {
    Invocation inspect = sepia("inspect --json", Corpus.file("netflow5/mikrotik.pcap"));

    assertThat(inspect.json().get("records").asInt()).isEqualTo(1);
    assertThat(inspect.err()).contains("add --exports");
  }

  @Test
  @Needs(CORPUS)
  void jobsApplyAnnouncedAndConfiguredRatesButNeverToNfcapdFiles() throws Exception {
    List<Path> files =
        List.of(
            Corpus.file("netflow9/cisco-two-samplers.pcap"),
            Corpus.file("netflow5/mikrotik.pcap"),
            Corpus.file("nfcapd/mixed-v2-lzo.nfcapd"));

    JsonNode result =
        sepia("run sum --json --feature volume --exports --sampling-rate 10", files).result();

    List<String> labels = result.get("labels").valueStream().map(JsonNode::asText).toList();
    assertThat(result.get("values").get(labels.indexOf("bytes_total")).asLong())
        .isEqualTo(32_332_000 + 10 * 40_812 + 2_800_188);
  }

  @Test
  void optionsThatWouldDoNothingAreRefused() {
    sepia("inspect --sampling-rate 10 a.pcap").isRefused("add --exports");
    sepia("inspect --for 5s a.pcap").isRefused("do not go with files");
    sepia("inspect --listen 2055").isRefused("--listen", "192.0.2.10:2055");
  }

  @Test
  void listeningOnAPortInUseIsRefused() throws Exception {
    try (DatagramSocket taken = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
      sepia("inspect --listen 127.0.0.1:" + taken.getLocalPort()).isRefused("cannot be opened");
    }
  }
}
