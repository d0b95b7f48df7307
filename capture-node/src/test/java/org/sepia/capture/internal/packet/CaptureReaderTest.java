package org.sepia.capture.internal.packet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.capture.internal.packet.Bytes.hex;
import static org.sepia.testsupport.Need.CORPUS;

import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.BadInputException;
import org.sepia.testsupport.Corpus;
import org.sepia.testsupport.Needs;

class CaptureReaderTest {
  private static final String MACS = "020000000001 020000000002 ";
  private static final Bytes SEGMENT =
      Bytes.ipv4(6, 0, hex("c350 01bb fffffffe 00000000 6012 0000 0000 0000 01010101 cafe"));

  private static List<Packet> read(Bytes file) throws BadInputException {
    CaptureReader reader = new CaptureReader("a.pcap", file.stream());
    List<Packet> packets = new ArrayList<>();
    for (Packet packet = new Packet(); reader.next(packet); packet = new Packet()) {
      packets.add(packet);
    }
    return packets;
  }

  private static Bytes block(int type, Bytes body) {
    int padding = -body.size() & 3;
    int size = 12 + body.size() + padding;
    return new Bytes().put(4, type, size).add(body).put(padding, 0).put(4, size);
  }

  private static Bytes section() {
    return block(0x0a0d0d0a, hex("1a2b3c4d 0001 0000").put(8, -1));
  }

  private static Bytes link(int type, String options) {
    return block(1, new Bytes().put(2, type, 0).put(4, 0).add(hex(options)));
  }

  private static Bytes frame(int source, long ticks, Bytes frame) {
    return block(
        6, new Bytes().put(4, source).put(8, ticks).put(4, frame.size(), frame.size()).add(frame));
  }

  @ParameterizedTest
  @CsvSource({
    "1," + MACS + "0800",
    "1," + MACS + "88a8 0001 8100 0002 0800",
    "1," + MACS + "8847 000010ff 000021ff",
    "1," + MACS + "8847 000021ff 00000000" + MACS + "0800",
    "1," + MACS + "8864 1100 0001 0030 0021",
    "1," + MACS + "88e7 00000001" + MACS + "0800",
    "1," + MACS + "8926 00000000 0800",
    "1," + MACS + "0036 aaaa03 000000 0800",
    "0,02000000",
    "108,00000002",
    "228,''",
    "9,ff03 0021",
    "9,21",
    "51,1100 0001 0030 0021",
    "104,0f00 0800",
    "113,0000 0001 0006 0200000000010000 0800",
    "276,0800 0000 00000001 0001 00 06 0200000000010000",
    "105,0801 0000" + MACS + "020000000003 0000 aaaa03 000000 0800",
    "127,0000 0800 00000000 8801 0000" + MACS + "020000000003 0000 0000 aaaa03 000000 0800",
    "117,07020000 00000000",
    "239,02000000 0500 0a00 00000000 3200 0900"
  })
  void findsTheSegmentBehindALinkHeaderAndSurvivesEveryCut(int link, String header)
      throws Exception {
    Bytes frame = hex(header).add(SEGMENT).put(4, 0);
    Packet packet = read(Bytes.pcap(link, frame)).get(0);

    assertThat(packet.ipLength).isEqualTo(46);
    assertThat(packet.dstPort).isEqualTo(443);
    assertThat(packet.tcpFlags).isEqualTo(Packet.SYN | Packet.ACK);
    assertThat(packet.tcpSequence).isEqualTo(-2);
    assertThat(packet.payloadCaptured).isEqualTo(packet.payloadLength).isEqualTo(2);
    assertThat(BigEndian.u16(packet.data, packet.payloadOffset)).isEqualTo(0xcafe);
    for (int length = 0; length < frame.size(); length++) {
      packet.wrap(packet.link, frame.part(0, length).array(), 0, length, frame.size());
      assertThat(LinkFrames.decode(packet)).isEqualTo(length >= hex(header).size() + 20);
    }
  }

  @Test
  void pitfall19AnIpLengthOfZeroIsTakenFromTheFrameAsSent() {
    for (Bytes ip :
        List.of(
            hex("4500 0000").add(SEGMENT.part(4, 46)),
            hex("60000000 0000 0640").put(16, 1, 2).add(SEGMENT.part(20, 46)))) {
      Packet packet = new Packet();
      packet.wrap(
          LinkType.ETHERNET, hex(MACS + "0800").add(ip).array(), 0, 14 + ip.size(), 100_014);
      assertThat(LinkFrames.decode(packet)).isTrue();
      assertThat(packet.ipLength).isEqualTo(100_000);
      assertThat(packet.payloadCaptured).isEqualTo(2);
    }
  }

  @Test
  void pitfall20LinkTypesAndClocksBelongToAnInterfaceOfASection() throws Exception {
    Bytes file =
        section()
            .add(link(1, ""), link(101, "0009 0001 09000000"), link(189, ""))
            .add(frame(1, 5, SEGMENT), frame(0, 5, hex(MACS + "0800").add(SEGMENT)))
            .add(section(), link(101, "0009 0001 82000000 000e 0008 0000000000000001"))
            .add(frame(0, 5, SEGMENT));

    assertThat(read(file))
        .allMatch(packet -> packet.dstPort == 443)
        .map(packet -> packet.nanos)
        .containsExactly(5L, 5000L, 2_250_000_000L);
  }

  @Test
  void pitfall20AnUnknownLinkTypeIsNamed() {
    for (Bytes file :
        List.of(Bytes.pcap(189), section().add(link(189, ""), frame(0, 0, SEGMENT)))) {
      assertThatThrownBy(() -> read(file))
          .hasMessageStartingWith("a.pcap, byte")
          .hasMessageContaining("link type 189");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"pcap/web-browsing.pcap", "pcapng/mixed-link-types.pcapng"})
  @Needs(CORPUS)
  void aCaptureCutShortYieldsItsWholeFramesWithAWarningHoweverItTricklesIn(String name)
      throws Exception {
    byte[] whole = Files.readAllBytes(Corpus.file(name));
    List<Packet> all = read(new Bytes().add(whole));
    CaptureReader reader =
        new CaptureReader(
            name,
            new ByteArrayInputStream(whole, 0, all.get(50).frameEnd - 1) {
              @Override
              public synchronized int read(byte[] into, int at, int length) {
                return super.read(into, at, Math.min(length, 7));
              }
            });
    int count = 0;
    for (Packet packet = new Packet(); reader.next(packet); count++) {
      assertThat(packet.nanos).isEqualTo(all.get(count).nanos);
    }
    assertThat(count).isEqualTo(50);
    assertThat(reader.warnings()).singleElement().asString().contains(name, "cut short", "50");
  }

  @Test
  void impossibleLengthsAreRefusedWithTheirPlace() {
    assertThatThrownBy(() -> read(Bytes.pcap(1).put(4, 0, 0, -1, -1)))
        .hasMessageContaining("byte 24: a frame claims");
    assertThatThrownBy(() -> read(section().put(4, 6, 0, 0)))
        .hasMessageContaining("byte 28: a block cannot be 0");
    assertThatThrownBy(() -> read(section().add(frame(0, 0, SEGMENT))))
        .hasMessageContaining("not declared");
  }
}
