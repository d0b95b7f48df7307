package org.sepia.net.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.mpc.Cost;
import org.sepia.net.internal.message.PeerMessage;

class MessageBodiesTest {
  private static final BatchId BATCH =
      new BatchId(Instant.parse("2030-01-01T00:05:00Z"), "flows", Hashing.sha256().hashInt(1));
  private static final UUID ID = new UUID(7, -9);
  private static final PeerMessage ENDING =
      new PeerMessage.Ending(
          BATCH,
          Map.of("ports", new PeerMessage.Report(new byte[] {4, 5}, new Cost(1, 2, 3))),
          Map.of("scans", "b was missing."));

  static Stream<PeerMessage> messages() {
    return Stream.of(
        new PeerMessage.Submission(BATCH, ID, new byte[] {1, 2, 3}),
        new PeerMessage.Abstention(BATCH),
        new PeerMessage.Inquiry(BATCH),
        new PeerMessage.Receipt(BATCH, ID),
        new PeerMessage.Refusal(BATCH, true, "It is too late, Zoë."),
        new PeerMessage.NoRecord(BATCH, "It is forgotten."),
        ENDING,
        new PeerMessage.Coordination(BATCH, new byte[0]));
  }

  private static WireMessage overTheWire(WireMessage message) {
    EmbeddedChannel channel = new EmbeddedChannel(new FrameDecoder());
    channel.writeInbound(Frames.encode(ByteBufAllocator.DEFAULT, message));
    return channel.readInbound();
  }

  @ParameterizedTest
  @MethodSource("messages")
  void aMessageArrivesAsItWasSent(PeerMessage message) {
    byte[] body = MessageBodies.body(message);
    WireMessage.Envelope envelope =
        (WireMessage.Envelope) overTheWire(MessageBodies.envelope(message, body.length));
    assertThat(MessageBodies.open(envelope, body))
        .hasSameClassAs(message)
        .usingRecursiveComparison()
        .isEqualTo(message);
  }

  @ParameterizedTest
  @MethodSource("messages")
  void anEnvelopeThatAnnouncesTooMuchIsRefused(PeerMessage message) {
    WireMessage envelope = MessageBodies.envelope(message, MessageKind.of(message).maxBytes + 1);
    assertThatThrownBy(() -> overTheWire(envelope))
        .isInstanceOf(WireException.class)
        .hasMessageContaining("are allowed");
  }

  @Test
  void aBodyOfAnyOtherLengthIsRefused() {
    byte[] body = MessageBodies.body(ENDING);
    for (int length = 0; length < body.length + 3; length++) {
      byte[] other = Arrays.copyOf(body, length);
      if (length != body.length) {
        assertThatThrownBy(
                () -> MessageBodies.open(MessageBodies.envelope(ENDING, other.length), other))
            .isInstanceOf(WireException.class);
      }
    }
  }

  @Test
  void theLongestIntroductionFitsItsFrame() {
    Map<Integer, HashCode> editions = new TreeMap<>();
    IntStream.rangeClosed(1, WireMessage.Introduction.MAX_EDITIONS)
        .forEach(i -> editions.put(i, Hashing.sha256().hashInt(i)));
    WireMessage introduction =
        new WireMessage.Introduction(BATCH.start(), true, editions).reading(2);
    assertThat(overTheWire(introduction)).isEqualTo(introduction);
  }
}
