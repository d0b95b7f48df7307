package org.sepia.benchmarks;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.sepia.daemon.internal.Daemon;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.inputpeer.InputPeer;
import org.sepia.inputpeer.internal.daemon.InputNodes;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.inputpeer.internal.lookback.LookBack;
import org.sepia.inputpeer.internal.lookback.LookBackStore;
import org.sepia.net.internal.link.SessionListener;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;
import org.sepia.results.internal.store.Json;

/**
 * One question of 5,000 generated addresses, from the call to the answer. Each privacy peer is a
 * process with a heap of 512 MiB. It fails unless the answer is right.
 */
public final class QuestionBenchmark {
  private static final String FEDERATION =
      """
      format = 2
      name = 'question'
      edition = 1
      effective = 2020-01-01T00:00:00Z
      window = '1h'
      [jobs.seen]
      protocol = 'ask'
      key-kinds = ['ipv4']
      over = '30d'
      max-events = 500000
      min-inputs = 2
      """;
  private static final List<String> PRIVACY_PEERS = List.of("p", "q", "r");
  private static final int HOURS = 30 * 24;
  private static final int ASKED = 5000;

  private final Path folder;

  /**
   * Whether there is one member, a process with a heap of 256 MiB, which has seen 20,000 new
   * addresses an hour.
   */
  private final boolean month;

  private final int keys;
  private final List<String> members;

  private QuestionBenchmark(Path folder, boolean month) {
    this.folder = folder;
    this.month = month;
    keys = month ? 20_000 * HOURS : 500_000;
    members = IntStream.range(10, month ? 11 : 21).mapToObj(i -> "net" + i).toList();
  }

  /** By default 11 members answer, which are daemons in this process; or with {@code month} one. */
  public static void main(String[] args)
      throws IOException, InterruptedException, GeneralSecurityException {
    checkArgument(args.length == 0 || List.of(args).equals(List.of("month")), "Give [month].");
    Path folder = Files.createTempDirectory("sepia-question");
    System.err.println("Working in " + folder + ", which is kept on failure.");
    System.setProperty("org.slf4j.simpleLogger.logFile", folder + "/input-peers.log");
    new QuestionBenchmark(folder, args.length == 1).run();
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  /** An odd factor spreads the numbers over all addresses, one to one. */
  private static Key address(long number) {
    return Key.ipv4((int) (number * 0x9e3779b1L));
  }

  /** A member has seen a run of numbers, which overlaps those of the next four. */
  private long first(int member) {
    return (long) member * keys / 5;
  }

  private void fill(Edition edition, int member) {
    Instant end = edition.timing().windowOf(Instant.now());
    try (LookBack kept = LookBack.of(PeerFile.read(folder.resolve(members.get(member))))) {
      for (long hour = 0; hour < HOURS; hour++) {
        List<Key> seen =
            LongStream.range(
                    first(member) + keys * hour / HOURS, first(member) + keys * (hour + 1) / HOURS)
                .mapToObj(QuestionBenchmark::address)
                .toList();
        kept.keep(
            new Batch(edition, "seen", end.minus(Duration.ofHours(HOURS - hour))),
            edition.jobs(),
            Reading.of(Map.of("seen", Input.events(Maps.toMap(seen, key -> 1L)))));
      }
    }
  }

  private void run() throws IOException, InterruptedException, GeneralSecurityException {
    Edition edition =
        BenchmarkFederation.write(
            folder,
            FEDERATION,
            PRIVACY_PEERS,
            Lists.asList("asker", members.toArray(String[]::new)));
    IntStream.range(0, members.size()).parallel().forEach(member -> fill(edition, member));
    List<WatchedDaemon> processes = new ArrayList<>();
    List<Daemon> daemons = new ArrayList<>();
    try {
      for (String name : Iterables.concat(PRIVACY_PEERS, members)) {
        PeerFile peer = PeerFile.read(folder.resolve(name));
        if (month || PRIVACY_PEERS.contains(name)) {
          processes.add(new WatchedDaemon(folder, name, PRIVACY_PEERS.contains(name) ? 512 : 256));
        } else {
          daemons.add(
              Daemon.start(
                  peer,
                  Clock.systemUTC(),
                  SessionListener.NONE,
                  world -> InputNodes.daemon(new PeerSetup(peer), world)));
        }
        SepiaProcesses.await(peer.state().resolve("status.json"));
      }
      Thread.sleep(3000); // for the links
      ask();
    } finally {
      daemons.forEach(Daemon::close);
      for (WatchedDaemon process : processes) {
        process.kill();
      }
    }
    System.out.printf(
        Locale.ROOT,
        "a member's keys: %,d, in %.0f MB on disk%n",
        keys,
        Files.size(LookBackStore.file(folder.resolve("net10/state"))) / 1e6);
    for (WatchedDaemon process : processes) {
      System.out.printf(
          Locale.ROOT,
          "%s: at most %d MiB of heap after a collection%n",
          process.name,
          process.peakHeapMib());
    }
  }

  private void ask() {
    long stride = (first(members.size()) + keys) / ASKED;
    Map<Key, Long> expected = new HashMap<>();
    for (long i = 0; i < ASKED; i++) {
      long number = i * stride;
      expected.put(
          address(number),
          IntStream.range(0, members.size())
              .filter(member -> number >= first(member) && number < first(member) + keys)
              .count());
    }
    Stopwatch time = Stopwatch.createStarted();
    JsonNode answer =
        Json.parse(InputPeer.of(folder.resolve("asker")).ask("seen", expected.keySet()));
    time.stop();
    Map<Key, Long> given =
        answer
            .get("answers")
            .valueStream()
            .collect(
                Collectors.toMap(
                    row -> Key.parse(row.get("key").asText()), row -> row.get("peers").asLong()));
    expected.values().removeIf(peers -> peers == 0);
    checkState(answer.get("inputs").size() == members.size(), "Some members did not answer.");
    checkState(
        answer.get("incomplete").asBoolean() == month,
        "The answer is wrongly marked, or the hour has changed.");
    checkState(
        month
            ? !given.isEmpty() && expected.entrySet().containsAll(given.entrySet())
            : given.equals(expected),
        "The answer is wrong.");
    System.out.printf(
        Locale.ROOT,
        "answered in %.1f s: %,d of %,d keys that others had seen%n",
        time.elapsed().toMillis() / 1e3,
        given.size(),
        expected.size());
  }
}
