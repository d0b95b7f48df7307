package org.sepia.net.internal.peers;

import static java.util.Objects.requireNonNull;

import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.federation.internal.member.Identity;
import org.sepia.net.internal.link.Endpoint;
import org.sepia.net.internal.link.Link;
import org.sepia.net.internal.link.Network;
import org.sepia.net.internal.wire.WireMessage;

/** Tries the link to a privacy peer, without displacing the one that a daemon may have there. */
public final class Probe implements AutoCloseable {
  /**
   * What was found: one of the two.
   *
   * @param trouble why there was no link, with the remedy
   */
  public record Finding(@Nullable String trouble, @Nullable Comparison comparison) {}

  private final Network network;
  private final EditionAdmission admission;
  private final Endpoint endpoint;
  private final Clock clock;

  /**
   * A probe in a member's name.
   *
   * @throws IllegalArgumentException if no edition has a member of this name
   */
  public Probe(
      Network network, String name, List<Identity> identities, Membership trust, Clock clock) {
    this.network = network;
    this.admission =
        new EditionAdmission(name, identities, trust, clock, network.settings().silence(), true);
    this.endpoint = new Endpoint(network, admission);
    this.clock = clock;
  }

  /** Tries each route to a trusted privacy peer. The future does not fail, and ends in time. */
  public CompletableFuture<Finding> reach(String privacyPeer) {
    List<Route> routes = Route.all(admission, privacyPeer);
    CompletableFuture<Finding> best = attempt(routes.get(0));
    for (Route route : routes.subList(1, routes.size())) {
      best =
          best.thenCompose(
              first ->
                  first.trouble() == null
                      ? CompletableFuture.completedFuture(first)
                      : attempt(route).thenApply(next -> next.trouble() == null ? next : first));
    }
    return best;
  }

  private CompletableFuture<Finding> attempt(Route route) {
    Visit visit = new Visit();
    return route
        .dial(endpoint, network.workers(), visit)
        .thenCompose(link -> visit.found)
        .exceptionally(failure -> new Finding(route.explain(failure), null));
  }

  @Override
  public void close() {
    endpoint.close();
  }

  /** Stays until it is known where the editions differ. */
  @SuppressWarnings("FutureReturnValueIgnored") // the time-out does nothing to a finished visit
  private final class Visit implements Link.Listener {
    final CompletableFuture<Finding> found = new CompletableFuture<>();
    private @Nullable ActiveLink line;

    @Override
    public void opened(Link link) {
      ActiveLink opened = new ActiveLink(link, admission, clock);
      line = opened;
      long millis = network.settings().handshake().toMillis();
      network.loops().schedule(() -> leave(opened), millis, TimeUnit.MILLISECONDS);
      leaveIfComplete(opened);
    }

    private void leaveIfComplete(ActiveLink at) {
      if (at.acquaintance.isComplete(admission.trust().editions())) {
        leave(at);
      }
    }

    private void leave(ActiveLink at) {
      found.complete(new Finding(null, at.acquaintance.compare(admission.trust().editions())));
      at.link.close("The probe is over.");
    }

    @Override
    public void received(Link link, WireMessage message) {}

    @Override
    public @Nullable Consumer<byte[]> announced(Link link, WireMessage.Announcement announcement) {
      ActiveLink at = requireNonNull(line);
      Consumer<byte[]> reader =
          announcement instanceof WireMessage.Terms terms ? at.announced(terms) : null;
      return reader == null ? null : reader.andThen(body -> leaveIfComplete(at));
    }

    @Override
    public void closed(Link link, String sentence) {
      found.complete(new Finding(sentence, null));
    }
  }
}
