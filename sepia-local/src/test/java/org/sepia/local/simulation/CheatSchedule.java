package org.sepia.local.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.SetMultimap;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.sepia.daemon.internal.Node;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.daemon.Decisions;
import org.sepia.inputpeer.internal.daemon.InputNode;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.feed.Feed;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.privacypeer.internal.agreement.Ledger;
import org.sepia.privacypeer.internal.daemon.Assignment;
import org.sepia.privacypeer.internal.daemon.PrivacyNode;
import org.sepia.protocols.Distinct;
import org.sepia.protocols.Sum;
import org.sepia.results.internal.store.Conclusion;

/** Three windows of a federation in which one privacy peer misbehaves, is distrusted or is lost. */
final class CheatSchedule implements AutoCloseable {
  private static final long END = 140_000;

  final EventQueue time;
  final Map<String, Host> hosts = new TreeMap<>();

  /** By input peer, window and job: how it last stood. */
  final Map<List<Object>, Conclusion> conclusions = new HashMap<>();

  /** The privacy peer that the input peer a distrusts, or does not reach. */
  Set<String> distrusted = Set.of();

  Set<String> unreached = Set.of();

  /** The privacy peer to which the input peer e gives shares of another sharing. */
  Set<String> misled = Set.of();

  Consumer<Assignment> onAttempt = assignment -> {};

  private final Editions editions;
  private final List<String> privacyPeers;
  private final SimulatedNetwork wires;
  private final Map<Instant, Map<String, UUID>> rosters = new HashMap<>();
  private final Map<Instant, Ledger.Verdict> verdicts = new HashMap<>();
  private final SetMultimap<Instant, String> reachedByVictim = HashMultimap.create();
  private String cheat = "";
  private Liar liar = new Liar("", Liar.Lie.NONE);

  CheatSchedule(long seed, Edition edition) {
    time = new EventQueue(seed);
    editions = SimulatedEditions.editions(edition, false);
    privacyPeers = edition.privacyPeers();
    wires = new SimulatedNetwork(time, this::tap);
    Committees committees = new Committees(time, wires, this::began);
    for (String name : Iterables.concat(privacyPeers, edition.inputPeers())) {
      Host host =
          new Host(
              name,
              time,
              wires,
              editions,
              privacyPeers.contains(name)
                  ? (self, environment) ->
                      new PrivacyNode(
                          environment, self.database, self.state, committees.at(self), false)
                  : this::inputNode);
      privacyPeers.stream()
          .filter(hosts::containsKey)
          .forEach(other -> wires.lay(host, hosts.get(other)));
      hosts.put(name, host);
    }
  }

  void corrupt(String privacyPeer, Liar.Lie lie, boolean tampers) {
    time.tell(privacyPeer + " cheats: " + lie + (tampers ? ", and in the computation" : ""));
    cheat = privacyPeer;
    liar = new Liar(privacyPeer, lie);
    hosts.get(privacyPeer).tampers = tampers;
  }

  private Node inputNode(Host host, NodeEnvironment environment) {
    Decisions decisions =
        new Decisions() {
          @Override
          public Map<String, String> get() {
            return editions.all().get(0).jobs().stream()
                .collect(Collectors.toMap(JobTerms::name, JobTerms::approval));
          }

          @Override
          public Set<String> distrusted() {
            return host.name.equals(Liar.VICTIM) ? distrusted : Set.of();
          }
        };
    Feed feed = batch -> Optional.of(SimulatedEditions.reading(host.name, batch));
    return new InputNode(
        environment,
        new InputJournal(host.database, host.state),
        decisions,
        Map.of("flows", feed),
        conclusion -> concluded(host.name, conclusion));
  }

  private PeerMessage tap(Host from, Host to, PeerMessage message) {
    Batch batch = editions.find(message.batch()).orElseThrow();
    if (message instanceof PeerMessage.Receipt
        && to.name.equals(Liar.VICTIM)
        && !rosters.containsKey(batch.start())) {
      reachedByVictim.put(batch.start(), from.name);
    } else if (message instanceof PeerMessage.Submission && from.name.equals(Liar.VICTIM)) {
      assertThat(distrusted).doesNotContain(to.name);
      return unreached.contains(to.name) ? new PeerMessage.Abstention(batch.id()) : message;
    } else if (message instanceof PeerMessage.Submission submission
        && from.name.equals("e")
        && misled.contains(to.name)) {
      return new PeerMessage.Submission(
          batch.id(),
          submission.id(),
          SimulatedEditions.reading("e", batch)
              .share(batch)
              .shares()
              .get(privacyPeers.indexOf(to.name)));
    }
    return from.name.equals(cheat) ? liar.rewrite(message, to.name) : message;
  }

  private void began(Assignment assignment) {
    onAttempt.accept(assignment);
    Ledger ledger = assignment.ledger();
    Instant window = assignment.batch().start();
    if (!assignment.self().equals(cheat)) {
      assertThat(ledger.roster())
          .as("the one roster")
          .isEqualTo(rosters.computeIfAbsent(window, unused -> ledger.roster()));
      if (ledger.verdict() != null) {
        assertThat(ledger.verdict())
            .as("the one verdict")
            .isEqualTo(verdicts.computeIfAbsent(window, unused -> ledger.verdict()));
        assertThat(ledger.verdict().faults().keySet())
            .as("those who are blamed")
            .isSubsetOf(misled.isEmpty() ? Set.of() : Set.of("e"));
        assertThat(
                distrusted.contains(assignment.self())
                    && Ledger.needed(ledger.roster(), ledger.verdict()).containsKey(Liar.VICTIM))
            .as("a distrusted peer at work on a's shares")
            .isFalse();
      }
    }
  }

  private void concluded(String inputPeer, Conclusion conclusion) {
    Batch batch = conclusion.batch();
    conclusions.put(List.of(inputPeer, batch.start(), conclusion.job().name()), conclusion);
    if (conclusion instanceof Conclusion.Failed failed) {
      // What the cheat says may be quoted, under its name.
      assertThat(failed.reason().replace(cheat + ": Disqualified: a.", ""))
          .doesNotContain("Disqualified: a", "waits for a");
    } else if (conclusion instanceof Conclusion.Computed computed) {
      List<String> inputs = computed.outcome().inputs();
      if (privacyPeers.stream()
          .allMatch(
              name -> name.equals(cheat) || reachedByVictim.containsEntry(batch.start(), name))) {
        assertThat(inputs).as("the inputs, when a reached every honest peer").contains(Liar.VICTIM);
      }
      List<Long> totals =
          new ArrayList<>(Collections.nCopies(SimulatedEditions.INPUT_PEERS.size(), 0L));
      inputs.forEach(input -> totals.set(SimulatedEditions.bucket(input, batch), 1L));
      assertThat(computed.result().value())
          .isIn(new Sum.Totals(totals, null), new Distinct.Count(inputs.size(), true, null));
    }
  }

  /** Crashes and cuts among the privacy peers, just after windows end. */
  void addOutages() {
    wires.weather(time.oneOf(List.of(20L, 200L)), time.oneOf(List.of(0.0, 0.02)));
    for (int i = time.luck.nextInt(5); i > 0; i--) {
      Host host = hosts.get(time.oneOf(privacyPeers));
      Host other = hosts.get(time.oneOf(privacyPeers));
      long millis = 1 + time.luck.nextLong(6000);
      time.after(
          10_000 * time.luck.nextLong(1, 4) + time.luck.nextLong(2500),
          () -> {
            if (other.equals(host) || time.chance(0.6)) {
              host.crash();
              time.after(millis, host::start);
            } else {
              wires.cut(host, other, millis);
            }
          });
    }
  }

  /** Returns how each job ended for each input peer in each window. */
  Collection<Conclusion> run() {
    hosts.values().forEach(Host::start);
    try {
      time.runUntil(END);
      assertThat(conclusions)
          .as("an ending of everything")
          .hasSize(SimulatedEditions.INPUT_PEERS.size() * SimulatedEditions.WINDOWS * 2);
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(e.getMessage() + "\n" + time.story(), e);
    }
    return conclusions.values();
  }

  List<String> problems(String name) {
    List<String> problems = new ArrayList<>();
    hosts.get(name).now(node -> problems.addAll(node.problems()));
    return problems;
  }

  @Override
  public void close() throws IOException {
    for (Host host : hosts.values()) {
      host.close();
    }
  }
}
