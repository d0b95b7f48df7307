package org.sepia.capture.internal.nfcapd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.testsupport.Need.CORPUS;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.testsupport.Corpus;
import org.sepia.testsupport.Needs;

/** Any bytes are read to the end as flows without a negative counter, or refused as bad input. */
public class NfcapdFuzzTest {
  public static List<byte[]> seeds() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (String name :
        List.of(
            "mixed-v2-lzo",
            "mixed-v2-bzip2",
            "v2-lz4-cut-short",
            "v1-plain-2015-large-counters",
            "v2-plain-asa-nsel")) {
      seeds.add(Files.readAllBytes(Corpus.file("nfcapd/" + name + ".nfcapd")));
    }
    return seeds;
  }

  public static void fuzzerTestOneInput(byte[] data) {
    try {
      FlowReader reader = new NfcapdReader("fuzz", new ByteArrayInputStream(data));
      for (FlowRecord flow = new FlowRecord(); reader.next(flow); ) {
        assertThat(flow.packets | flow.bytes | flow.flows).isNotNegative();
        assertThat(flow.srcPort | flow.dstPort).isBetween(0, 65_535);
      }
    } catch (BadInputException e) {
      assertThat(e).hasMessageStartingWith("fuzz");
    }
  }

  @Test
  @Needs(CORPUS)
  void itsSeedsPass() throws IOException {
    assertThat(seeds()).isNotEmpty().allSatisfy(NfcapdFuzzTest::fuzzerTestOneInput);
  }
}
