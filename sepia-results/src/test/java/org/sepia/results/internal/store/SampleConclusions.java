package org.sepia.results.internal.store;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.primitives.ImmutableLongArray;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.federation.internal.member.Federation;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.internal.window.Layout;
import org.sepia.internal.window.Outcome;
import org.sepia.mpc.Cost;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.Result;
import org.sepia.protocols.Correlate;
import org.sepia.protocols.Sum;
import org.sepia.results.internal.history.HistoryStore;
import org.sepia.results.internal.history.ResultJournal;

/** Conclusions of a federation with four peers of each role, made up without running a protocol. */
public final class SampleConclusions {
  public static final List<String> ALL = List.of("a", "b", "c", "d");
  public static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  private static final Federation MEMBERS =
      Federation.of(
          Stream.of("p1", "p2", "p3", "p4")
              .map(
                  name ->
                      new Member.PrivacyPeer(
                          name,
                          Identity.generate(name).certificate(),
                          InetSocketAddress.createUnresolved("localhost", 7000 + name.charAt(1))))
              .toList(),
          1,
          ALL.stream()
              .map(name -> new Member.InputPeer(name, Identity.generate(name).certificate()))
              .toList());
  public static final JobTerms TOTAL =
      job("total", "flows", new Sum(), Bounds.vector(3, 100), Map.of());
  public static final JobTerms SCANNERS =
      job(
          "scanners",
          "flows",
          new Correlate(),
          Bounds.events(10, 1000, new KeyFormat(Set.of(Key.Kind.IPV4), 32)),
          Map.of());

  private SampleConclusions() {}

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

  /** With the tables of results alone. */
  public static ResultJournal journal(Database database) {
    database.execute(ResultJournal.SCHEMA + HistoryStore.SCHEMA_2 + ResultJournal.SCHEMA_3);
    return new ResultJournal(database);
  }

  public static Batch batch(Edition edition, int window) {
    return new Batch(edition, "flows", START.plus(edition.timing().window().multipliedBy(window)));
  }

  public static Conclusion sum(Batch batch, JobTerms job, List<String> inputs, long... sums) {
    Outcome outcome = new Outcome(inputs, Map.of(), false, ImmutableLongArray.copyOf(sums));
    return new Conclusion.Computed(
        batch, job, outcome, outcome.read(job.layout().protocol(), job.layout().job(), Cost.NONE));
  }

  /** With a value of the job's protocol. */
  public static Conclusion value(Batch batch, JobTerms job, Object value) {
    return new Conclusion.Computed(
        batch,
        job,
        new Outcome(ALL, Map.of(), false, ImmutableLongArray.of()),
        new Result<>(value, ALL, Map.of(), false, Cost.NONE));
  }

  /** Each key with a weight of 7. */
  public static Conclusion events(Batch batch, int peers, String... keys) {
    return value(
        batch,
        SCANNERS,
        new Correlate.Revealed(
            Stream.of(keys)
                .map(key -> new Correlate.Event(Key.parse(key), peers, 7L, null))
                .toList()));
  }

  /** What a protocol's results are, with its default options. */
  public static ResultShape shape(Protocol<?> protocol) {
    return TypedResult.shape(protocol, TOTAL.layout().job()).orElseThrow();
  }
}
