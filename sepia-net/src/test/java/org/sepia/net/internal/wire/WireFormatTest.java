package org.sepia.net.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.hash.HashCode;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.ImmutableLongArray;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.internal.window.Layout;
import org.sepia.internal.window.Outcome;

class WireFormatTest {
  private static final HashCode DIGEST = HashCode.fromString("ab".repeat(32));
  private static final BatchId BATCH = new BatchId(Instant.ofEpochSecond(300), "flows", DIGEST);
  private static final WireMessage GREETING =
      new WireMessage.Introduction(
          Instant.ofEpochMilli(255), false, new TreeMap<>(Map.of(2, DIGEST)));
  static final List<WireMessage> EVERY_KIND =
      List.of(
          GREETING,
          new WireMessage.Goodbye("Adiós."),
          new WireMessage.Envelope(
              MessageKind.SUBMISSION, BATCH, new UUID(1, -2), Layout.MAX_BYTES),
          new WireMessage.Chunk(new byte[] {1, 2, 3}),
          new WireMessage.Terms(2, 4),
          new WireMessage.AboutProposals(ProposalKind.OFFER, Proposal.MAX_BYTES),
          new WireMessage.Engine(-7, new byte[] {4, 5}),
          new WireMessage.Abort(7, "Stop."),
          new WireMessage.Heartbeat());

  static byte[] bytes(WireMessage message) {
    ByteBuf frame = Frames.encode(UnpooledByteBufAllocator.DEFAULT, message);
    try {
      return ByteBufUtil.getBytes(frame);
    } finally {
      frame.release();
    }
  }

  private static List<Object> decode(byte[] stream, int pieceBytes) {
    EmbeddedChannel channel = new EmbeddedChannel(new FrameDecoder());
    for (int at = 0; at < stream.length; at += pieceBytes) {
      channel.writeInbound(
          Unpooled.wrappedBuffer(stream, at, Math.min(pieceBytes, stream.length - at)));
    }
    return List.copyOf(channel.inboundMessages());
  }

  private static void assertRefused(byte[] stream, String reason) {
    assertThatExceptionOfType(WireException.class)
        .isThrownBy(() -> decode(stream, stream.length))
        .withMessageContaining(reason);
  }

  private static byte[] header(int type, int length) {
    return ByteBuffer.allocate(Frames.HEADER_BYTES).put((byte) type).putInt(length).array();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 13, 14, 100, 10_000})
  void everyMessageSurvivesHoweverTheStreamIsCut(int pieceBytes) {
    byte[] stream =
        Bytes.concat(EVERY_KIND.stream().map(WireFormatTest::bytes).toArray(byte[][]::new));
    assertThat(decode(stream, pieceBytes)).usingRecursiveComparison().isEqualTo(EVERY_KIND);
  }

  @Test
  void theGreetingHasTheDocumentedBytes() {
    assertThat(HexFormat.of().formatHex(bytes(GREETING)))
        .isEqualTo(
            "0c"
                + "00000034"
                + "00".repeat(8)
                + "53455049"
                + "0001"
                + "00000000000000ff"
                + "00"
                + "01"
                + "00000002"
                + DIGEST);
  }

  @ParameterizedTest
  @EnumSource
  void anOversizedFrameIsRefusedOnItsHeaderAlone(FrameType type) {
    assertRefused(header(type.code, type.maxBytes + 1), "are allowed");
    assertRefused(header(type.code, -1), "4294967295 bytes");
  }

  @Test
  void aFrameOfUnknownTypeIsRefused() {
    assertRefused(header(0xac, 0), "unknown type 172");
  }

  @Test
  void aFrameShorterOrLongerThanItsFieldsIsRefused() {
    assertRefused(Bytes.concat(header(FrameType.TERMS.code, 7), new byte[7]), "cut short");
    assertRefused(Bytes.concat(header(FrameType.GOODBYE.code, 3), new byte[3]), "to spare");
    assertRefused(Bytes.concat(header(FrameType.GOODBYE.code, 2), new byte[] {0, 9}), "length");
  }

  @Test
  void aBodyBeyondItsLimitIsRefusedWhenAnnounced() {
    assertRefused(
        bytes(
            new WireMessage.Envelope(
                MessageKind.SUBMISSION, BATCH, new UUID(0, 0), Layout.MAX_BYTES + 1)),
        "are allowed");
    assertRefused(bytes(new WireMessage.Terms(1, -1)), "1 to");
  }

  @Test
  void aSentenceArrivesShortAndWithoutControlCharacters() {
    var sent = new WireMessage.Goodbye("a\u001b[2J\nb" + "€".repeat(5000));
    var received = (WireMessage.Goodbye) decode(bytes(sent), 100).get(0);
    assertThat(received.sentence()).startsWith("a [2J b€").hasSize(1000);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 255, 256, 1L << 32, Long.MAX_VALUE, -1})
  void anOutcomeSurvivesWhateverTheWidthOfItsNumbers(long largest) {
    Outcome outcome =
        new Outcome(
            List.of("b", "a"), Map.of("c", "Why."), true, ImmutableLongArray.of(largest, 0, 1));
    assertThat(Outcomes.decode(Outcomes.encode(outcome))).isEqualTo(outcome);
  }

  @Test
  void damagedBytesRaiseNothingButAWireException() {
    SplittableRandom random = new SplittableRandom(1);
    byte[] outcome =
        Outcomes.encode(
            new Outcome(List.of("a"), Map.of("b", "c"), false, ImmutableLongArray.of(1, 999)));
    for (int trial = 0; trial < 2000; trial++) {
      byte[] frame = bytes(EVERY_KIND.get(random.nextInt(EVERY_KIND.size())));
      frame[random.nextInt(frame.length)] = (byte) random.nextInt();
      byte[] body = Arrays.copyOf(outcome, outcome.length - random.nextInt(2) * (trial % 25));
      body[random.nextInt(body.length)] = (byte) random.nextInt();
      assertThat(
              new Throwable[] {
                catchThrowable(() -> decode(frame, 7)), catchThrowable(() -> Outcomes.decode(body))
              })
          .allMatch(thrown -> thrown == null || thrown instanceof WireException);
    }
  }
}
