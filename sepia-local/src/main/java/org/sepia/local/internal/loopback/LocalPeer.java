package org.sepia.local.internal.loopback;

import com.google.common.util.concurrent.MoreExecutors;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.nio.channels.ServerSocketChannel;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.Node;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.daemon.internal.store.MemoryShares;
import org.sepia.daemon.internal.store.ShareStore;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.member.Identity;
import org.sepia.internal.engine.Failures;
import org.sepia.mpc.ComputationException;
import org.sepia.net.internal.link.Network;
import org.sepia.net.internal.link.SessionListener;
import org.sepia.net.internal.message.MessageListener;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.net.internal.peers.PeerLinks;

/**
 * A node and its links, as in a daemon, but without a state folder, a monitor or threads of its
 * own. What a daemon would outlast, such as a lost link, is reported as a failure.
 */
final class LocalPeer implements MessageListener, AutoCloseable {
  /** What the peers of a local federation have in common. */
  record Shared(
      Network network, Editions editions, Clock clock, Consumer<ComputationException> failures) {}

  private final String name;
  private final Shared shared;
  private final Executor loop;
  private final PeerLinks links;
  private final Node node;
  private final MemoryShares outgoing;
  private final CompletableFuture<Boolean> connected = new CompletableFuture<>();
  private final Set<String> unlinked;
  private boolean closed;

  /**
   * A peer that is not yet on the network.
   *
   * @param maker makes the node; an input peer's keeps its shares in the given store
   */
  LocalPeer(
      String name,
      Identity identity,
      Shared shared,
      SessionListener sessions,
      Executor workers,
      BiFunction<NodeEnvironment, ShareStore, Node> maker) {
    this.name = name;
    this.shared = shared;
    Executor inOrder = MoreExecutors.newSequentialExecutor(shared.network().workers());
    loop = task -> inOrder.execute(() -> run(task));
    links =
        new PeerLinks(
            shared.network(),
            name,
            List.of(identity),
            shared.editions(),
            shared.clock(),
            loop,
            this,
            sessions);
    unlinked = new HashSet<>(shared.editions().latest().privacyPeers());
    unlinked.remove(name);
    outgoing = new MemoryShares();
    node =
        maker.apply(
            new NodeEnvironment(
                name,
                shared::editions,
                shared.clock(),
                links,
                loop,
                workers,
                new PrometheusRegistry()),
            outgoing);
  }

  /** Listens on the socket, if any, and dials. It is done when all privacy peers are linked. */
  CompletableFuture<?> start(@Nullable ServerSocketChannel socket) {
    links.start(socket);
    return connected;
  }

  void tick() {
    loop.execute(node::tick);
  }

  /** Asks on the node's thread. */
  <T> CompletableFuture<T> ask(Supplier<T> question) {
    return CompletableFuture.supplyAsync(question, loop);
  }

  private synchronized void run(Runnable task) {
    try {
      if (!closed) {
        task.run();
      }
    } catch (RuntimeException | Error e) {
      shared.failures().accept(new ComputationException(Failures.describe(name, e), e));
    }
  }

  @Override
  public void linked(String member) {
    node.linked(member);
    unlinked.remove(member);
    if (unlinked.isEmpty()) {
      connected.complete(true);
    }
  }

  @Override
  public void unlinked(String member, String sentence) {
    shared.failures().accept(new ComputationException(sentence));
  }

  @Override
  public void received(String member, PeerMessage message) {
    node.received(member, message);
    if (message instanceof PeerMessage.Receipt receipt) {
      outgoing.delete(member, receipt.id()); // or the process would hold every share twice
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      node.close();
    }
    links.close();
  }
}
