package org.sepia.cli.internal.demo;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import com.google.common.primitives.ImmutableLongArray;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.internal.window.Outcome;
import org.sepia.local.internal.demo.DemoNetwork;
import org.sepia.local.internal.demo.DemoTraffic;
import org.sepia.local.internal.demo.PlantedEvents;
import org.sepia.local.internal.loopback.LocalFederation;
import org.sepia.mpc.ComputationException;
import org.sepia.protocol.Input;
import org.sepia.protocol.Result;
import org.sepia.protocols.Sum;
import org.sepia.results.internal.analysis.History;
import org.sepia.results.internal.history.HistoryStore;
import org.sepia.results.internal.history.LocalValue;
import org.sepia.results.internal.store.Conclusion;

/**
 * Computes the demo's windows, and keeps what a member's input peer would: its own values, and the
 * results it received. Nothing else of the other networks reaches its history.
 */
public final class DemoWeek {
  /** One window waits for its rounds most of the time, so several share the cores. */
  private static final int SIDE_BY_SIDE = 6;

  /** What one member holds afterwards. */
  public record Seen(Edition edition, History history) {}

  /** One job in one window; {@code local} is null if the viewer was absent. */
  private record Ended(Conclusion.Computed conclusion, @Nullable LocalValue local) {}

  private final DemoTraffic traffic;
  private final DemoNetwork viewer;
  private final LocalFederation federation;
  private final Edition edition;

  private DemoWeek(DemoTraffic traffic, DemoNetwork viewer, LocalFederation federation) {
    this.traffic = traffic;
    this.viewer = viewer;
    this.federation = federation;
    edition = DemoJobs.edition(federation.federation());
  }

  /**
   * Runs these windows, which ascend, through the real peers over TLS.
   *
   * @param done is told how many windows have ended
   */
  public static Seen run(
      DemoTraffic traffic, DemoNetwork viewer, List<Integer> windows, IntConsumer done) {
    try (LocalFederation federation =
        LocalFederation.builder().inputPeers(DemoNetwork.peerNames()).start()) {
      return new DemoWeek(traffic, viewer, federation).run(windows, done);
    }
  }

  private Seen run(List<Integer> windows, IntConsumer done) {
    ExecutorService threads = Executors.newFixedThreadPool(SIDE_BY_SIDE);
    try (Database database = Database.inMemory()) {
      Queue<Future<List<Ended>>> pending = new ArrayDeque<>();
      windows.forEach(window -> pending.add(threads.submit(() -> compute(window))));
      database.execute(HistoryStore.SCHEMA);
      HistoryStore store = new HistoryStore(database);
      // In order, since the first result decides which ports get a series.
      while (!pending.isEmpty()) {
        await(pending.remove()).forEach(ended -> keep(ended, store));
        done.accept(windows.size() - pending.size());
      }
      return new Seen(edition, store.load(viewer.peerName()));
    } finally {
      threads.shutdownNow();
    }
  }

  private List<Ended> compute(int window) throws BadInputException {
    Map<String, Map<JobTerms, Input>> present = DemoJobs.inputs(traffic, window);
    Batch batch = new Batch(edition, DemoJobs.DATA, PlantedEvents.start(window));
    List<Ended> ended = new ArrayList<>();
    for (JobTerms job : DemoJobs.ALL) {
      Map<String, Input> inputs =
          Maps.transformValues(present, all -> requireNonNull(all.get(job)));
      Result<?> result =
          federation.run(job.layout().protocol(), job.layout().job(), inputs).result();
      Input ours = inputs.get(viewer.peerName());
      ended.add(
          new Ended(
              new Conclusion.Computed(batch, job, outcome(result), result),
              ours == null ? null : LocalValue.of(batch, job, ours)));
    }
    return ended;
  }

  /** A history reads the opened values of a sum alone, and they are its totals. */
  private static Outcome outcome(Result<?> result) {
    List<Long> opened = result.value() instanceof Sum.Totals totals ? totals.values() : List.of();
    return new Outcome(
        result.inputs(),
        result.disqualified(),
        result.clipped(),
        ImmutableLongArray.copyOf(opened));
  }

  private static void keep(Ended ended, HistoryStore store) {
    LocalValue local = ended.local();
    if (local != null) {
      store.keep(ended.conclusion().batch(), ended.conclusion().job(), local);
    }
    store.put(ended.conclusion());
  }

  private static <T> T await(Future<T> future) {
    try {
      return future.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ComputationException("The demo was interrupted.", e);
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e.getCause());
    }
  }
}
