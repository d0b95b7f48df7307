package org.sepia.capture.internal.survey;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.capture.internal.survey.TlsMessages.clientHello;
import static org.sepia.capture.internal.survey.TlsMessages.message;
import static org.sepia.capture.internal.survey.TlsMessages.records;
import static org.sepia.capture.internal.survey.TlsMessages.serverFlight;
import static org.sepia.testsupport.Need.CORPUS;

import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.packet.Bytes;
import org.sepia.capture.internal.packet.LinkFrames;
import org.sepia.capture.internal.packet.LinkType;
import org.sepia.capture.internal.packet.Packet;
import org.sepia.capture.internal.tls.Handshake;
import org.sepia.capture.internal.tls.TlsFeature;
import org.sepia.capture.internal.tls.TrustStore;
import org.sepia.capture.internal.tls.Visibility;
import org.sepia.testsupport.Corpus;
import org.sepia.testsupport.Needs;

class ReassemblyTest {
  private static final Issued LEAF = Issued.issue(Issued.ROOT, order -> {});
  private static final Bytes HELLO = clientHello(Issued.HOST);
  private static final Bytes ANSWER = serverFlight(1, LEAF, Issued.ROOT);

  private static Handshake whole() throws BadInputException {
    Handshake whole = Tap.of(records(HELLO), records(ANSWER)).only();
    assertThat(whole.visibility()).isEqualTo(Visibility.VISIBLE);
    assertThat(whole.serverName()).isEqualTo(Issued.HOST);
    assertThat(whole.groupName()).isEqualTo("x25519");
    return whole;
  }

  @Test
  void noCuttingOrderOrRepetitionOfSegmentsChangesAHandshake() throws BadInputException {
    Handshake whole = whole();
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      Bytes hello = records(8 + random.nextInt(90), HELLO);
      Bytes answer = records(8 + random.nextInt(900), ANSWER);
      List<Bytes> frames =
          new Tap(50_000, 20 + random.nextInt(300)).fromClient(hello).fromServer(answer).frames;
      // Retransmissions that are cut differently overlap the originals.
      List<Bytes> again =
          new Tap(50_000, 20 + random.nextInt(300)).fromClient(hello).fromServer(answer).frames;
      again.stream().filter(frame -> random.nextBoolean()).forEach(frames::add);
      Collections.shuffle(frames.subList(2, frames.size()), random);
      assertThat(Tap.survey(frames, TrustStore.JDK)).as("round %s", round).containsExactly(whole);
    }
  }

  @Test
  void aByteARecordAndAByteASegmentAreRead() throws BadInputException {
    assertThat(
            new Tap(50_000, 1).fromClient(records(1, HELLO)).fromServer(records(1, ANSWER)).only())
        .isEqualTo(whole());
  }

  @Test
  void aHandshakeIsFoundWithoutItsSynAndAfterStartTls() throws BadInputException {
    Tap late = Tap.of(records(HELLO), records(ANSWER));
    late.frames.subList(0, 2).clear();
    assertThat(late.only()).isEqualTo(whole());
    Tap mail =
        Tap.of(
            new Bytes().add("STARTTLS\r\n".getBytes(UTF_8)),
            new Bytes().add("220 Go\r\n".getBytes(UTF_8)));
    assertThat(mail.fromClient(records(HELLO)).fromServer(records(ANSWER)).only())
        .isEqualTo(whole());
  }

  @Test
  void aCopyCountsOnceAndANewHandshakeOnTheSamePortsCountsAgain() throws BadInputException {
    List<Bytes> frames = new ArrayList<>();
    for (long nonce : new long[] {1, 1, 2}) {
      frames.addAll(Tap.of(records(HELLO), records(serverFlight(nonce, LEAF))).frames);
    }
    assertThat(Tap.survey(frames, TrustStore.JDK)).hasSize(2);
  }

  @Test
  void aLostSegmentLeavesTheVersionAndSaysThatTheRestIsIncomplete() throws BadInputException {
    Tap tap = new Tap(50_000, 200).fromClient(records(HELLO)).fromServer(records(ANSWER));
    tap.frames.remove(4);
    Handshake rest = tap.only();
    assertThat(
            Stream.of(TlsFeature.VERSION, TlsFeature.GROUP, TlsFeature.GRADE)
                .map(feature -> feature.of(rest)))
        .containsExactly("tls1.2", "incomplete", "incomplete");
  }

  @Test
  void aHandshakeWithoutItsClientIsGivenUpAfterFifteenSeconds() {
    Survey survey = new Survey(TrustStore.JDK);
    Tap.of(new Bytes(), records(ANSWER)).frames.forEach(frame -> survey.add(decoded(frame)));
    FlowRecord flow = new FlowRecord();
    survey.advance(Survey.PATIENCE_NANOS);
    assertThat(survey.poll(flow)).isFalse();
    survey.advance(Survey.PATIENCE_NANOS + 1);
    assertThat(survey.poll(flow)).isTrue();
    assertThat(TlsFeature.HOST.of(Objects.requireNonNull(flow.handshake))).isEqualTo("no-name");
    assertThat(survey.held()).isZero();
  }

  @Test
  void unfinishedHandshakesAreEvictedAtTheMemoryLimit() {
    Survey survey = new Survey(TrustStore.JDK);
    Bytes unfinished = records(message(2, new Bytes().put(70_000, 0))).part(0, 60_000);
    for (int port = 10_000; port < 11_000; port++) {
      new Tap(port, 60_000)
          .fromServer(unfinished)
          .frames
          .forEach(frame -> survey.add(decoded(frame)));
      assertThat(survey.held()).isLessThanOrEqualTo(Survey.MOST_BYTES);
    }
    assertThat(survey.evicted()).isBetween(400L, 600L);
  }

  @Test
  void aSynFloodEvictsNoHandshake() {
    Survey survey = new Survey(TrustStore.JDK);
    List<Bytes> frames = Tap.of(records(HELLO), records(ANSWER)).frames;
    frames.subList(0, 3).forEach(frame -> survey.add(decoded(frame)));
    Packet syn = decoded(frames.get(0));
    for (syn.srcLow = 0; syn.srcLow < 2 * Survey.MOST_REMEMBERED; syn.srcLow++) {
      survey.add(syn);
    }
    frames.subList(3, frames.size()).forEach(frame -> survey.add(decoded(frame)));
    assertThat(survey.poll(new FlowRecord())).isTrue();
    assertThat(survey.held()).isZero();
  }

  @Test
  @Needs(CORPUS)
  void aShortSnapLengthIsReported() throws Exception {
    try (InputStream in = Files.newInputStream(Corpus.file("apps/webex.pcap"))) {
      FlowReader reader = new CapturedHandshakes("webex", in, TrustStore.JDK);
      assertThat(reader.next(new FlowRecord())).isFalse();
      assertThat(reader.warnings()).singleElement().asString().contains("capture whole packets");
    }
  }

  static Packet decoded(Bytes frame) {
    Packet packet = new Packet();
    packet.wrap(LinkType.RAW, frame.array(), 0, frame.size(), frame.size());
    LinkFrames.decode(packet);
    return packet;
  }
}
