package org.sepia.net.internal.wire;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.HashCode;
import com.google.common.primitives.ImmutableLongArray;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.internal.window.Outcome;
import org.sepia.mpc.Cost;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.net.internal.peers.TestMembers;

/** Any bytes, as frames or as any kind of body, are decoded or raise a {@link WireException}. */
public class WireFuzzTest {
  private static final BatchId BATCH =
      new BatchId(Instant.EPOCH, "flows", HashCode.fromString("ab".repeat(32)));

  private static final Identity KEY = Identity.generate("a");
  private static final Member.InputPeer AUTHOR = new Member.InputPeer("a", KEY.certificate());
  private static final byte[] PROPOSAL =
      Proposal.sign(
              TestMembers.edition(2, 1, 3, Map.of(), "p", "q", "r", "a"),
              "format = 2",
              "a",
              KEY,
              Instant.EPOCH)
          .bytes();

  public static List<byte[]> seeds() {
    byte[] outcome =
        Outcomes.encode(
            new Outcome(List.of("a"), Map.of("b", "Why."), true, ImmutableLongArray.of(1, 999)));
    PeerMessage ending =
        new PeerMessage.Ending(
            BATCH,
            Map.of("job", new PeerMessage.Report(outcome, Cost.NONE)),
            Map.of("other", "No."));
    List<byte[]> seeds =
        new ArrayList<>(
            List.of(
                outcome,
                MessageBodies.body(ending),
                MessageBodies.encodeTerms(Map.of("a", "b")),
                WireFormatTest.bytes(MessageBodies.envelope(ending, 9))));
    seeds.add(
        EditionNotice.encode(
            List.of(
                new EditionNotice(
                    2, BATCH.edition(), Instant.EPOCH, "a", Instant.EPOCH, List.of("b")))));
    seeds.add(MessageBodies.encodeText("No."));
    seeds.add(PROPOSAL);
    WireFormatTest.EVERY_KIND.forEach(message -> seeds.add(WireFormatTest.bytes(message)));
    return seeds;
  }

  public static void fuzzerTestOneInput(byte[] data) {
    decodeOrRefuse(
        () -> new EmbeddedChannel(new FrameDecoder()).writeInbound(Unpooled.wrappedBuffer(data)));
    decodeOrRefuse(() -> MessageBodies.decodeTerms(data));
    decodeOrRefuse(() -> MessageBodies.decodeText(data));
    decodeOrRefuse(() -> EditionNotice.decode(data));
    decodeOrRefuse(
        () -> {
          Proposal proposal = Proposal.decode(data);
          if (proposal.isSignedBy(AUTHOR)) {
            assertThat(proposal.file()).isEqualTo("format = 2");
          }
        });
    decodeOrRefuse(
        () -> {
          Outcome outcome = Outcomes.decode(data);
          assertThat(Outcomes.decode(Outcomes.encode(outcome))).isEqualTo(outcome);
        });
    for (MessageKind kind : MessageKind.values()) {
      decodeOrRefuse(
          () ->
              MessageBodies.open(
                  new WireMessage.Envelope(kind, BATCH, new UUID(0, 0), data.length), data));
    }
  }

  private static void decodeOrRefuse(Runnable decoder) {
    try {
      decoder.run();
    } catch (WireException e) {
      assertThat(e.getMessage()).isNotBlank();
    }
  }

  @Test
  void noByteOfAProposalCanBeChanged() {
    assertThat(Proposal.decode(PROPOSAL).isSignedBy(AUTHOR)).isTrue();
    for (int at = 0; at < PROPOSAL.length; at += 7) {
      byte[] altered = PROPOSAL.clone();
      altered[at] ^= 1;
      decodeOrRefuse(() -> assertThat(Proposal.decode(altered).isSignedBy(AUTHOR)).isFalse());
    }
  }

  @Test
  void itsSeedsPass() {
    assertThat(seeds()).allSatisfy(WireFuzzTest::fuzzerTestOneInput);
  }
}
