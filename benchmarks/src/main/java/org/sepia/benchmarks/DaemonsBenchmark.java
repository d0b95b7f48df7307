package org.sepia.benchmarks;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.inputpeer.InputPeer;
import org.sepia.inputpeer.internal.daemon.Delivery;
import org.sepia.inputpeer.internal.daemon.ManualSubmission;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.protocol.Input;

/**
 * One window of a verified correlation among 33 input peers, with each privacy peer a process that
 * has a heap of 512 MiB. The input peers are threads here: they share their generated events in
 * turn, and all send at once when the window has ended. It fails unless the result is exact.
 */
public final class DaemonsBenchmark {
  private static final String JOB = "scanners";
  private static final int WINDOW_SECONDS = 20;
  private static final List<String> INPUT_PEERS =
      IntStream.range(10, 43).mapToObj(i -> "net" + i).toList();

  /** The deadline is far off, since the privacy peers go on as soon as all have submitted. */
  private static final String FEDERATION =
      """
      format = 2
      name = 'daemons'
      edition = 1
      effective = %s
      window = '%ss'
      deadline = '30m'
      keep-shares = '90m'
      [jobs.%s]
      protocol = 'correlate'
      key-kinds = ['ipv4']
      max-events = %s
      max-weight = %s
      min-peers = %s
      weights = true
      reporters = true
      verify = true
      """;

  private static final Executor THREADS =
      task -> {
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
      };

  private final Path folder;
  private final int events;
  private final boolean kill;
  private final CorrelatedAddresses addresses;
  private final List<WatchedDaemon> daemons = new ArrayList<>();

  private DaemonsBenchmark(Path folder, int events, boolean kill) {
    this.folder = folder;
    this.events = events;
    this.kill = kill;
    addresses = new CorrelatedAddresses(INPUT_PEERS, events);
  }

  /**
   * Takes each input peer's events, by default 150,000. After them, {@code kill} adds a fourth
   * privacy peer, and kills the first while it computes.
   */
  public static void main(String[] args)
      throws IOException, InterruptedException, GeneralSecurityException {
    checkArgument(
        args.length < 2 || (args.length == 2 && args[1].equals("kill")), "Give [EVENTS [kill]].");
    int events = args.length > 0 ? Integer.parseInt(args[0]) : 150_000;
    Path folder = Files.createTempDirectory("sepia-daemons");
    System.err.println("Working in " + folder + ", which is kept on failure.");
    System.setProperty("org.slf4j.simpleLogger.logFile", folder + "/input-peers.log");
    new DaemonsBenchmark(folder, events, args.length == 2).run();
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  private void run() throws IOException, InterruptedException, GeneralSecurityException {
    List<String> privacyPeers = List.of("p", "q", "r", "s").subList(0, kill ? 4 : 3);
    Edition edition = setUp(privacyPeers);
    try {
      for (String name : privacyPeers) {
        daemons.add(new WatchedDaemon(folder, name, 512));
      }
      for (String name : privacyPeers) {
        SepiaProcesses.await(folder.resolve(name + "/state/status.json"));
      }
      System.out.printf(
          Locale.ROOT,
          "| %d x %,d events, %d privacy peers | |%n|---|---|%n",
          INPUT_PEERS.size(),
          events,
          privacyPeers.size());
      Batch batch = new Batch(edition, JOB, edition.timing().windowOf(Instant.now()));
      share(batch);
      Thread.sleep(Math.max(0, Duration.between(Instant.now(), batch.end()).toMillis()));
      String result = compute(batch);
      row("result", "exact, with %,d events", addresses.check(new JsonMapper().readTree(result)));
    } finally {
      for (WatchedDaemon daemon : daemons) {
        daemon.kill();
      }
    }
    for (WatchedDaemon daemon : daemons) {
      row(
          "peak memory of " + daemon.name,
          "%d MiB of heap after a collection, %d MiB resident",
          daemon.peakHeapMib(),
          daemon.peakResidentMib());
    }
  }

  private Edition setUp(List<String> privacyPeers) throws IOException, GeneralSecurityException {
    return BenchmarkFederation.write(
        folder,
        FEDERATION.formatted(
            Instant.ofEpochSecond(Instant.now().getEpochSecond() / WINDOW_SECONDS * WINDOW_SECONDS),
            WINDOW_SECONDS,
            JOB,
            events,
            CorrelatedAddresses.MAX_WEIGHT,
            CorrelatedAddresses.MIN_PEERS),
        privacyPeers,
        INPUT_PEERS);
  }

  /** The first half of {@link InputPeer#submit}, so that only one input is in memory at a time. */
  private void share(Batch batch) {
    long nanos = 0;
    for (int peer = 0; peer < INPUT_PEERS.size(); peer++) {
      Input input = addresses.input(peer);
      long start = System.nanoTime();
      PeerFile file = PeerFile.read(folder.resolve(INPUT_PEERS.get(peer)));
      try (InputJournal journal = InputJournal.open(file.state())) {
        ManualSubmission.submit(
            journal, file, batch, new PeerSetup(file).take(batch, input), Instant.now());
      }
      nanos += System.nanoTime() - start;
    }
    row("a submission to a privacy peer", "at most %.1f MB", batch.size() / 1e6);
    row("an input peer's sharing, beforehand", "%.2f s", nanos / 1e9 / INPUT_PEERS.size());
  }

  /** Returns the result's document. The phases are told by the last privacy peer's attempts. */
  private String compute(Batch batch) throws IOException, InterruptedException {
    long start = System.nanoTime();
    InputPeer first = InputPeer.of(folder.resolve(INPUT_PEERS.get(0)));
    CompletableFuture<String> result =
        CompletableFuture.supplyAsync(() -> first.awaitResult(JOB, batch.start()), THREADS);
    for (String name : INPUT_PEERS.subList(1, INPUT_PEERS.size())) {
      var unused =
          CompletableFuture.runAsync(() -> send(folder.resolve(name), batch), THREADS)
              .whenComplete(
                  (done, failure) -> {
                    if (failure != null) {
                      result.completeExceptionally(failure);
                    }
                  });
    }
    CompletableFuture<Long> end = result.thenApply(unused -> System.nanoTime());
    long verifying = awaitAttempt(1, result);
    long computing = awaitAttempt(2, result);
    long killed = 0;
    if (kill) {
      Thread.sleep((computing - verifying) / 2_000_000);
      killed = System.nanoTime();
      daemons.get(0).kill();
    }
    while (!result.isDone()) {
      watched().attempts(); // fails if it has stopped
      Thread.sleep(1000);
    }
    long ended = end.join();
    long attempts = watched().attempts();
    checkState(!kill || attempts > 2, "The computation ended before the kill; give more events.");
    seconds("from the first submission to the result", ended - start);
    seconds("sending and storing the shares, and agreeing on a roster", verifying - start);
    seconds("the privacy peers' verification and computation", ended - verifying);
    seconds("the verification alone", computing - verifying);
    if (kill) {
      seconds("from the computation's start to the kill", killed - computing);
    }
    row("attempts, of which two are due", "%d", attempts);
    return result.join();
  }

  /** A submit settles for a quorum, and a privacy peer left out would wait for the deadline. */
  private static void send(Path peer, Batch batch) {
    try (InputJournal journal = InputJournal.open(PeerFile.read(peer).state())) {
      while (!Delivery.of(journal, batch).isAnswered()
          && Instant.now().isBefore(batch.deadline())) {
        InputPeer.of(peer).submit(JOB, batch.start(), Input.events(Map.of())); // shared already
      }
    }
  }

  private WatchedDaemon watched() {
    return daemons.get(daemons.size() - 1);
  }

  private long awaitAttempt(int number, CompletableFuture<?> result)
      throws IOException, InterruptedException {
    while (!result.isDone() && watched().attempts() < number) {
      Thread.sleep(200);
    }
    return System.nanoTime();
  }

  private static void seconds(String what, long nanos) {
    row(what, "%.1f s", nanos / 1e9);
  }

  @FormatMethod
  private static void row(String what, @FormatString String format, Object... figures) {
    System.out.println("| " + what + " | " + String.format(Locale.ROOT, format, figures) + " |");
  }
}
