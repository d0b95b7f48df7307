package org.sepia.net.internal.peers;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.federation.internal.member.Identity;
import org.sepia.net.internal.link.Admission;
import org.sepia.net.internal.link.Endpoint;
import org.sepia.net.internal.link.Link;
import org.sepia.net.internal.link.Network;
import org.sepia.net.internal.wire.MessageBodies;
import org.sepia.net.internal.wire.Proposal;
import org.sepia.net.internal.wire.ProposalKind;
import org.sepia.net.internal.wire.WireException;
import org.sepia.net.internal.wire.WireMessage;

/**
 * A short visit to a privacy peer, which does not displace the link that a daemon may have there.
 */
public final class Probe implements AutoCloseable {
  /** How long the answer to a request may take, in handshakes' time-outs. */
  private static final int PATIENCE = 3;

  /** What a probe asks of the privacy peer, beyond its clock and its editions. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Request(ProposalKind kind, byte[] body, Runnable whenMet) {
    public static final Request PROPOSALS =
        new Request(ProposalKind.REQUEST, new byte[0], () -> {});

    /**
     * {@code whenTaken} runs on the visitor's thread, without a wait for the slower privacy peers.
     */
    public static Request offer(Proposal proposal, Runnable whenTaken) {
      return new Request(ProposalKind.OFFER, proposal.bytes(), whenTaken);
    }
  }

  /**
   * What was found: either trouble or a comparison.
   *
   * @param trouble why there was no link or no answer, with the remedy
   * @param proposals those that were handed out, unchecked
   * @param answer why a request was not met, or not wholly; otherwise empty
   */
  public record Finding(
      @Nullable String trouble,
      @Nullable Comparison comparison,
      List<Proposal> proposals,
      String answer) {
    private Finding(String trouble) {
      this(trouble, null, List.of(), "");
    }

    public boolean isMet() {
      return trouble == null && answer.isEmpty();
    }
  }

  private final Network network;
  private final Admission admission;
  private final Endpoint endpoint;
  private final Clock clock;

  /**
   * A probe in a member's name.
   *
   * @throws IllegalArgumentException if no edition has a member of this name
   */
  Probe(Network network, String name, List<Identity> identities, Membership trust, Clock clock) {
    this.network = network;
    this.admission =
        new Admission(name, identities, trust, clock, network.settings().silence(), true);
    this.endpoint = new Endpoint(network, admission);
    this.clock = clock;
  }

  /** Visits trusted privacy peers all at once in a member's name, and waits for what each says. */
  public static Map<String, Finding> visit(
      String name,
      List<Identity> identities,
      Membership trust,
      Clock clock,
      List<String> privacyPeers,
      @Nullable Request request) {
    Network.Settings usual = Network.Settings.defaults().withLoops(1);
    try (Network network = new Network(usual.withTimeouts(PeerLinks.HANDSHAKE, usual.silence()));
        Probe probe = new Probe(network, name, identities, trust, clock)) {
      BlockingQueue<Finding> ended = new LinkedBlockingQueue<>();
      Map<String, CompletableFuture<Finding>> visits =
          Maps.toMap(
              privacyPeers,
              privacyPeer ->
                  probe
                      .reach(privacyPeer, request)
                      .whenComplete((found, never) -> ended.add(found)));
      if (request != null
          && Stream.generate(() -> Uninterruptibles.takeUninterruptibly(ended))
              .limit(visits.size())
              .anyMatch(Finding::isMet)) {
        request.whenMet().run();
      }
      return Maps.toMap(
          privacyPeers, privacyPeer -> requireNonNull(visits.get(privacyPeer)).join());
    }
  }

  /**
   * Tries each route to a privacy peer, since it may grant one key what it refuses another. The
   * future does not fail, and ends in time.
   */
  CompletableFuture<Finding> reach(String privacyPeer, @Nullable Request request) {
    List<Route> routes = Route.all(admission, privacyPeer);
    CompletableFuture<Finding> best = attempt(routes.get(0), request);
    for (Route route : routes.subList(1, routes.size())) {
      best =
          best.thenCompose(
              first ->
                  first.isMet()
                      ? CompletableFuture.completedFuture(first)
                      : attempt(route, request)
                          .thenApply(next -> next.trouble() == null ? next : first));
    }
    return best;
  }

  private CompletableFuture<Finding> attempt(Route route, @Nullable Request request) {
    Visit visit = new Visit(request);
    return route
        .dial(endpoint, network.workers(), visit)
        .thenCompose(link -> visit.found)
        .exceptionally(failure -> new Finding(route.explain(failure)));
  }

  @Override
  public void close() {
    endpoint.close();
  }

  /**
   * Stays until its request is answered or, without one, until it is known where the editions
   * differ.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // the time-out does nothing to a finished visit
  private final class Visit implements Link.Listener {
    final CompletableFuture<Finding> found = new CompletableFuture<>();
    private final @Nullable Request request;
    private final List<Proposal> proposals = new ArrayList<>();
    private @Nullable ActiveLink active;

    Visit(@Nullable Request request) {
      this.request = request;
    }

    @Override
    public void opened(Link link) {
      ActiveLink opened = new ActiveLink(link, admission, clock);
      active = opened;
      long millis = network.settings().handshake().toMillis();
      String name = link.peer().name();
      if (request == null) {
        network.loops().schedule(() -> leave(opened, ""), millis, TimeUnit.MILLISECONDS);
        leaveIfComplete(opened);
      } else if (opened.remote.knowsProposals()) {
        network
            .loops()
            .schedule(
                () -> link.close(name + " did not answer in time."),
                PATIENCE * millis,
                TimeUnit.MILLISECONDS);
        opened.send(request.kind(), request.body());
      } else {
        link.close(
            name
                + " runs release 1.0.0, which knows no proposals; its operator needs the federation file by other means.");
      }
    }

    private void leaveIfComplete(ActiveLink at) {
      if (request == null && at.remote.isComplete(admission.trust().editions())) {
        leave(at, "");
      }
    }

    private void leave(ActiveLink at, String answer) {
      found.complete(
          new Finding(
              null,
              at.remote.compare(admission.trust().editions()),
              List.copyOf(proposals),
              answer));
      at.link.close("The probe is over.");
    }

    @Override
    public void received(Link link, WireMessage message) {}

    @Override
    public @Nullable Consumer<byte[]> announced(Link link, WireMessage.Announcement announcement) {
      ActiveLink at = requireNonNull(active);
      if (announcement instanceof WireMessage.AboutProposals about) {
        if (about.kind() == ProposalKind.ANSWER) {
          return body -> leave(at, MessageBodies.decodeText(body));
        } else if (about.kind() == ProposalKind.COPY && proposals.size() < Proposal.MAX_HELD) {
          return body -> proposals.add(Proposal.decode(body));
        }
        throw new WireException("sent a message about proposals out of turn");
      }
      Consumer<byte[]> reader =
          announcement instanceof WireMessage.Terms terms ? at.announced(terms) : null;
      return reader == null ? null : reader.andThen(body -> leaveIfComplete(at));
    }

    @Override
    public void closed(Link link, String sentence) {
      found.complete(new Finding(sentence));
    }
  }
}
