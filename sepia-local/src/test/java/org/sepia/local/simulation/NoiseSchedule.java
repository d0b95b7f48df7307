package org.sepia.local.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Range;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Table;
import com.google.common.collect.TreeMultiset;
import com.google.common.primitives.ImmutableLongArray;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.sepia.daemon.internal.Node;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.config.BudgetLimit;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.SubmissionId;
import org.sepia.inputpeer.internal.daemon.InputNode;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.feed.Feed;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.inputpeer.internal.lookback.LookBack;
import org.sepia.internal.window.Outcome;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.net.internal.wire.Outcomes;
import org.sepia.privacypeer.internal.daemon.Assignment;
import org.sepia.privacypeer.internal.daemon.AssignmentExecutor;
import org.sepia.privacypeer.internal.daemon.PrivacyNode;
import org.sepia.protocol.Input;
import org.sepia.protocol.Noise;
import org.sepia.results.internal.store.Conclusion;

/**
 * One seeded life of a federation with noisy jobs in three editions. Any peer may crash or be put
 * back from a backup, and attempts are thrown away after their values were opened.
 */
final class NoiseSchedule implements AutoCloseable {
  private static final List<String> INPUT_PEERS = List.of("a", "b", "c", "d");
  private static final List<String> PRIVACY_PEERS = List.of("p1", "p2", "p3", "p4");
  private static final long FAULTS_UNTIL = 80_000;
  private static final long END = 110_000;

  /**
   * Of a and b, who could spend 6 in that time under the first edition, and more under the second.
   */
  private static final BudgetLimit LIMIT = new BudgetLimit(3.0, Duration.ofSeconds(40));

  private static final String JOBS =
      """
      [jobs]
      each = {protocol = "sum", data = "flows", length = 4, max-value = 9, min-inputs = 2, epsilon = %s, sensitivity = 1000}
      %s = {protocol = "distinct", data = "flows", length = 4, max-value = 9, min-inputs = 2, epsilon = 1, sensitivity = 1000, every = "20s"}
      """;

  private static final Editions PASSIVE = editions("");
  private static final Editions ACTIVE = editions("security = 'active'\n");

  private static Editions editions(String top) {
    return new Editions(
        List.of(
            SpanSchedule.edition(1, 0, top + JOBS.formatted(1, "slow")),
            SpanSchedule.edition(2, 40, top + JOBS.formatted(1.5, "renamed")),
            SpanSchedule.edition(3, 80, top)));
  }

  /** What a schedule has exercised. */
  final Multiset<String> tally = TreeMultiset.create();

  private final Editions editions;
  private final EventQueue time;
  private final SimulatedNetwork wires;
  private final Path folder;
  private final Map<String, Host> hosts = new TreeMap<>();
  private final Map<String, Database> kept = new TreeMap<>();
  private final Map<List<Object>, ImmutableLongArray> values = new HashMap<>();
  private final SetMultimap<List<Object>, Set<String>> committees = HashMultimap.create();

  /**
   * By input peer, the epsilon of each batch and job of which it has sent shares, and when that
   * fell due.
   */
  private final Table<String, List<Object>, Map.Entry<Instant, Double>> shared =
      HashBasedTable.create();

  /** By input peer, the results for which it sent shares before it was last restored. */
  private final SetMultimap<String, List<Object>> forgotten = HashMultimap.create();

  private final Map<List<Object>, List<String>> rosters = new HashMap<>();

  NoiseSchedule(long seed, Path folder) {
    this.folder = folder;
    editions = seed % 4 == 1 ? ACTIVE : PASSIVE;
    time = new EventQueue(seed);
    wires = new SimulatedNetwork(time, this::tap);
    Committees all = new Committees(time, wires, assignment -> {});
    for (String name : Iterables.concat(PRIVACY_PEERS, INPUT_PEERS)) {
      Host host =
          new Host(
              name,
              time,
              wires,
              editions,
              PRIVACY_PEERS.contains(name)
                  ? (self, environment) ->
                      new PrivacyNode(
                          environment, self.database, self.state, watched(all.at(self)), false)
                  : this::inputNode);
      PRIVACY_PEERS.stream()
          .filter(hosts::containsKey)
          .forEach(other -> wires.lay(host, hosts.get(other)));
      hosts.put(name, host);
    }
  }

  private AssignmentExecutor watched(AssignmentExecutor executor) {
    return (assignment, done) ->
        executor.start(
            assignment,
            product -> {
              product
                  .reports()
                  .forEach(
                      (job, report) -> opened(assignment, job, Outcomes.decode(report.outcome())));
              boolean drops =
                  !product.reports().isEmpty() && time.millis() < FAULTS_UNTIL && time.chance(0.2);
              done.accept(
                  drops
                      ? Committees.failed(
                          List.copyOf(product.reports().keySet()), assignment.self() + " lost it.")
                      : product);
            });
  }

  private void opened(Assignment assignment, String job, Outcome outcome) {
    List<Object> result = List.of(job, assignment.batch().start());
    assertThat(values.computeIfAbsent(result, unused -> outcome.opened()))
        .as("the one value of %s", result)
        .isEqualTo(outcome.opened());
    assertThat(rosters.computeIfAbsent(result, unused -> outcome.inputs()))
        .as("the one roster of %s", result)
        .isEqualTo(outcome.inputs());
    Set<String> committee = assignment.ledger().attempt().committee().keySet();
    if (committees.put(result, Set.copyOf(committee)) && committees.get(result).size() > 1) {
      tally.add("another committee");
    }
    tally.add(assignment.batch().edition().isActive() ? "opened, active" : "opened");
  }

  private Node inputNode(Host host, NodeEnvironment environment) {
    Map<String, String> approvals = new HashMap<>();
    editions
        .all()
        .forEach(
            edition ->
                edition
                    .jobs()
                    .forEach(
                        job -> approvals.merge(job.name(), job.approval(), (a, b) -> a + " " + b)));
    InputJournal journal = new InputJournal(host.database, host.state);
    journal.budget().limitBy(() -> isLimited(host.name) ? LIMIT : BudgetLimit.NONE);
    Input ones = Input.vector(1, 1, 1, 1);
    Instant started = environment.clock().instant();
    // Like a live feed it has nothing from before its start, so no lost charge is simply made
    // again.
    Feed feed =
        batch ->
            Optional.of(Reading.of(Map.of("each", ones, "slow", ones, "renamed", ones)))
                .filter(unused -> batch.end().isAfter(started));
    Database lookBack = kept.computeIfAbsent(host.name, name -> Database.inMemory());
    return new InputNode(
        environment,
        journal,
        () -> approvals,
        Map.of("flows", feed),
        LookBack.in(() -> lookBack, () -> LookBack.Policy.NONE),
        conclusion -> {
          if (conclusion instanceof Conclusion.Computed computed) {
            tally.add(
                computed.outcome().inputs().stream().anyMatch(NoiseSchedule::isLimited)
                    ? "within a budget"
                    : "budgets spent");
          }
        });
  }

  private static boolean isLimited(String name) {
    return name.equals("a") || name.equals("b");
  }

  private PeerMessage tap(Host from, Host to, PeerMessage message) {
    if (message instanceof PeerMessage.Submission submission && isLimited(from.name)) {
      Batch batch = editions.find(message.batch()).orElseThrow();
      for (JobTerms job : batch.jobs()) {
        if (SubmissionId.covers(submission.id(), batch, job)) {
          List<Object> result = List.of(job.name(), batch.start());
          shared.put(
              from.name, result, Map.entry(batch.due(), job.job().getDecimal(Noise.EPSILON)));
          forgotten.remove(from.name, result);
        }
      }
      Collection<Map.Entry<Instant, Double>> charges =
          Maps.filterKeys(shared.row(from.name), result -> !isRefundable(from.name, result))
              .values();
      for (Map.Entry<Instant, Double> last : charges) {
        Range<Instant> period =
            Range.openClosed(last.getKey().minus(LIMIT.period()), last.getKey());
        assertThat(
                charges.stream()
                    .filter(each -> period.contains(each.getKey()))
                    .mapToDouble(Map.Entry::getValue)
                    .sum())
            .as("what %s has spent in %s", from.name, period)
            .isLessThanOrEqualTo(LIMIT.epsilon());
      }
    }
    return message;
  }

  /**
   * Shares that missed the roster are in no value, since a result has only one. A peer that was
   * restored cannot tell them from shares that it never sent, and gets both charges back.
   */
  private boolean isRefundable(String name, List<Object> result) {
    return forgotten.containsEntry(name, result)
        && !rosters.getOrDefault(result, INPUT_PEERS).contains(name);
  }

  private void strike() {
    Host host = hosts.get(time.oneOf(time.chance(0.5) ? PRIVACY_PEERS : List.of("a", "b")));
    long millis = 1 + time.luck.nextLong(time.chance(0.3) ? 1000 : 25_000);
    if (time.chance(0.5)) {
      host.crash();
      time.after(millis, host::start);
    } else {
      restore(host, millis);
    }
  }

  private void restore(Host host, long millis) {
    host.backUp(folder);
    time.after(
        millis,
        () -> {
          host.restore(folder);
          forgotten.putAll(host.name, shared.row(host.name).keySet());
          // Cut off, an input peer cannot learn from the results what it has shared.
          PRIVACY_PEERS.stream()
              .filter(other -> isLimited(host.name))
              .forEach(other -> wires.cut(host, hosts.get(other), 12_000));
          time.after(500, host::start);
        });
  }

  void run() {
    hosts.values().forEach(Host::start);
    wires.weather(time.oneOf(List.of(20L, 200L)), time.oneOf(List.of(0.0, 0.02)));
    for (int i = time.luck.nextInt(4, 10); i > 0; i--) {
      time.after(5000 * time.luck.nextLong(1, 14) + time.luck.nextLong(1500), this::strike);
    }
    time.after(4000, () -> restore(hosts.get("a"), 22_000)); // once it has spent its budget
    time.runUntil(END);
  }

  String story() {
    return time.story();
  }

  @Override
  public void close() throws IOException {
    for (Host host : hosts.values()) {
      host.close();
    }
    kept.values().forEach(Database::close);
  }
}
