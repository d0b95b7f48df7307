package org.sepia.capture.internal.survey;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.capture.internal.survey.TlsMessages.clientHello;
import static org.sepia.capture.internal.survey.TlsMessages.records;
import static org.sepia.capture.internal.survey.TlsMessages.serverFlight;
import static org.sepia.capture.internal.survey.TlsMessages.vector;
import static org.sepia.testsupport.Need.CORPUS;

import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.Bytes;
import org.sepia.capture.internal.packet.CaptureReader;
import org.sepia.capture.internal.packet.Packet;
import org.sepia.capture.internal.tls.Flight;
import org.sepia.capture.internal.tls.Handshake;
import org.sepia.capture.internal.tls.TlsFeature;
import org.sepia.capture.internal.tls.TrustStore;
import org.sepia.capture.internal.tls.Visibility;
import org.sepia.testsupport.Corpus;
import org.sepia.testsupport.Needs;

/**
 * Any segments in any order give handshakes that fall into a bin of every feature, and leave no
 * memory held. A segment is a byte of flags, two of sequence number, two of length, and its data.
 */
public class SurveyFuzzTest {
  private static final int SERVER = 1;
  private static final int SYN = 2;
  private static final int LATER = 4;

  /** The next after the last from its side, so that a mutation need not mend the numbers. */
  private static final int IN_ORDER = 8;

  public static List<byte[]> seeds() throws Exception {
    List<byte[]> seeds = new ArrayList<>();
    for (String name :
        List.of(
            "tls-ecdsa-certificate", "tls-expired-certificate", "tls13-no-visible-certificate")) {
      try (InputStream in = Files.newInputStream(Corpus.file("pcap/" + name + ".pcap"))) {
        CaptureReader capture = new CaptureReader(name, in);
        Bytes seed = new Bytes();
        for (Packet packet = new Packet(); capture.next(packet) && seed.size() < 6000; ) {
          int from = packet.payloadOffset;
          seed.put(1, IN_ORDER | (packet.srcPort == 443 ? SERVER : 0))
              .put(2, 0, packet.payloadCaptured)
              .add(Arrays.copyOfRange(packet.data, from, from + packet.payloadCaptured));
        }
        seeds.add(seed.array());
      }
    }
    Bytes answer =
        records(100, serverFlight(1, Issued.issue(Issued.ROOT, order -> {}), Issued.ROOT));
    seeds.add(
        new Bytes()
            .add(Bytes.hex("03 0000 0000 08 0000"), vector(2, records(clientHello(Issued.HOST))))
            .add(Bytes.hex("01 0065"), vector(2, answer.part(100, answer.size())))
            .add(Bytes.hex("01 0001"), vector(2, answer.part(0, 120)))
            .array());
    return seeds;
  }

  public static void fuzzerTestOneInput(byte[] data) {
    for (Handshake handshake : survey(data)) {
      assertThat(handshake.chain() != null).isEqualTo(handshake.visibility() == Visibility.VISIBLE);
      assertThat(handshake.groupName()).isNotEmpty();
      for (TlsFeature feature : TlsFeature.values()) {
        String value = feature.of(handshake);
        if (feature == TlsFeature.FINGERPRINT || feature == TlsFeature.PUBLIC_KEY) {
          assertThat(value).matches(handshake.chain() == null ? "" : "sha256:[0-9a-f]{64}");
        } else {
          assertThat(value).isNotEmpty();
        }
      }
    }
  }

  private static List<Handshake> survey(byte[] data) {
    Survey survey = new Survey(TrustStore.JDK);
    Packet packet = new Packet();
    packet.ipVersion = 4;
    packet.protocol = FlowRecord.TCP;
    packet.hasPorts = true;
    int[] next = new int[2];
    for (ByteBuffer in = ByteBuffer.wrap(data); in.remaining() >= 5; ) {
      int flags = in.get();
      int side = flags & SERVER;
      int sequence = in.getShort() * ((flags & 16) == 0 ? 1 : 65_537);
      packet.tcpSequence = (flags & IN_ORDER) == 0 ? sequence : next[side];
      packet.tcpFlags = (flags & SYN) == 0 ? Packet.ACK : Packet.SYN;
      packet.nanos += (flags & LATER) == 0 ? 0 : Survey.PATIENCE_NANOS / 2;
      packet.srcPort = side;
      packet.dstPort = 1 - side;
      packet.data = new byte[Math.min(in.getChar(), in.remaining())];
      in.get(packet.data);
      packet.payloadLength = packet.payloadCaptured = packet.data.length;
      next[side] = packet.tcpSequence + packet.data.length;
      survey.add(packet);
      assertThat(survey.held()).isBetween(0L, 8L * Flight.LONGEST);
    }
    survey.finish();
    assertThat(survey.held()).isZero();
    List<Handshake> found = new ArrayList<>();
    for (FlowRecord flow = new FlowRecord(); survey.poll(flow); ) {
      found.add(Objects.requireNonNull(flow.handshake));
    }
    return found;
  }

  @Test
  @Needs(CORPUS)
  void itsSeedsHoldHandshakesAndPass() throws Exception {
    assertThat(seeds())
        .allSatisfy(seed -> assertThat(survey(seed)).isNotEmpty())
        .allSatisfy(SurveyFuzzTest::fuzzerTestOneInput);
  }
}
