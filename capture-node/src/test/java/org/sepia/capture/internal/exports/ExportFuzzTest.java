package org.sepia.capture.internal.exports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.testsupport.Need.CORPUS;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.packet.Bytes;
import org.sepia.capture.internal.packet.CaptureReader;
import org.sepia.capture.internal.packet.Packet;
import org.sepia.testsupport.Corpus;
import org.sepia.testsupport.Needs;

/** Any capture of exports gives flows within their ranges, and no datagram is read past its end. */
public class ExportFuzzTest {
  public static List<byte[]> seeds() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (String folder : List.of("netflow5", "netflow9", "ipfix", "sflow")) {
      try (Stream<Path> files = Files.list(Corpus.file(folder))) {
        for (Path file : files.sorted().toList()) {
          byte[] bytes = Files.readAllBytes(file);
          seeds.add(Arrays.copyOf(bytes, Math.min(bytes.length, 4000)));
        }
      }
    }
    Bytes totals =
        ExportMessages.ipfix(
            0,
            ExportMessages.record(true, 14, 2, 61, 1, 145, 300, 305, 9),
            ExportMessages.record(false, 85, 900, 86, 9, 136, 2, 58, 7, 14, 2, 61, 1),
            ExportMessages.record(false, 85, 100, 86, 10, 136, 1, 58, 7, 14, 2, 61, 1),
            ExportMessages.record(false, 23, 100, 430, 1));
    seeds.add(Bytes.pcap(101, Bytes.ipv4(17, 0, Bytes.udp(2055, totals))).array());
    return seeds;
  }

  public static void fuzzerTestOneInput(byte[] data) {
    try {
      decodeEachPayloadInAnArrayOfItsOwn(data);
      CapturedExports reader =
          new CapturedExports(
              "fuzz", new ByteArrayInputStream(data), ExportOptions.DEFAULT, new RunningTotals());
      for (FlowRecord flow = new FlowRecord(); reader.next(flow); ) {
        long counters =
            flow.packets | flow.bytes | flow.flows | flow.scaledPackets() | flow.scaledBytes();
        boolean valid =
            counters >= 0 && (flow.srcPort | flow.dstPort) >>> 16 == 0 && flow.protocol >>> 8 == 0;
        assertThat(valid && flow.samplingRate >= 1).isTrue();
      }
    } catch (BadInputException e) {
      assertThat(e).hasMessageStartingWith("fuzz");
    }
  }

  private static void decodeEachPayloadInAnArrayOfItsOwn(byte[] data) throws BadInputException {
    ExportDecoder decoder = new ExportDecoder(ExportOptions.DEFAULT, new ExportProblemCounts());
    CaptureReader capture = new CaptureReader("fuzz", new ByteArrayInputStream(data));
    for (Packet packet = new Packet(); capture.next(packet); packet = new Packet()) {
      int length = packet.payloadCaptured;
      byte[] payload =
          Arrays.copyOfRange(packet.data, packet.payloadOffset, packet.payloadOffset + length);
      ExportFormat format = ExportFormat.of(payload, 0, length, packet.payloadLength);
      if (format != null) {
        decoder.decode(format, new Datagram(new Prefix(4, 0, 1, 32), 1, 0, payload, 0, length));
      }
    }
  }

  @Test
  @Needs(CORPUS)
  void itsSeedsPass() throws IOException {
    assertThat(seeds()).isNotEmpty().allSatisfy(ExportFuzzTest::fuzzerTestOneInput);
  }
}
