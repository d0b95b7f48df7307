package org.sepia.inputpeer.internal.daemon;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import com.google.common.primitives.ImmutableLongArray;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.federation.internal.member.Federation;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.feed.Feed;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.inputpeer.internal.lookback.LookBack;
import org.sepia.internal.window.Layout;
import org.sepia.internal.window.Outcome;
import org.sepia.mpc.Cost;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.net.internal.wire.Outcomes;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;
import org.sepia.protocols.Sum;
import org.sepia.results.internal.store.Conclusion;
import org.sepia.results.internal.store.ResultSink;
import org.sepia.results.internal.store.Span;

/** Input peer a, on a clock that stands still, with privacy peers whose messages a test writes. */
public final class InputNodeFixture {
  public static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  static final List<String> PRIVACY_PEERS = List.of("p1", "p2", "p3", "p4");
  private static final List<String> INPUT_PEERS = List.of("a", "b", "c", "d");
  static final Map<String, Identity> KEYS = Maps.toMap(INPUT_PEERS, Identity::generate);
  private static final Federation MEMBERS =
      Federation.of(
          PRIVACY_PEERS.stream()
              .map(
                  name ->
                      new Member.PrivacyPeer(
                          name,
                          Identity.generate(name).certificate(),
                          InetSocketAddress.createUnresolved("localhost", 7000 + name.charAt(1))))
              .toList(),
          1,
          INPUT_PEERS.stream()
              .map(name -> new Member.InputPeer(name, KEYS.get(name).certificate()))
              .toList());
  static final JobTerms TOTAL = job("total", "flows", new Sum(), Bounds.vector(3, 100), Map.of());

  record Sent(String to, PeerMessage message) {}

  final Path state = Jimfs.newFileSystem(Configuration.unix()).getPath("/state");
  final Database database = Database.inMemory();
  final Database kept = Database.inMemory();
  LookBack.Policy policy = LookBack.Policy.NONE;
  final List<Sent> sent = new ArrayList<>();
  final List<Conclusion> conclusions = new ArrayList<>();
  final Map<String, String> approvals = new HashMap<>(Map.of("total", TOTAL.approval()));
  private final Queue<Runnable> tasks = new ArrayDeque<>();
  Editions editions = new Editions(List.of(edition(1, START, 60, TOTAL)));
  Feed feed = batch -> Optional.of(Reading.of(Map.of("total", Input.vector(1, 2, 3))));
  ResultSink sink = conclusions::add;
  Instant now = START;
  InputNode node = start();

  public static JobTerms job(
      String name, String data, Protocol<?> protocol, Bounds bounds, Map<String, String> summary) {
    return new JobTerms(
        name,
        data,
        new Layout(protocol, Job.of(4, bounds).withPrivacyPeers(4, 1)),
        ImmutableSortedMap.copyOf(summary));
  }

  /**
   * The deadline is 20 s after a window's end, its expiry 200 s, and results are kept for a day.
   */
  public static Edition edition(
      int number, Instant effective, int windowSeconds, JobTerms... jobs) {
    Timing timing =
        new Timing(
            Duration.ofSeconds(windowSeconds),
            Duration.ofSeconds(20),
            Duration.ofSeconds(200),
            Duration.ofDays(1));
    return new Edition("test", number, effective, timing, MEMBERS, Map.of(), List.of(jobs));
  }

  private InputNode start() {
    InstantSource source = () -> now;
    InputNode started =
        new InputNode(
            new NodeEnvironment(
                "a",
                () -> editions,
                source.withZone(ZoneOffset.UTC),
                (to, message) -> sent.add(new Sent(to, message)),
                tasks::add,
                tasks::add,
                new PrometheusRegistry()),
            new InputJournal(database, state),
            () -> approvals,
            Map.of("flows", batch -> feed.read(batch)),
            LookBack.in(() -> kept, () -> policy),
            conclusion -> sink.accept(conclusion));
    PRIVACY_PEERS.forEach(started::linked);
    return started;
  }

  /** A crash, and a start at this second. */
  void restartAt(int second) {
    tasks.clear();
    sent.clear();
    now = START.plusSeconds(second);
    node = start();
    runTo(second);
  }

  /** Ticks once a second. */
  void runTo(int second) {
    while (true) {
      node.tick();
      while (!tasks.isEmpty()) {
        tasks.remove().run();
      }
      if (!now.isBefore(START.plusSeconds(second))) {
        return;
      }
      now = now.plusSeconds(1);
    }
  }

  Batch batch(int startSecond) {
    Instant start = START.plusSeconds(startSecond);
    return new Batch(editions.at(start).orElseThrow(), "flows", start);
  }

  <L extends PeerMessage> List<L> sentTo(String peer, Class<L> kind) {
    return sent.stream()
        .filter(one -> one.to().equals(peer))
        .map(Sent::message)
        .filter(kind::isInstance)
        .map(kind::cast)
        .toList();
  }

  List<PeerMessage.Submission> submissions(String peer) {
    return sentTo(peer, PeerMessage.Submission.class);
  }

  void report(String peer, Batch batch, long... sums) {
    byte[] outcome =
        Outcomes.encode(
            new Outcome(List.of("a", "b", "c"), Map.of(), false, ImmutableLongArray.copyOf(sums)));
    node.received(
        peer,
        new PeerMessage.Ending(
            batch.id(), Map.of("total", new PeerMessage.Report(outcome, Cost.NONE)), Map.of()));
  }

  void fail(String peer, Batch batch, String why) {
    node.received(peer, new PeerMessage.Ending(batch.id(), Map.of(), Map.of("total", why)));
  }

  InputJournal journal() {
    return new InputJournal(database, state);
  }

  List<String> audit() {
    return journal().audit().list(Span.ALWAYS, 1000).stream()
        .map(entry -> entry.action() + ": " + entry.detail())
        .toList();
  }
}
