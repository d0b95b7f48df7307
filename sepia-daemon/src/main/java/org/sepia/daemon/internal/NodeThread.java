package org.sepia.daemon.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.status.StatusFile;
import org.sepia.daemon.internal.store.DamagedJournalException;
import org.sepia.daemon.internal.store.StorageException;
import org.sepia.net.internal.message.MessageListener;
import org.sepia.net.internal.message.PeerMessage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one thread that calls a node, and what becomes of the exceptions it throws. */
@SuppressWarnings("FutureReturnValueIgnored") // every task is guarded
final class NodeThread implements Executor, MessageListener, AutoCloseable {
  /** What the node last said of itself. */
  record Report(Instant at, Map<String, Object> status, List<String> problems) {}

  private record Failure(String sentence, Instant at) {}

  private static final Logger LOG = LoggerFactory.getLogger(NodeThread.class);

  /** How long after its last repeat a failure is shown as a problem, and not logged again. */
  private static final Duration REMEMBERED = Duration.ofMinutes(1);

  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Clock clock;
  private final Runnable fatal;
  private final ScheduledThreadPoolExecutor executor;
  private volatile @Nullable Thread thread;
  private volatile Report report;
  private @Nullable Node node;
  private boolean closed;
  private volatile boolean broken;
  private volatile boolean journalDamaged;

  /** The latest of each kind, by the place that threw it. */
  private final Map<String, Failure> failures = new LinkedHashMap<>();

  NodeThread(Clock clock, Runnable fatal) {
    this.clock = clock;
    this.fatal = fatal;
    this.report = new Report(clock.instant(), Map.of(), List.of());
    this.executor =
        new ScheduledThreadPoolExecutor(
            1,
            new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sepia-node").build(),
            new ThreadPoolExecutor.DiscardPolicy());
  }

  /** Makes the node, throwing whatever that throws, and starts ticking. */
  void start(Supplier<Node> maker) {
    try {
      CompletableFuture.runAsync(
              () -> {
                thread = Thread.currentThread();
                closed = true; // and stays so for the tasks of a node that fails half-way
                node = maker.get();
                closed = false;
                guard(this::ask);
              },
              executor)
          .join();
    } catch (CompletionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw e;
    }
    repeat(() -> node().tick(), Node.TICK);
    repeat(this::ask, PeriodicTasks.PERIOD.dividedBy(2));
  }

  private void repeat(Runnable task, Duration period) {
    executor.scheduleWithFixedDelay(() -> run(task), 0, period.toMillis(), TimeUnit.MILLISECONDS);
  }

  private Node node() {
    return requireNonNull(node);
  }

  /** A deep copy, as the node goes on changing what it returned. */
  private void ask() {
    report =
        new Report(
            clock.instant(), StatusFile.plain(node().status()), List.copyOf(node().problems()));
  }

  boolean isCurrent() {
    return Thread.currentThread().equals(thread);
  }

  @Override
  public void execute(Runnable task) {
    executor.execute(() -> run(task));
  }

  private void run(Runnable task) {
    if (!closed && !broken) {
      guard(task);
    }
  }

  /** Runs a task of the node's on the caller's thread. After an Error nothing can be relied on. */
  void guard(Runnable task) {
    try {
      task.run();
    } catch (DamagedJournalException e) {
      broken = true;
      if (!journalDamaged) {
        journalDamaged = true;
        LOG.error("{}", e.getMessage());
      }
      fatal.run();
    } catch (RuntimeException e) {
      remember(e);
    } catch (Error e) {
      broken = true;
      // An executor would swallow it, and there may be no memory left for an orderly stop.
      Thread.UncaughtExceptionHandler process = Thread.getDefaultUncaughtExceptionHandler();
      if (e instanceof OutOfMemoryError && process != null) {
        process.uncaughtException(Thread.currentThread(), e);
      }
      fatal.run();
      LOG.error(
          e instanceof OutOfMemoryError
              ? "The heap ran out, so the peer stops; give Java more with -Xmx in SEPIA_JAVA_OPTS."
              : "The peer cannot go on; start it again.",
          e);
    }
  }

  boolean foundJournalDamaged() {
    return journalDamaged;
  }

  private synchronized void remember(RuntimeException e) {
    boolean worded = e instanceof StorageException;
    String sentence =
        worded
            ? String.valueOf(e.getMessage())
            : "The peer failed unexpectedly (" + e + "); its log shows where.";
    forgetOld();
    String kind = e.getClass() + " " + Arrays.stream(e.getStackTrace()).limit(1).toList();
    if (failures.put(kind, new Failure(sentence, clock.instant())) == null) {
      LOG.error(sentence, worded ? null : e);
    }
  }

  private void forgetOld() {
    Instant now = clock.instant();
    failures.values().removeIf(failure -> !now.isBefore(failure.at().plus(REMEMBERED)));
  }

  Map<String, Object> status() {
    return report.status();
  }

  /** The node's own problems, and those that it is in no state to tell. */
  synchronized List<String> problems() {
    Report last = report;
    List<String> all = new ArrayList<>(last.problems());
    forgetOld();
    failures.values().forEach(failure -> all.add(failure.sentence()));
    if (clock.instant().isAfter(last.at().plus(PATIENCE))) {
      all.add(
          "The peer has been stuck since %s; check its disk, and restart it.".formatted(last.at()));
    }
    return all;
  }

  @Override
  public void linked(String member) {
    node().linked(member);
  }

  @Override
  public void unlinked(String member, String sentence) {
    node().unlinked(member, sentence);
  }

  @Override
  public void received(String member, PeerMessage message) {
    node().received(member, message);
  }

  /** Closes the node after the tasks that are waiting. Later ones are dropped. */
  @Override
  public void close() {
    executor.execute(
        () -> {
          closed = true;
          if (node != null) {
            guard(node::close);
          }
        });
    executor.shutdown();
    if (!Uninterruptibles.awaitTerminationUninterruptibly(executor, PATIENCE)) {
      LOG.warn("The peer is stuck, and is stopped without waiting for it.");
    }
  }
}
