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
import java.io.InputStream;
import java.nio.file.Files;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.federation.internal.member.Member;
import org.sepia.internal.window.Outcome;
import org.sepia.mpc.Cost;
import org.sepia.net.internal.message.PeerMessage;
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
    List<WireMessage> all =
        List.of(
            new WireMessage.Heartbeat(),
            new WireMessage.Goodbye("Adiós."),
            new WireMessage.Chunk(BYTES),
            new WireMessage.Engine(-7, BYTES),
            new WireMessage.Abort(7, "Stop."),
            new WireMessage.Introduction(START, true, ImmutableSortedMap.of(1, DIGEST, 2, DIGEST)),
            new WireMessage.Terms(2, 70_000),
            new WireMessage.AboutProposals(ProposalKind.COPY, 70_000),
            new WireMessage.Envelope(MessageKind.SUBMISSION, BATCH, ID, 70_000));
    Map<String, WireMessage> kinds = byKind(WireMessage.class, all);
    Predicate<WireMessage> isLater = message -> message instanceof WireMessage.AboutProposals;
    check(
        "proposal-frames",
        Maps.filterValues(kinds, isLater::test),
        WireSampleTest::frame,
        bytes -> messages(bytes).get(0));
    Map<String, WireMessage> first = Maps.filterValues(kinds, isLater.negate()::test);
    Map<String, byte[]> written = new TreeMap<>(Maps.transformValues(first, WireSampleTest::frame));
    for (String line : Files.readAllLines(Samples.path("wire-1/frames.txt"))) {
      String kind = line.substring(0, line.indexOf(' '));
      if (RESERVED.contains(kind)) {
        byte[] stored = HexFormat.of().parseHex(line.substring(kind.length() + 1));
        assertThatExceptionOfType(WireException.class).isThrownBy(() -> messages(stored));
        written.put(kind, stored);
      }
    }
    Map<String, byte[]> stored = Samples.match("wire-" + Frames.VERSION + "/frames.txt", written);
    first.forEach(
        (kind, message) -> {
          WireMessage read = messages(stored.get(kind)).get(0);
          assertThat(read)
              .isExactlyInstanceOf(message.getClass())
              .usingRecursiveComparison()
              .isEqualTo(message);
        });
  }

  /** Each as it travels: an envelope, and a chunk if there is a body. */
  @Test
  void messages() throws IOException {
    List<PeerMessage> all =
        List.of(
            new PeerMessage.Submission(BATCH, ID, BYTES),
            new PeerMessage.Abstention(BATCH),
            new PeerMessage.Inquiry(BATCH),
            new PeerMessage.Receipt(BATCH, ID),
            new PeerMessage.Refusal(BATCH, true, "No."),
            new PeerMessage.NoRecord(BATCH, "Forgotten."),
            new PeerMessage.Ending(
                BATCH,
                Map.of("ports", new PeerMessage.Report(BYTES, COST)),
                Map.of("top", "Too few.")),
            new PeerMessage.Coordination(BATCH, BYTES));
    List<PeerMessage> ofFormat2 =
        List.of(
            new PeerMessage.Question(BATCH, BYTES),
            new PeerMessage.Call(BATCH, BYTES),
            new PeerMessage.Veto(BATCH),
            new PeerMessage.Alarm(BATCH));
    Map<String, PeerMessage> kinds =
        byKind(PeerMessage.class, Stream.concat(all.stream(), ofFormat2.stream()).toList());
    check(
        "letters",
        Maps.filterValues(kinds, all::contains),
        WireSampleTest::encode,
        WireSampleTest::open);
    check(
        "format-2-letters",
        Maps.filterValues(kinds, ofFormat2::contains),
        WireSampleTest::encode,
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
  void notices() throws IOException {
    EditionNotice notice =
        new EditionNotice(2, DIGEST, START, "a", START.minusSeconds(60), List.of("b", "q"));
    check("notices", Map.of("one", List.of(notice)), EditionNotice::encode, EditionNotice::decode);
  }

  /**
   * No two signatures are alike, so this sample is only read. A privacy peer stores the same bytes.
   */
  @Test
  void proposals() throws Exception {
    Proposal proposal = Proposal.decode(Files.readAllBytes(Samples.path("proposal-1/a.proposal")));
    Member author;
    try (InputStream in = Files.newInputStream(Samples.path("proposal-1/a.der"))) {
      author =
          new Member.InputPeer(
              "a",
              (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(in));
    }
    assertThat(proposal.isSignedBy(author)).isTrue();
    assertThat(proposal.lists(author)).isTrue();
    assertThat(
            List.<Object>of(
                proposal.federation(),
                proposal.edition(),
                proposal.proposed(),
                proposal.effective(),
                proposal.file()))
        .containsExactly("test", 2, START, Instant.parse("2030-01-01T01:00:00Z"), "# Adiós.\n");
  }

  @Test
  void terms() throws IOException {
    Map<String, String> terms = ImmutableMap.of("edition", "2", "window", "300s");
    check("terms", Map.of("two", terms), MessageBodies::encodeTerms, MessageBodies::decodeTerms);
  }

  private static <T> Map<String, T> byKind(Class<T> type, Collection<T> values) {
    assertThat(Samples.kinds(type))
        .as("the kinds that need a sample")
        .containsExactlyInAnyOrderElementsOf(
            values.stream().<Class<?>>map(Object::getClass).toList());
    // A sample's line keeps the name that its kind had when it was recorded.
    return Maps.uniqueIndex(
        values,
        value ->
            value instanceof PeerMessage.Coordination ? "Memo" : value.getClass().getSimpleName());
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

  private static byte[] frame(WireMessage message) {
    ByteBuf frame = Frames.encode(UnpooledByteBufAllocator.DEFAULT, message);
    try {
      return ByteBufUtil.getBytes(frame);
    } finally {
      frame.release();
    }
  }

  private static List<WireMessage> messages(byte[] bytes) {
    EmbeddedChannel channel = new EmbeddedChannel(new FrameDecoder());
    channel.writeInbound(Unpooled.wrappedBuffer(bytes));
    return channel.inboundMessages().stream().map(WireMessage.class::cast).toList();
  }

  private static byte[] encode(PeerMessage message) {
    byte[] body = MessageBodies.body(message);
    return Bytes.concat(
        frame(MessageBodies.envelope(message, body.length)),
        body.length == 0 ? body : frame(new WireMessage.Chunk(body)));
  }

  private static PeerMessage open(byte[] bytes) {
    List<WireMessage> messages = messages(bytes);
    return MessageBodies.open(
        (WireMessage.Envelope) messages.get(0),
        messages.size() == 1 ? new byte[0] : ((WireMessage.Chunk) messages.get(1)).bytes());
  }
}
