package org.sepia.results.internal.report;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.daemon.internal.monitor.Page;
import org.sepia.daemon.internal.monitor.Pages;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.history.HistoryStore;
import org.sepia.results.internal.store.Span;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The report of a running input peer. It is made on a thread of its own from the journal on disk,
 * and of the latest windows only, so that no reader can hold up a window or fill the daemon's heap.
 */
public final class LiveReport implements Pages {
  private static final Logger LOG = LoggerFactory.getLogger(LiveReport.class);
  private static final Duration SHOWN = Duration.ofDays(14);
  private static final int MOST_WINDOWS = 20_160;

  /** However many ask, the page is made no more often. */
  private static final Duration FRESH = Duration.ofSeconds(2);

  private final PeerFile peer;
  private final Path journal;
  private final Supplier<Editions> editions;
  private final Clock clock;
  private final Supplier<Page> page = Suppliers.memoizeWithExpiration(this::make, FRESH);
  private final ExecutorService maker =
      Executors.newSingleThreadExecutor(
          new ThreadFactoryBuilder().setNameFormat("sepia-report").setDaemon(true).build());

  private LiveReport(PeerFile peer, Path journal, Supplier<Editions> editions, Clock clock) {
    this.peer = peer;
    this.journal = journal;
    this.editions = editions;
    this.clock = clock;
  }

  /** For a peer that has a monitor. The log says where the page is. */
  public static Pages serve(PeerFile peer, Path journal, NodeEnvironment environment) {
    InetSocketAddress monitor = requireNonNull(peer.monitor());
    InetAddress address = monitor.getAddress();
    if (address.isLoopbackAddress() || address.isAnyLocalAddress()) {
      String host = address.isAnyLocalAddress() ? "localhost" : InetAddresses.toUriString(address);
      LOG.info("The report is at http://{}:{}/, for this host only.", host, monitor.getPort());
    } else {
      LOG.info(
          "The monitor does not listen on loopback, so it serves no report; use 'sepia report'.");
    }
    return new LiveReport(peer, journal, environment.editions(), environment.clock());
  }

  @Override
  public Optional<CompletableFuture<Page>> get(String path) {
    return path.equals("/")
        ? Optional.of(CompletableFuture.supplyAsync(page, maker))
        : Optional.empty();
  }

  private Page make() {
    Instant now = clock.instant();
    Editions held = editions.get();
    Edition edition = held.atOrLatest(now);
    Duration shown = Comparators.min(SHOWN, edition.timing().window().multipliedBy(MOST_WINDOWS));
    History history;
    try (Database database = Database.open(journal)) {
      // As long again before, for the detector to learn from.
      Instant learning = now.minus(shown.multipliedBy(2));
      history = new HistoryStore(database).load(peer.name(), new Span(learning, Instant.MAX));
    }
    String html =
        new Report(history, Detector.daily())
            .within(new Span(now.minus(shown), Instant.MAX))
            .explaining(edition, current())
            .madeAt(now)
            .live()
            .html();
    return new Page(200, "text/html; charset=utf-8", html);
  }

  /** Approvals change without a restart. While the file cannot be read, the page names none. */
  private @Nullable PeerFile current() {
    try {
      return PeerFile.read(peer.path());
    } catch (ConfigException e) {
      return null;
    }
  }

  @Override
  public void close() {
    maker.shutdownNow();
  }
}
