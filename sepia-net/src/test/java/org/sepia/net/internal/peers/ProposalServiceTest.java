package org.sepia.net.internal.peers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.net.internal.peers.TestMembers.editions;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.net.internal.link.Admission;
import org.sepia.net.internal.link.Endpoint;
import org.sepia.net.internal.link.Link;
import org.sepia.net.internal.link.Network;
import org.sepia.net.internal.link.PendingConnections;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.net.internal.peers.LoopbackPeers.Peer;
import org.sepia.net.internal.wire.EditionNotice;
import org.sepia.net.internal.wire.Proposal;
import org.sepia.net.internal.wire.ProposalKind;
import org.sepia.net.internal.wire.WireMessage;

/** Proposals on the wire. Which are taken is tested in {@code sepia-daemon}. */
class ProposalServiceTest {
  private static final Clock CLOCK = Clock.fixed(TestMembers.START, ZoneOffset.UTC);

  private final LoopbackPeers peers =
      new LoopbackPeers(
          Network.Settings.defaults().withTimeouts(Duration.ofMinutes(10), Duration.ofMinutes(1)));
  private final Edition first = peers.edition(1, 0, "p", "q", "r", "a", "b");
  private final List<Proposal> held = new CopyOnWriteArrayList<>();
  private final ProposalHolder holder =
      new ProposalHolder() {
        @Override
        public Optional<String> take(Member from, Proposal proposal) {
          held.add(proposal);
          return Optional.empty();
        }

        @Override
        public List<Proposal> held() {
          return held;
        }
      };

  ProposalServiceTest() throws IOException {}

  @AfterEach
  void close() throws Exception {
    peers.close();
  }

  private Peer startP(Edition... editions) throws IOException {
    Peer p = peers.start(editions(editions), 0, "p");
    p.exchange.serve(holder);
    return p;
  }

  private Probe.Finding ask(Probe.Request request, String... labels) {
    Membership trust = new Membership(editions(first), TestMembers.START);
    List<Identity> keys = Stream.of(labels).map(TestMembers::key).toList();
    try (Probe probe = new Probe(peers.network, labels[0].substring(0, 1), keys, trust, CLOCK)) {
      return probe.reach("p", request).join();
    }
  }

  private static Proposal proposal(Edition edition) {
    return Proposal.sign(
        edition, "#".repeat(200_000), "a", TestMembers.key("a"), TestMembers.START);
  }

  @Test
  void aProposalTravelsBesideADaemonsLinkAndOnlyToThoseThatItKeeps() throws Exception {
    Peer p = startP(first);
    Peer a = peers.start(editions(first), 0, "a");
    assertThat(a.news()).isEqualTo("linked p");
    Proposal withoutB = proposal(peers.edition(2, 1, "p", "q", "r", "a"));
    assertThat(ask(Probe.Request.offer(withoutB, () -> {}), "a").trouble()).isNull();

    assertThat(ask(Probe.Request.PROPOSALS, "a").proposals())
        .map(Proposal::bytes)
        .containsExactly(withoutB.bytes());
    Probe.Finding removed = ask(Probe.Request.PROPOSALS, "b");
    assertThat(removed.trouble()).isNull();
    assertThat(removed.proposals()).isEmpty();
    assertThat(removed.answer()).isEmpty();
    assertThat(ask(Probe.Request.PROPOSALS, "a-stranger").trouble()).contains("does not accept");
    assertThat(p.link("a").openings()).isOne();
    assertThat(a.events).isEmpty();
  }

  @Test
  void aMemberWhoseMessagesFillTheQueueMayStillFetch() throws Exception {
    Peer p = startP(first);
    Peer q = peers.start(editions(first), 0, "q");
    assertThat(p.news()).isEqualTo("linked q");
    assertThat(q.news()).isEqualTo("linked p");
    CompletableFuture<Boolean> free = new CompletableFuture<>();
    p.loop.execute(
        () -> {
          var unused = free.join();
        });
    CompletableFuture<Probe.Finding> fetched;
    try {
      BatchId batch = new Batch(first, "flows", TestMembers.START).id();
      for (int i = 0; i < 8; i++) {
        q.exchange.send("p", new PeerMessage.Coordination(batch, new byte[1 << 20]));
      }
      LoopbackPeers.await(() -> p.link("q").received() == 8);
      fetched = CompletableFuture.supplyAsync(() -> ask(Probe.Request.PROPOSALS, "q"));
      // Other visits give that one the time to arrive.
      for (String other : List.of("a", "b", "r")) {
        assertThat(ask(Probe.Request.PROPOSALS, other).trouble()).isNull();
      }
    } finally {
      free.complete(true);
    }
    assertThat(fetched.join().trouble()).isNull();
  }

  @Test
  void aKeyThatIsReplacedGetsNothingAndItsSuccessorDoes() throws Exception {
    Edition rotated = peers.edition(2, 1, "p", "q", "r", "a", "b2");
    held.add(proposal(rotated));
    var unused = startP(first, rotated);
    Probe.Finding stolen = ask(Probe.Request.PROPOSALS, "b");
    assertThat(stolen.proposals()).isEmpty();
    assertThat(stolen.answer()).contains("lists another key for b");
    assertThat(ask(Probe.Request.PROPOSALS, "b", "b2").proposals()).hasSize(1);
  }

  @Test
  void aMemberCannotSendWhatOnlyPrivacyPeersMay() throws Exception {
    var unused = startP(first);
    assertThat(ask(new Probe.Request(ProposalKind.NOTICES, new byte[1], () -> {}), "a").trouble())
        .contains("its role does not allow");
    assertThat(ask(new Probe.Request(ProposalKind.NOTICES, new byte[1], () -> {}), "q").trouble())
        .contains("out of turn");
    assertThat(ask(new Probe.Request(ProposalKind.OFFER, new byte[] {2}, () -> {}), "a").trouble())
        .contains("version 2 of proposals");
    assertThat(held).isEmpty();
  }

  /** An endpoint that greets as release 1.0.0 does, and notes what is announced to it. */
  private final class OldRelease implements Link.Listener {
    final BlockingQueue<WireMessage> announced = new LinkedBlockingQueue<>();
    final Endpoint endpoint;

    OldRelease(String name) {
      Admission old =
          new Admission(
              name,
              List.of(TestMembers.key(name)),
              new Membership(editions(first), TestMembers.START),
              CLOCK,
              Duration.ofMinutes(1),
              false) {
            @Override
            public WireMessage.Introduction greeting() {
              return new WireMessage.Introduction(
                  TestMembers.START, false, Map.of(1, first.digest()));
            }
          };
      endpoint = peers.keep(new Endpoint(peers.network, old));
    }

    @Override
    public void opened(Link link) {}

    @Override
    public void received(Link link, WireMessage message) {}

    @Override
    public Consumer<byte[]> announced(Link link, WireMessage.Announcement announcement) {
      announced.add(announcement);
      return body -> {};
    }

    @Override
    public void closed(Link link, String sentence) {}
  }

  @Test
  void aPrivacyPeerOfTheFirstReleaseIsNamedAsSuch() throws Exception {
    OldRelease p = new OldRelease("p");
    p.endpoint.listen(peers.listen("p"), p, new PendingConnections(9, 9));
    assertThat(ask(Probe.Request.PROPOSALS, "a").trouble()).startsWith("p runs release 1.0.0");
    assertThat(p.announced).isEmpty();
  }

  @Test
  void noticesGoOnlyToMembersThatCanReadThem() throws Exception {
    Peer p = startP(first);
    Peer a = peers.start(editions(first), 0, "a");
    assertThat(List.of(a.news(), p.news())).containsExactly("linked p", "linked a");
    OldRelease b = new OldRelease("b");
    b.endpoint
        .dial(
            first.members().privacyPeers().get(0),
            peers.addresses.get("p"),
            TestMembers.key("b"),
            b)
        .join();
    assertThat(p.news()).isEqualTo("linked b");

    List<EditionNotice> notices =
        List.of(
            new EditionNotice(
                2, first.digest(), TestMembers.START, "q", TestMembers.START, List.of("a")));
    p.exchange.notifyMembers(member -> notices);
    p.exchange.send("b", new PeerMessage.Alarm(new Batch(first, "flows", TestMembers.START).id()));
    assertThat(b.announced.take()).isInstanceOf(WireMessage.Envelope.class);
    LoopbackPeers.await(() -> a.link("p").comparison().notices().equals(notices));
  }
}
