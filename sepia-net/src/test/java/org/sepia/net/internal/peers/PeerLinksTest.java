package org.sepia.net.internal.peers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.sepia.net.internal.peers.LoopbackPeers.await;
import static org.sepia.net.internal.peers.TestMembers.editions;

import io.netty.handler.ssl.OpenSsl;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Fingerprint;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.net.internal.link.Link;
import org.sepia.net.internal.link.Network;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.net.internal.peers.LoopbackPeers.Peer;
import org.sepia.net.internal.wire.WireMessage;

@ParameterizedClass(name = "native TLS: {0}")
@ValueSource(booleans = {true, false})
class PeerLinksTest {
  @Parameter boolean nativeTls;

  private LoopbackPeers peers;
  private Edition first;
  private Batch batch;

  @BeforeEach
  void set() throws IOException {
    assumeTrue(!nativeTls || OpenSsl.isAvailable());
    set(Duration.ofMinutes(1));
  }

  private void set(Duration silence) throws IOException {
    peers =
        new LoopbackPeers(
            Network.Settings.defaults()
                .withNativeTls(nativeTls)
                .withTimeouts(Duration.ofMinutes(10), silence));
    first = peers.edition(1, 0, "p", "q", "r", "a", "b");
    batch = new Batch(first, "flows", TestMembers.START);
  }

  @AfterEach
  void strike() throws Exception {
    if (peers != null) {
      peers.close();
    }
  }

  private Peer start(String... keys) throws IOException {
    return peers.start(editions(first), 0, keys);
  }

  private static void assertLinked(Peer one, Peer other) throws InterruptedException {
    assertThat(one.news()).isEqualTo("linked " + other.exchange.self().name());
    assertThat(other.news()).isEqualTo("linked " + one.exchange.self().name());
  }

  private Probe.Finding probe(Edition edition, String key, String target) {
    Clock clock = Clock.fixed(TestMembers.START, ZoneOffset.UTC);
    Membership trust = new Membership(editions(edition), TestMembers.START);
    try (Probe probe =
        new Probe(
            peers.network, key.substring(0, 1), List.of(TestMembers.key(key)), trust, clock)) {
      return probe.reach(target, null).join();
    }
  }

  @Test
  void anInputPeerKeepsDiallingAndThenMessagesGoBothWays() throws Exception {
    Peer a = start("a");
    await(() -> a.link("p").trouble().startsWith("Nothing listens at"));
    a.exchange.send("p", new PeerMessage.Inquiry(batch.id()));
    assertThat(a.link("p").dropped()).isOne();
    Peer p = start("p");
    assertLinked(a, p);

    byte[] shares = new byte[batch.size()];
    new Random(1).nextBytes(shares);
    PeerMessage submission = new PeerMessage.Submission(batch.id(), new UUID(1, 2), shares);
    a.exchange.send("p", submission);
    assertThat(shares.length).isGreaterThan(PeerMessage.Submission.PIECE_BYTES);
    for (int from = 0, to; from < shares.length; from = to) {
      to = Math.min(shares.length, from + PeerMessage.Submission.PIECE_BYTES);
      PeerMessage.Submission piece = (PeerMessage.Submission) p.messageFrom("a");
      assertThat(piece.offset()).isEqualTo(from);
      assertThat(piece.shares()).isEqualTo(Arrays.copyOfRange(shares, from, to));
      assertThat(piece.isLast()).isEqualTo(to == shares.length);
    }
    assertThat(p.link("a").received()).isOne();
    PeerMessage receipt = new PeerMessage.Receipt(batch.id(), new UUID(1, 2));
    p.exchange.send("a", receipt);
    assertThat(a.messageFrom("p")).isEqualTo(receipt);
    assertThat(p.sessions).isEmpty();
  }

  @Test
  void privacyPeersHaveOneLinkWhichAlsoCarriesSessions() throws Exception {
    Peer p = start("p");
    Peer q = start("q");
    assertLinked(p, q);
    ((Link) q.sessions.take()).send(new WireMessage.Abort(5, "Enough."));
    assertThat(p.sessions.take()).isInstanceOf(Link.class);
    assertThat(p.sessions.take()).isEqualTo(new WireMessage.Abort(5, "Enough."));
    p.exchange.send("q", new PeerMessage.Coordination(batch.id(), new byte[0]));
    assertThat(q.messageFrom("p")).isInstanceOf(PeerMessage.Coordination.class);
    assertThat(p.link("q").openings()).isOne();
    q.exchange.close();
    assertThat(p.news()).isEqualTo("unlinked q: q has shut down.");
    assertThat(p.sessions.take()).isEqualTo("q has shut down.");
  }

  @Test
  void aMessageOutsideTheSendersRoleEndsTheLink() throws Exception {
    Peer p = start("p");
    Peer a = start("a");
    assertLinked(a, p);
    a.exchange.send("p", new PeerMessage.Coordination(batch.id(), new byte[1]));
    assertThat(p.news()).startsWith("unlinked a").contains("its role does not allow");
  }

  @Test
  void peersWhoseFilesDisagreeSayWhereAndRefuseSharesForNow() throws Exception {
    Edition other = TestMembers.edition(1, 0, 2, peers.addresses, "p", "q", "r", "a", "b");
    Peer p = start("p");
    Peer a = peers.start(editions(other), 7, "a");
    assertLinked(a, p);
    BatchId id = new Batch(other, "flows", TestMembers.START).id();
    a.exchange.send("p", new PeerMessage.Submission(id, new UUID(1, 2), new byte[batch.size()]));
    a.exchange.send("p", new PeerMessage.Inquiry(id));
    assertThat(p.messageFrom("a")).isInstanceOf(PeerMessage.Inquiry.class);
    PeerMessage.Refusal refusal = (PeerMessage.Refusal) a.messageFrom("p");
    assertThat(refusal.lasting()).isFalse();
    assertThat(refusal.sentence()).contains("p has edition 1", "a other terms");

    assertThat(a.link("p").comparison().conflicts().get(0))
        .contains("in jobs.total.min-inputs (here 2, there 3);");
    await(() -> p.link("a").comparison().conflicts().get(0).contains("(here 3, there 2)"));
    assertThat(p.link("a").comparison().skewMillis()).isEqualTo(7000);
    assertThat(p.link("a").comparison().latestFormat()).isEqualTo(2);

    a.exchange.follow(editions(first, peers.edition(2, 1, "p", "q", "r", "a")));
    await(() -> p.link("a").comparison().conflicts().isEmpty());
    assertThat(p.link("a").comparison().gaps().get(0)).startsWith("a holds edition 2");
  }

  @Test
  void aRevokedMemberIsCutOffAndKeptOut() throws Exception {
    Peer p = peers.start(editions(first), 3 * 3600, "p");
    Peer b = start("b");
    assertLinked(b, p);
    p.exchange.follow(editions(first, peers.edition(2, 1, "p", "q", "r", "a")));
    assertThat(p.news()).startsWith("unlinked b").contains("revoked");
    await(
        () ->
            String.valueOf(b.link("p").trouble())
                .contains("does not accept this peer's certificate"));
    assertThat(p.events).isEmpty();
  }

  @Test
  void aListenerWithTwoKeysShowsTheOneThatTheDiallerKnows() throws Exception {
    Edition second = peers.edition(2, 0, "p2", "q", "r", "a2", "b");
    Peer p = peers.start(editions(first, second), 0, "p", "p2");
    assertLinked(start("b"), p);
    assertThat(probe(second, "b", "p").trouble()).isNull();
  }

  @Test
  void aDiallerWithTwoKeysFindsTheOneThatTheListenerKnows() throws Exception {
    Edition second = peers.edition(2, 0, "p", "q", "r", "a2", "b");
    assertLinked(start("q"), peers.start(editions(first, second), 0, "a", "a2"));
  }

  @Test
  void aNewLinkReplacesTheOldButAProbeDoesNot() throws Exception {
    Peer p = start("p");
    assertLinked(start("a"), p);
    assertThat(probe(first, "a", "p").comparison().conflicts()).isEmpty();
    assertThat(p.link("a").openings()).isOne();
    assertThat(p.link("a").isLinked()).isTrue();
    var unused = start("a");
    assertThat(p.news()).startsWith("unlinked a: a has a new connection");
    assertThat(p.news()).isEqualTo("linked a");
  }

  @Test
  void eachLinkFailureHasItsOwnWords() throws Exception {
    var unused = start("p");
    assertThat(probe(first, "a", "q").trouble()).startsWith("Nothing listens at");
    assertThat(probe(peers.edition(1, 0, "p2", "q", "r", "a"), "a", "p").trouble())
        .contains("not the one of p", Fingerprint.of(TestMembers.key("p").certificate()));
    assertThat(probe(peers.edition(1, 0, "p", "q", "r", "c"), "c", "p").trouble())
        .contains("not in the federation file there");
    Edition crossed =
        TestMembers.edition(1, 0, 3, Map.of("q", peers.addresses.get("p")), "p", "q", "r", "a");
    assertThat(probe(crossed, "a", "q").trouble()).startsWith("It is p that listens at");

    ServerSocketChannel web = peers.listen("r");
    CompletableFuture<Probe.Finding> found =
        CompletableFuture.supplyAsync(() -> probe(first, "a", "r"));
    peers.keep(web.accept()).write(UTF_8.encode("HTTP/1.1 400 Bad Request\r\n\r\n"));
    assertThat(found.get().trouble()).contains("does not answer as a privacy peer does");
  }

  @Test
  void aBusyNodeHoldsTheSenderBackAndLosesNothing() throws Exception {
    Peer p = start("p");
    Peer q = start("q");
    assertLinked(p, q);
    CompletableFuture<Boolean> free = new CompletableFuture<>();
    p.loop.execute(
        () -> {
          var unused = free.join();
        });
    try {
      for (int i = 0; i < 40; i++) {
        byte[] body = new byte[1 << 20];
        body[0] = (byte) i;
        q.exchange.send("p", new PeerMessage.Coordination(batch.id(), body));
      }
      await(() -> p.link("q").received() >= 8);
      // A round trip in the other direction, during which an unbounded reader would go on.
      p.exchange.send("q", new PeerMessage.Coordination(batch.id(), new byte[4 << 20]));
      assertThat(q.messageFrom("p")).isInstanceOf(PeerMessage.Coordination.class);
      assertThat(p.link("q").received()).isEqualTo(8);
    } finally {
      free.complete(true);
    }
    for (int i = 0; i < 40; i++) {
      assertThat(((PeerMessage.Coordination) p.messageFrom("q")).body()[0]).isEqualTo((byte) i);
    }
  }

  @Test
  void aHungPeerIsUnlinked() throws Exception {
    peers.close();
    set(Duration.ofSeconds(2));
    Peer p = start("p");
    assertLinked(start("a"), p);
    peers.hung.add("a");
    assertThat(p.news()).startsWith("unlinked a: p has heard nothing from a");
  }

  @Test
  void oneAddressCanHoldOnlySoManyUnfinishedConnections() throws Exception {
    Peer p = start("p");
    InetSocketAddress address = peers.addresses.get("p");
    List<Socket> idle = new ArrayList<>();
    for (int i = 0; i < PeerLinks.MAX_STRANGERS_PER_ADDRESS + 3; i++) {
      idle.add(peers.keep(new Socket(address.getAddress(), address.getPort())));
    }
    await(() -> p.exchange.refusals() == 3);
    for (Socket socket : idle) {
      socket.close();
    }
    assertLinked(start("a"), p);
  }

  @Test
  void aLinkThatTheSessionsCloseAtOnceIsDialledAgain() throws Exception {
    Peer p = start("p");
    p.refuseNext.set(true);
    var unused = start("q");
    assertThat(p.news()).isEqualTo("linked q");
    assertThat(p.sessions.take()).isEqualTo("Not now.");
    assertThat(p.sessions.poll()).isInstanceOf(Link.class);
  }
}
