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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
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
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.history.HistoryStore;
import org.sepia.results.internal.store.Json;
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

  /** Enough for a first verdict, however long a job's period is. */
  private static final int LEARNING_WINDOWS = 32;

  private final PeerFile peer;
  private final Path journal;
  private final Function<Database, OwnAudit> audit;
  private final Supplier<Editions> editions;
  private final Clock clock;
  private final Supplier<PageContent> content = Suppliers.memoizeWithExpiration(this::make, FRESH);
  private final ExecutorService maker =
      Executors.newSingleThreadExecutor(
          new ThreadFactoryBuilder().setNameFormat("sepia-report").setDaemon(true).build());

  private LiveReport(
      PeerFile peer,
      Path journal,
      Function<Database, OwnAudit> audit,
      NodeEnvironment environment) {
    this.peer = peer;
    this.journal = journal;
    this.audit = audit;
    editions = environment.editions();
    clock = environment.clock();
  }

  /** For a peer that has a monitor. The log says where the page is. */
  public static Pages serve(
      PeerFile peer,
      Path journal,
      Function<Database, OwnAudit> audit,
      NodeEnvironment environment) {
    InetSocketAddress monitor = requireNonNull(peer.monitor());
    InetAddress address = monitor.getAddress();
    if (address.isLoopbackAddress() || address.isAnyLocalAddress()) {
      String host = address.isAnyLocalAddress() ? "localhost" : InetAddresses.toUriString(address);
      LOG.info("The report is at http://{}:{}/, for this host only.", host, monitor.getPort());
    } else {
      LOG.info(
          "The monitor does not listen on loopback, so it serves no report; use 'sepia report'.");
    }
    return new LiveReport(peer, journal, audit, environment);
  }

  @Override
  public Optional<CompletableFuture<Page>> get(String path) {
    return switch (path) {
      case "/" -> page("text/html; charset=utf-8", Html::of);
      case "/report.json" -> page("application/json", Json::line);
      default -> Optional.empty();
    };
  }

  private Optional<CompletableFuture<Page>> page(String type, Function<PageContent, String> text) {
    return Optional.of(
        CompletableFuture.supplyAsync(() -> new Page(200, type, text.apply(content.get())), maker));
  }

  private PageContent make() {
    Instant now = clock.instant();
    Edition edition = editions.get().atOrLatest(now);
    Duration shown = Comparators.min(SHOWN, edition.timing().window().multipliedBy(MOST_WINDOWS));
    try (Database database = Database.open(journal)) {
      HistoryStore store = new HistoryStore(database);
      // As long again before, for the detector to learn from, or more for a slow job.
      History history =
          store.load(peer.name(), new Span(now.minus(shown.multipliedBy(2)), Instant.MAX));
      List<JobHistory> jobs = new ArrayList<>();
      for (JobHistory job : history.jobs()) {
        Duration needed = Duration.ofSeconds(LEARNING_WINDOWS * job.terms().windowSeconds());
        jobs.add(
            needed.compareTo(shown) <= 0
                ? job
                : store
                    .job(
                        job.name(),
                        new Span(now.minus(shown).minus(needed), job.latest().plusSeconds(1)))
                    .map(
                        longer ->
                            new JobHistory(
                                longer.terms(),
                                longer.timeline(),
                                longer.series(),
                                job.snapshots()))
                    .orElse(job));
      }
      return new Report(new History(history.federation(), history.self(), jobs), Detector.daily())
          .within(new Span(now.minus(shown), Instant.MAX))
          .explaining(edition, current())
          .auditedBy(audit.apply(database))
          .madeAt(now)
          .live()
          .content();
    }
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
