package org.sepia.daemon.internal;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.sepia.daemon.internal.monitor.LinkMetrics;
import org.sepia.daemon.internal.monitor.Monitor;
import org.sepia.daemon.internal.monitor.Pages;
import org.sepia.daemon.internal.monitor.ProcessMetrics;
import org.sepia.daemon.internal.status.StateLock;
import org.sepia.daemon.internal.store.DamagedJournalException;
import org.sepia.daemon.internal.store.Database;
import org.sepia.daemon.internal.store.PrivateFiles;
import org.sepia.daemon.internal.store.ShareFiles;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.Keys;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Role;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.net.internal.link.Network;
import org.sepia.net.internal.link.SessionListener;
import org.sepia.net.internal.peers.PeerLinks;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A {@link Node} at work: with its state folder, its links, its threads and its monitor. */
@SuppressWarnings("FutureReturnValueIgnored") // every task is guarded
public final class Daemon implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);

  /** Room for every member to dial at once, as they do after a restart. */
  private static final int BACKLOG = 256;

  /** What has been opened, the latest first. */
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  private final AtomicBoolean ending = new AtomicBoolean();
  private final CompletableFuture<Integer> exit = new CompletableFuture<>();
  private final CompletableFuture<Boolean> started = new CompletableFuture<>();
  private final NodeThread thread;
  private final String name;

  private Daemon(String name, Clock clock) {
    this.name = name;
    this.thread = new NodeThread(clock, () -> end(1));
  }

  /**
   * Starts a peer. The node is made on its own thread, before any link is opened.
   *
   * @throws IllegalArgumentException with a sentence for the operator, if the files do not fit each
   *     other, a port is taken or the state folder is in use
   */
  public static Daemon start(
      PeerFile peer, Clock clock, SessionListener sessions, Function<NodeEnvironment, Node> maker) {
    return start(peer, clock, sessions, maker, environment -> Pages.NONE);
  }

  /** Starts a peer whose monitor, if it has one, serves these pages too. */
  public static Daemon start(
      PeerFile peer,
      Clock clock,
      SessionListener sessions,
      Function<NodeEnvironment, Node> maker,
      Function<NodeEnvironment, Pages> pages) {
    Daemon daemon = new Daemon(peer.name(), clock);
    try {
      daemon.open(peer, clock, sessions, maker, pages);
      daemon.started.complete(true);
      return daemon;
    } finally {
      if (daemon.started.complete(false)) {
        daemon.close();
      }
    }
  }

  private void open(
      PeerFile peer,
      Clock clock,
      SessionListener sessions,
      Function<NodeEnvironment, Node> maker,
      Function<NodeEnvironment, Pages> pages) {
    List<Identity> identities = Keys.load(peer);
    keep(StateLock.acquire(PrivateFiles.folder(peer.state())));
    checkJournal(peer);
    EditionArchive archive = new EditionArchive(peer);
    Network.Settings usual = Network.Settings.defaults();
    Network network = keep(new Network(usual.withTimeouts(PeerLinks.HANDSHAKE, usual.silence())));
    PeerLinks links =
        new PeerLinks(network, name, identities, archive.held(), clock, thread, thread, sessions);
    if (Role.of(links.self()) != peer.role()) {
      throw new ConfigException(
          peer.place("role"),
          "the federation file lists %s under %s".formatted(name, Role.of(links.self()).table()),
          "correct the role or the name");
    }
    ServerSocketChannel socket = null;
    if (links.self() instanceof Member.PrivacyPeer self) {
      InetSocketAddress anywhere = new InetSocketAddress(self.address().getPort());
      socket = bind(peer, "listen", Objects.requireNonNullElse(peer.listen(), anywhere));
    }
    ServerSocketChannel watched =
        peer.monitor() == null ? null : bind(peer, "monitor", peer.monitor());
    keep(links);

    PrometheusRegistry metrics = new PrometheusRegistry();
    Executor workers = task -> network.workers().execute(() -> thread.guard(task));
    NodeEnvironment environment =
        new NodeEnvironment(name, archive::held, clock, links, thread, workers, metrics);
    thread.start(() -> maker.apply(environment));

    PeriodicTasks periodic =
        keep(new PeriodicTasks(peer, identities, clock, archive, links, thread));
    ProcessMetrics.register(metrics);
    LinkMetrics.register(metrics, links, () -> periodic.problems().size());
    if (watched != null) {
      keep(new Monitor(watched, metrics, periodic::problems, keep(pages.apply(environment))));
    }
    LOG.info("{} is running, with {}.", links.self(), archive.held().latest());
    links.start(socket);
    periodic.start();
  }

  /** A peer whose journal is corrupt stays stopped, and so would never expire its shares. */
  private void checkJournal(PeerFile peer) {
    Runnable deleteShares = () -> new ShareFiles(peer.state()).expire(Instant.MAX);
    try {
      Database.check(Database.journal(peer.state(), peer.role()));
    } catch (DamagedJournalException e) {
      parts.push(deleteShares::run);
      throw e;
    }
    parts.push(
        () -> {
          if (thread.foundJournalDamaged()) {
            deleteShares.run();
          }
        });
  }

  @CanIgnoreReturnValue
  private <T extends AutoCloseable> T keep(T part) {
    parts.push(part);
    return part;
  }

  private ServerSocketChannel bind(PeerFile peer, String key, InetSocketAddress address) {
    try {
      return keep(ServerSocketChannel.open())
          .setOption(StandardSocketOptions.SO_REUSEADDR, true)
          .bind(address, BACKLOG);
    } catch (IOException e) {
      throw new ConfigException(
          peer.place(key),
          "cannot listen on %s:%d (%s)"
              .formatted(address.getHostString(), address.getPort(), e.getMessage()),
          "stop what uses that port, or give another address as '%s'".formatted(key));
    }
  }

  /**
   * Waits until it has stopped: 0 if it was closed, 1 after an {@link Error} or a corrupt journal.
   */
  @CanIgnoreReturnValue
  public int await() {
    return exit.join();
  }

  /** Closes the node, then the links, and waits for that unless the node itself is calling. */
  @Override
  public void close() {
    end(0);
    if (!thread.isCurrent()) {
      await();
    }
  }

  private void end(int status) {
    if (ending.compareAndSet(false, true)) {
      new Thread(() -> shutDown(status), "sepia-shutdown").start();
    }
  }

  private void shutDown(int status) {
    try {
      boolean ran = started.join();
      parts.push(thread);
      for (AutoCloseable part : parts) {
        try {
          part.close();
        } catch (Exception e) {
          LOG.warn("{} did not stop cleanly.", name, e);
        }
      }
      if (ran) {
        LOG.info("{} has stopped.", name);
      }
    } finally {
      exit.complete(status);
    }
  }
}
