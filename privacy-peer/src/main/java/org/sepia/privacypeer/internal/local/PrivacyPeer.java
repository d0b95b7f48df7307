package org.sepia.privacypeer.internal.local;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.nio.channels.ServerSocketChannel;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.member.Federation;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.internal.engine.Inbox;
import org.sepia.internal.engine.Session;
import org.sepia.internal.sharing.Committee;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Cost;
import org.sepia.net.internal.link.Endpoint;
import org.sepia.net.internal.link.Link;
import org.sepia.net.internal.link.Network;
import org.sepia.net.internal.wire.Message;
import org.sepia.net.internal.wire.Outcomes;
import org.sepia.net.internal.wire.WindowId;
import org.sepia.privacypeer.internal.mesh.Mesh;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A privacy peer of a local run. It keeps its links from {@link #start} to {@link #close}, and
 * computes any number of windows over them, side by side. Its futures fail with a {@link
 * ComputationException}.
 */
public final class PrivacyPeer implements AutoCloseable {
  /**
   * What a privacy peer is set up with.
   *
   * @param federation the members
   * @param identity its own key, which must be that of a privacy peer
   * @param clock what deadlines are read from
   * @param patience how long to wait for a peer that is alive but sends no frame
   */
  public record Config(Federation federation, Identity identity, Clock clock, Duration patience) {
    /** With ten minutes of patience. */
    public static Config of(Federation federation, Identity identity, Clock clock) {
      return new Config(federation, identity, clock, Duration.ofMinutes(10));
    }
  }

  private static final Logger LOG = LoggerFactory.getLogger(PrivacyPeer.class);
  private static final int FIRST_ATTEMPT = 1;

  private final Config config;
  private final Network network;
  private final Endpoint endpoint;
  private final Committee committee;
  private final Mesh mesh;
  private final CompletableFuture<Boolean> linkedToAll = new CompletableFuture<>();
  private final Reception reception;

  /** A privacy peer that does nothing until it is started. */
  public PrivacyPeer(Config config, Network network) {
    Federation federation = config.federation();
    this.config = config;
    this.network = network;
    this.endpoint = new Endpoint(network, federation, config.identity());
    String name = endpoint.self().name();
    checkArgument(endpoint.self() instanceof Member.PrivacyPeer, "%s is not a privacy peer.", name);
    List<String> names = federation.privacyPeers().stream().map(Member::name).toList();
    this.committee = Committee.ofAll(names, federation.threshold(), names.indexOf(name));
    this.mesh = new Mesh(name);
    names.stream().filter(other -> !other.equals(name)).forEach(mesh::await);
    this.reception = new Reception(name);
  }

  /**
   * Listens on a bound socket, and dials the privacy peers before it in the federation, whose
   * sockets must be bound by now.
   *
   * @return done when it has a link to every other privacy peer
   */
  @SuppressWarnings("FutureReturnValueIgnored") // a failed dial fails the returned future
  public CompletableFuture<?> start(ServerSocketChannel socket) {
    Link.Listener listener = new Dispatch();
    endpoint.listen(socket, listener);
    for (Member.PrivacyPeer other : config.federation().privacyPeers()) {
      if (other.equals(endpoint.self())) {
        break;
      }
      endpoint
          .dial(other, listener)
          .whenComplete(
              (link, failure) -> {
                if (failure != null) {
                  linkedToAll.completeExceptionally(failure);
                }
              });
    }
    return linkedToAll.copy();
  }

  /**
   * Opens a window: submissions are taken from now on.
   *
   * @return what it cost this peer, once the outcome is on its way to the input peers
   * @throws IllegalArgumentException if the plan does not fit the federation, or a window of the
   *     job that starts as late has been opened before
   */
  public CompletableFuture<Cost> open(WindowPlan plan) {
    config.federation().check(plan.layout().job());
    Window window = new Window(plan, config.clock());
    reception.open(window);
    return CompletableFuture.supplyAsync(() -> compute(window), network.workers());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // an input peer that is gone misses the report
  private Cost compute(Window window) {
    try {
      // Another peer may be waiting for a submission until the deadline.
      Duration patience = config.patience().plus(window.timeLeft());
      byte[] outcome =
          mesh.run(
              new Inbox(committee),
              window.context(FIRST_ATTEMPT),
              patience,
              window::fail,
              session -> Outcomes.encode(window.compute(session)));
      window.end();
      Message.Report report = new Message.Report(window.id(), window.cost(), outcome.length);
      reception.linksTo(window.submitters()).forEach(link -> link.send(report, outcome));
      return report.cost();
    } catch (ComputationException e) {
      String sentence = String.valueOf(e.getMessage());
      LOG.info("{}: {} failed. {}", endpoint.self().name(), window.id(), sentence);
      window.fail(sentence);
      window.end();
      Message failed = new Message.Failed(window.id(), sentence);
      reception.linksTo(Set.copyOf(window.plan().inputPeers())).forEach(link -> link.send(failed));
      throw e;
    } finally {
      reception.retire(window);
    }
  }

  /** Fails a window that is still waiting for submissions, here and at the other privacy peers. */
  public void cancel(WindowId id, String sentence) {
    Window window = reception.find(id);
    if (window != null) {
      window.fail(sentence);
    }
  }

  /** The input peers whose submissions to a window this peer has accepted so far. */
  public Set<String> submitters(WindowId id) {
    Window window = reception.find(id);
    return window == null ? Set.of() : window.submitters();
  }

  /** What a window has cost this peer so far. Any thread may ask. */
  public Cost progress(WindowId id) {
    Window window = reception.find(id);
    return window == null ? Cost.NONE : window.cost();
  }

  /**
   * Runs a computation that has no inputs on a session of its own. Every privacy peer must be asked
   * under the same label, and no label used twice.
   */
  public <T> CompletableFuture<T> compute(String label, Function<Session, T> work) {
    HashCode context = Hashing.sha256().hashString("computation " + label, UTF_8);
    return CompletableFuture.supplyAsync(
        () -> mesh.run(new Inbox(committee), context, config.patience(), sentence -> {}, work),
        network.workers());
  }

  /** Fails what is under way, and closes the links and the socket. */
  @Override
  public void close() {
    String sentence = endpoint.self().name() + " was stopped.";
    mesh.stop(sentence);
    linkedToAll.completeExceptionally(new ComputationException(sentence));
    endpoint.close();
  }

  /** Links have already held each message to its sender's role. */
  private final class Dispatch implements Link.Listener {
    @Override
    public void opened(Link link) {
      if (link.peer() instanceof Member.PrivacyPeer) {
        mesh.opened(link);
        if (mesh.links() == committee.size() - 1) {
          linkedToAll.complete(true);
        }
      } else {
        reception.opened(link);
      }
    }

    @Override
    public void received(Link link, Message message) {
      mesh.received(link, (Message.OfSession) message);
    }

    @Override
    public @Nullable Consumer<byte[]> announced(Link link, Message.Announcement announcement) {
      return reception.announced(link, (Message.Submit) announcement);
    }

    @Override
    public void closed(Link link, String sentence) {
      if (link.peer() instanceof Member.PrivacyPeer) {
        mesh.closed(link, sentence);
      } else {
        reception.closed(link, sentence);
      }
    }
  }
}
