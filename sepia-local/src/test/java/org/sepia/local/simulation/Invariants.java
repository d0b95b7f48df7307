package org.sepia.local.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.store.ShareFiles;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.privacypeer.internal.agreement.Ledger;
import org.sepia.privacypeer.internal.daemon.Assignment;
import org.sepia.protocols.Distinct;
import org.sepia.protocols.Sum;
import org.sepia.results.internal.store.Conclusion;

/** Watches every message, attempt and conclusion, and fails at the first that breaks a promise. */
final class Invariants {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Editions editions;
  private final Editions amended;

  // By the start of the window, whatever the edition.
  private final Map<Instant, Map<String, UUID>> rosters = new HashMap<>();
  private final Map<Instant, Set<String>> verdicts = new HashMap<>();
  private final SetMultimap<Instant, String> checkers = HashMultimap.create();
  private final Map<Instant, List<String>> counted = new HashMap<>();
  private final Map<List<Object>, Set<String>> receipts = new HashMap<>();
  private final Map<List<Object>, Conclusion> conclusions = new HashMap<>();

  /** Hosts whose memory was taken from them, so that they cannot be held to what they had done. */
  final Set<String> restored = new HashSet<>();

  final Set<String> cheats = new HashSet<>();
  int attempts;

  Invariants(Editions editions, Editions amended) {
    this.editions = editions;
    this.amended = amended;
  }

  Batch batchOf(PeerMessage message) {
    return editions.find(message.batch()).or(() -> amended.find(message.batch())).orElseThrow();
  }

  void sent(Host from, Host to, PeerMessage message) {
    Batch batch = batchOf(message);
    if (message instanceof PeerMessage.Receipt receipt) {
      assertThat(new ShareFiles(from.state).read(batch, to.name, receipt.id()))
          .as("acknowledged shares")
          .isPresent();
      receipts
          .computeIfAbsent(List.of(batch.id(), to.name, receipt.id()), unused -> new HashSet<>())
          .add(from.name);
    } else if (message instanceof PeerMessage.Coordination coordination) {
      readCoordination(from, batch, coordination);
    }
  }

  private void readCoordination(Host from, Batch batch, PeerMessage.Coordination coordination) {
    JsonNode note;
    try {
      note = JSON.readTree(coordination.body());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    JsonNode roster = note.findPath("roster");
    if (roster.isObject()) {
      agree(rosters, batch, ids(roster), "roster");
    }
    note.findPath("checkedBy").forEach(name -> checkers.put(batch.start(), name.asText()));
    JsonNode held = note.findPath("held");
    if (held.isObject() && !restored.contains(from.name)) {
      for (String input : SimulatedEditions.INPUT_PEERS) {
        if (!held.has(input)) {
          assertThat(receivers(batch, input))
              .as("those who still hold what they acknowledged")
              .doesNotContain(from.name);
        }
      }
    }
  }

  private static Map<String, UUID> ids(JsonNode object) {
    Map<String, UUID> ids = new TreeMap<>();
    object
        .properties()
        .forEach(entry -> ids.put(entry.getKey(), UUID.fromString(entry.getValue().asText())));
    return ids;
  }

  void began(Assignment assignment) {
    attempts++;
    Ledger ledger = assignment.ledger();
    agree(rosters, assignment.batch(), ledger.roster(), "roster");
    if (ledger.verdict() != null) {
      agree(verdicts, assignment.batch(), ledger.verdict().disqualified().keySet(), "verdict");
      assertThat(ledger.verdict().checkedBy())
          .as("the members whose shares were verified")
          .filteredOn(ledger.attempt().committee()::containsKey)
          .hasSizeGreaterThan(assignment.batch().edition().members().threshold());
    }
  }

  private static <T> void agree(Map<Instant, T> seen, Batch batch, T value, String what) {
    assertThat(value)
        .as("the one %s of the %s", what, batch)
        .isEqualTo(seen.computeIfAbsent(batch.start(), unused -> value));
  }

  void concluded(String inputPeer, Conclusion conclusion) {
    Batch batch = conclusion.batch();
    conclusions.put(List.of(inputPeer, batch.start(), conclusion.job().name()), conclusion);
    if (conclusion instanceof Conclusion.Computed computed) {
      List<String> inputs = computed.outcome().inputs();
      agree(counted, batch, inputs, "set of inputs");
      assertThat(inputs).hasSizeGreaterThanOrEqualTo(3).doesNotHaveDuplicates();
      Set<String> disqualified = computed.outcome().disqualified().keySet();
      assertThat(cheats).containsAll(disqualified);
      assertThat(Sets.union(Set.copyOf(inputs), disqualified))
          .isEqualTo(rosters.get(batch.start()).keySet());
      List<Long> totals =
          new ArrayList<>(Collections.nCopies(SimulatedEditions.INPUT_PEERS.size(), 0L));
      inputs.forEach(input -> totals.set(SimulatedEditions.bucket(input, batch), 1L));
      assertThat(computed.result().value())
          .isIn(new Sum.Totals(totals, null), new Distinct.Count(inputs.size(), true, null));
    }
  }

  /** The privacy peers that have acknowledged a submission of this input peer. */
  Set<String> receivers(Batch batch, String input) {
    Set<String> all = new HashSet<>();
    receipts.forEach(
        (key, peers) -> {
          if (key.subList(0, 2).equals(List.of(batch.id(), input))) {
            all.addAll(peers);
          }
        });
    return all;
  }

  /** The privacy peers that took part in the verdict, or none if there is none. */
  Set<String> checkers(Batch batch) {
    return checkers.get(batch.start());
  }

  Map<String, UUID> roster(Batch batch) {
    return rosters.getOrDefault(batch.start(), Map.of());
  }

  @Nullable Conclusion conclusion(String inputPeer, Batch batch, JobTerms job) {
    return conclusions.get(List.of(inputPeer, batch.start(), job.name()));
  }

  /** What every privacy peer has acknowledged is in the roster, if the window has one. */
  void checkRosters() {
    receipts.forEach(
        (key, peers) -> {
          Map<String, UUID> roster = rosters.get(((BatchId) key.get(0)).start());
          if (roster != null && peers.size() == editions.latest().privacyPeers().size()) {
            assertThat(roster)
                .as("the roster of the %s", key.get(0))
                .containsEntry((String) key.get(1), (UUID) key.get(2));
          }
        });
  }
}
