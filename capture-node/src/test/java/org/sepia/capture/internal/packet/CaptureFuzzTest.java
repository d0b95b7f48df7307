package org.sepia.capture.internal.packet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.testsupport.Need.CORPUS;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;
import org.sepia.testsupport.Corpus;
import org.sepia.testsupport.Needs;

/** Any bytes are read as frames whose payload lies within them, or refused as bad input. */
public class CaptureFuzzTest {
  public static List<byte[]> seeds() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (String name :
        List.of(
            "pcap/ipv6-extension-headers.pcap",
            "pcap/ipv6-fragments.pcap",
            "pcap/qinq-pppoe.pcap",
            "pcap/vlan-mpls.pcap",
            "pcap/linux-sll2.pcap",
            "pcapng/sections-mixed-endian.pcapng")) {
      byte[] file = Files.readAllBytes(Corpus.file(name));
      seeds.add(Arrays.copyOf(file, Math.min(file.length, 2000)));
    }
    return seeds;
  }

  public static void fuzzerTestOneInput(byte[] data) {
    try {
      CaptureReader reader = new CaptureReader("fuzz", new ByteArrayInputStream(data));
      for (Packet packet = new Packet(); reader.next(packet); ) {
        // In an array of its own, a frame cannot be overrun unnoticed.
        byte[] frame = Arrays.copyOfRange(packet.data, packet.frameOffset, packet.frameEnd);
        for (LinkType link : LinkType.values()) {
          packet.wrap(link, frame, 0, frame.length, packet.wireLength);
          if (LinkFrames.decode(packet)) {
            assertThat(packet.payloadCaptured).isBetween(0, packet.payloadLength);
            assertThat(packet.payloadOffset + packet.payloadCaptured).isBetween(20, frame.length);
          }
        }
      }
    } catch (BadInputException e) {
      assertThat(e).hasMessageStartingWith("fuzz");
    }
  }

  @Test
  @Needs(CORPUS)
  void itsSeedsPass() throws IOException {
    assertThat(seeds()).isNotEmpty().allSatisfy(CaptureFuzzTest::fuzzerTestOneInput);
  }
}
