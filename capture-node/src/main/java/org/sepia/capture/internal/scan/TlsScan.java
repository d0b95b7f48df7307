package org.sepia.capture.internal.scan;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.flow.PrefixSet;
import org.sepia.capture.internal.scan.ScanAttempt.ScanOutcome;
import org.sepia.capture.internal.tls.TrustStore;

/** One pass over a list of hosts, under way on threads of its own. */
public final class TlsScan implements AutoCloseable {
  private final ScanLimits limits;
  private final @Nullable PrefixSet allowed;
  private final TrustStore trust;
  private final Clock clock;

  /** A thread has one connection at a time, so their number is the cap. */
  private final ExecutorService threads;

  private final List<CompletableFuture<List<ScanAttempt>>> results = new ArrayList<>();
  private final CompletableFuture<?> finished;
  private final AtomicLong done = new AtomicLong();
  private long nextTurn = System.nanoTime();

  /** Starts it. Given prefixes, it connects to no address outside them. */
  public TlsScan(
      List<ScanTarget> targets,
      ScanLimits limits,
      @Nullable PrefixSet allowed,
      TrustStore trust,
      Clock clock) {
    this.limits = limits;
    this.allowed = allowed;
    this.trust = trust;
    this.clock = clock;
    threads =
        Executors.newFixedThreadPool(
            limits.connections(),
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sepia-scan-%d").build());
    for (ScanTarget target : targets) {
      results.add(CompletableFuture.supplyAsync(() -> visit(target), threads));
    }
    finished = CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new));
    threads.shutdown();
  }

  public boolean isDone() {
    return finished.isDone();
  }

  public long hostsDone() {
    return done.get();
  }

  /** Waits for them all. They are in the list's order, and of a host that with SNI comes first. */
  public List<ScanAttempt> attempts() {
    return results.stream().flatMap(result -> result.join().stream()).toList();
  }

  private List<ScanAttempt> visit(ScanTarget target) {
    try {
      if (target.address() == null) {
        awaitTurn(); // a resolver deserves the same care
      }
      List<InetAddress> addresses =
          target.address() != null
              ? List.of(target.address())
              : List.of(InetAddress.getAllByName(target.host()));
      // The address that is checked is the one that is used, whatever a second look-up would say.
      InetAddress address = addresses.stream().filter(this::isAllowed).findFirst().orElse(null);
      if (address == null) {
        return notTried(
            target, ScanOutcome.OUTSIDE_PREFIXES, "it has no address that may be scanned");
      }
      InetSocketAddress server = new InetSocketAddress(address, target.port());
      return target.isNamed()
          ? List.of(connect(target, server, target.host()), connect(target, server, null))
          : List.of(connect(target, server, null));
    } catch (UnknownHostException e) {
      return notTried(target, ScanOutcome.UNRESOLVED, "the name cannot be resolved");
    } finally {
      done.incrementAndGet();
    }
  }

  private boolean isAllowed(InetAddress address) {
    return ScanTarget.isOfOneHost(address)
        && (allowed == null || allowed.contains(Prefix.of(address)));
  }

  private List<ScanAttempt> notTried(ScanTarget target, ScanOutcome outcome, String cause) {
    return List.of(
        new ScanAttempt(target, null, clock.instant(), null, null, null, "", outcome, cause));
  }

  private ScanAttempt connect(
      ScanTarget target, InetSocketAddress server, @Nullable String serverName) {
    awaitTurn();
    return ScanConnection.attempt(
        target, server, serverName, limits.timeout(), trust, clock.instant());
  }

  /** Turns are evenly spaced, and none is saved up for a burst. */
  private void awaitTurn() {
    long wait;
    synchronized (this) {
      long now = System.nanoTime();
      wait = Math.max(0, nextTurn - now);
      nextTurn = now + wait + 1_000_000_000L / limits.rate();
    }
    try {
      TimeUnit.NANOSECONDS.sleep(wait);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("The scan was stopped.");
    }
  }

  /** Opens no further connection. Those that are open end by their time-out. */
  @Override
  public void close() {
    threads.shutdownNow();
  }
}
