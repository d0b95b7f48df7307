package org.sepia.capture.internal.packet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.testsupport.Need.CORPUS;

import java.io.InputStream;
import java.nio.file.Files;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.testsupport.Corpus;
import org.sepia.testsupport.Needs;

@Needs(CORPUS)
class CaptureCorpusTest {
  @ParameterizedTest
  @ValueSource(strings = {"pcap/", "pcapng/", "apps/"})
  void everyCaptureGivesTheTotalsOfTshark(String folder) throws Exception {
    List<String> rows =
        Files.readAllLines(Corpus.file("expected.tsv")).stream()
            .filter(row -> row.startsWith(folder))
            .toList();
    assertThat(rows).isNotEmpty();
    for (String row : rows) {
      String name = row.substring(0, row.indexOf('\t'));
      long packets = 0;
      long bytes = 0;
      long[] protocols = new long[256];
      BitSet ports = new BitSet();
      try (InputStream in = Files.newInputStream(Corpus.file(name))) {
        CaptureReader reader = new CaptureReader(name, in);
        for (Packet packet = new Packet(); reader.next(packet); ) {
          if (packet.ipVersion != 0) {
            packets++;
            bytes += packet.ipLength;
            protocols[packet.protocol]++;
            if (packet.hasPorts) {
              ports.set(packet.dstPort);
            }
          }
        }
        assertThat(reader.warnings()).isEmpty();
      }
      assertThat(row)
          .startsWith(
              "%s\t%d\t%d\t%d\t%d\t%d\t%d\t"
                  .formatted(
                      name,
                      packets,
                      packets,
                      bytes,
                      protocols[6],
                      protocols[17],
                      ports.cardinality()));
    }
  }
}
