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
import org.sepia.net.internal.letter.Letter;

class LettersTest {
  private static final BatchId BATCH =
      new BatchId(Instant.parse("2030-01-01T00:05:00Z"), "flows", Hashing.sha256().hashInt(1));
  private static final UUID ID = new UUID(7, -9);
  private static final Letter ENDING =
      new Letter.Ending(
          BATCH,
          Map.of("ports", new Letter.Report(new byte[] {4, 5}, new Cost(1, 2, 3))),
          Map.of("scans", "b was missing."));

  static Stream<Letter> letters() {
    return Stream.of(
        new Letter.Submission(BATCH, ID, new byte[] {1, 2, 3}),
        new Letter.Abstention(BATCH),
        new Letter.Inquiry(BATCH),
        new Letter.Receipt(BATCH, ID),
        new Letter.Refusal(BATCH, true, "It is too late, Zoë."),
        new Letter.NoRecord(BATCH, "It is forgotten."),
        ENDING,
        new Letter.Memo(BATCH, new byte[0]));
  }

  private static Message overTheWire(Message message) {
    EmbeddedChannel channel = new EmbeddedChannel(new FrameDecoder());
    channel.writeInbound(Frames.encode(ByteBufAllocator.DEFAULT, message));
    return channel.readInbound();
  }

  @ParameterizedTest
  @MethodSource("letters")
  void aLetterArrivesAsItWasSent(Letter letter) {
    byte[] body = Letters.body(letter);
    Message.Envelope envelope =
        (Message.Envelope) overTheWire(Letters.envelope(letter, body.length));
    assertThat(Letters.open(envelope, body))
        .hasSameClassAs(letter)
        .usingRecursiveComparison()
        .isEqualTo(letter);
  }

  @ParameterizedTest
  @MethodSource("letters")
  void anEnvelopeThatAnnouncesTooMuchIsRefused(Letter letter) {
    Message envelope = Letters.envelope(letter, LetterKind.of(letter).maxBytes + 1);
    assertThatThrownBy(() -> overTheWire(envelope))
        .isInstanceOf(WireException.class)
        .hasMessageContaining("are allowed");
  }

  @Test
  void aBodyOfAnyOtherLengthIsRefused() {
    byte[] body = Letters.body(ENDING);
    for (int length = 0; length < body.length + 3; length++) {
      byte[] other = Arrays.copyOf(body, length);
      if (length != body.length) {
        assertThatThrownBy(() -> Letters.open(Letters.envelope(ENDING, other.length), other))
            .isInstanceOf(WireException.class);
      }
    }
  }

  @Test
  void theLongestIntroductionFitsItsFrame() {
    Map<Integer, HashCode> editions = new TreeMap<>();
    IntStream.rangeClosed(1, Message.Introduction.MAX_EDITIONS)
        .forEach(i -> editions.put(i, Hashing.sha256().hashInt(i)));
    Message introduction = new Message.Introduction(BATCH.start(), true, editions).reading(2);
    assertThat(overTheWire(introduction)).isEqualTo(introduction);
  }
}
