package org.sepia.net.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.ImmutableLongArray;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.internal.window.Outcome;
import org.sepia.mpc.Cost;
import org.sepia.net.internal.letter.Letter;
import org.sepia.testsupport.Samples;

/** Whatever peers send is written and read as in the samples of the wire format's version. */
class WireSampleTest {
  private static final HashCode DIGEST = HashCode.fromString("0123456789abcdef".repeat(4));
  private static final Instant START = Instant.parse("2020-01-31T12:05:00Z");

  private static final BatchId BATCH = new BatchId(START, "flows", DIGEST);
  private static final UUID ID = new UUID(0x1112131415161718L, 0xf1f2f3f4f5f6f7f8L);
  private static final Cost COST = new Cost(1000, 20, 300_000);
  private static final byte[] BYTES = {1, 2, -3};

  /** These went only between the peers of one process of 1.0.0, and no daemon ever took them. */
  private static final Set<String> RESERVED =
      Set.of("Hello", "Submit", "Accepted", "Refused", "Report", "Failed");

  @Test
  void frames() throws IOException {
    List<Message> all =
        List.of(
            new Message.Heartbeat(),
            new Message.Goodbye("Adiós."),
            new Message.Chunk(BYTES),
            new Message.Engine(-7, BYTES),
            new Message.Abort(7, "Stop."),
            new Message.Introduction(START, true, ImmutableSortedMap.of(1, DIGEST, 2, DIGEST)),
            new Message.Terms(2, 70_000),
            new Message.Envelope(LetterKind.SUBMISSION, BATCH, ID, 70_000));
    Map<String, byte[]> written =
        new TreeMap<>(Maps.transformValues(byKind(Message.class, all), WireSampleTest::frame));
    for (String line : Files.readAllLines(Samples.path("wire-1/frames.txt"))) {
      String kind = line.substring(0, line.indexOf(' '));
      if (RESERVED.contains(kind)) {
        byte[] stored = HexFormat.of().parseHex(line.substring(kind.length() + 1));
        assertThatExceptionOfType(WireException.class).isThrownBy(() -> messages(stored));
        written.put(kind, stored);
      }
    }
    Map<String, byte[]> stored = Samples.match("wire-" + Frames.VERSION + "/frames.txt", written);
    byKind(Message.class, all)
        .forEach(
            (kind, message) -> {
              Message read = messages(stored.get(kind)).get(0);
              assertThat(read)
                  .isExactlyInstanceOf(message.getClass())
                  .usingRecursiveComparison()
                  .isEqualTo(message);
            });
  }

  /** Each as it travels: an envelope, and a chunk if there is a body. */
  @Test
  void letters() throws IOException {
    List<Letter> all =
        List.of(
            new Letter.Submission(BATCH, ID, BYTES),
            new Letter.Abstention(BATCH),
            new Letter.Inquiry(BATCH),
            new Letter.Receipt(BATCH, ID),
            new Letter.Refusal(BATCH, true, "No."),
            new Letter.NoRecord(BATCH, "Forgotten."),
            new Letter.Ending(
                BATCH, Map.of("ports", new Letter.Report(BYTES, COST)), Map.of("top", "Too few.")),
            new Letter.Memo(BATCH, BYTES));
    List<Letter> ofFormat2 =
        List.of(
            new Letter.Question(BATCH, BYTES),
            new Letter.Call(BATCH, BYTES),
            new Letter.Veto(BATCH),
            new Letter.Alarm(BATCH));
    Map<String, Letter> kinds =
        byKind(Letter.class, Stream.concat(all.stream(), ofFormat2.stream()).toList());
    check(
        "letters",
        Maps.filterValues(kinds, all::contains),
        WireSampleTest::post,
        WireSampleTest::open);
    check(
        "format-2-letters",
        Maps.filterValues(kinds, ofFormat2::contains),
        WireSampleTest::post,
        WireSampleTest::open);
  }

  @Test
  void outcomes() throws IOException {
    Map<String, Outcome> all =
        Map.of(
            "narrow",
            new Outcome(List.of("a", "b"), Map.of(), false, ImmutableLongArray.of(1, 0, 300)),
            "wide",
            new Outcome(List.of("b"), Map.of("c", "Why."), true, ImmutableLongArray.of(-2, 1)));
    check("outcomes", all, Outcomes::encode, Outcomes::decode);
  }

  @Test
  void terms() throws IOException {
    Map<String, String> terms = ImmutableMap.of("edition", "2", "window", "300s");
    check("terms", Map.of("two", terms), Letters::encodeTerms, Letters::decodeTerms);
  }

  private static <T> Map<String, T> byKind(Class<T> type, Collection<T> values) {
    assertThat(Samples.kinds(type))
        .as("the kinds that need a sample")
        .containsExactlyInAnyOrderElementsOf(
            values.stream().<Class<?>>map(Object::getClass).toList());
    return Maps.uniqueIndex(values, value -> value.getClass().getSimpleName());
  }

  private static <T> void check(
      String name, Map<String, T> values, Function<T, byte[]> write, Function<byte[], T> read)
      throws IOException {
    Samples.match(
            "wire-" + Frames.VERSION + "/" + name + ".txt",
            Maps.transformValues(values, write::apply))
        .forEach(
            (kind, bytes) -> {
              T value = read.apply(bytes);
              assertThat(value).usingRecursiveComparison().isEqualTo(values.get(kind));
              assertThat(write.apply(value)).as(kind).isEqualTo(bytes); // so it is of that kind
            });
  }

  private static byte[] frame(Message message) {
    ByteBuf frame = Frames.encode(UnpooledByteBufAllocator.DEFAULT, message);
    try {
      return ByteBufUtil.getBytes(frame);
    } finally {
      frame.release();
    }
  }

  private static List<Message> messages(byte[] bytes) {
    EmbeddedChannel channel = new EmbeddedChannel(new FrameDecoder());
    channel.writeInbound(Unpooled.wrappedBuffer(bytes));
    return channel.inboundMessages().stream().map(Message.class::cast).toList();
  }

  private static byte[] post(Letter letter) {
    byte[] body = Letters.body(letter);
    return Bytes.concat(
        frame(Letters.envelope(letter, body.length)),
        body.length == 0 ? body : frame(new Message.Chunk(body)));
  }

  private static Letter open(byte[] bytes) {
    List<Message> messages = messages(bytes);
    return Letters.open(
        (Message.Envelope) messages.get(0),
        messages.size() == 1 ? new byte[0] : ((Message.Chunk) messages.get(1)).bytes());
  }
}
