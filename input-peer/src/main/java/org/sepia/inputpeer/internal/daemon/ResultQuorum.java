package org.sepia.inputpeer.internal.daemon;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.internal.window.Outcome;
import org.sepia.internal.window.Pad;
import org.sepia.mpc.Cost;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.net.internal.message.PeerMessage.Report;
import org.sepia.net.internal.wire.Outcomes;
import org.sepia.protocol.Result;
import org.sepia.results.internal.store.Conclusion;

/**
 * The privacy peers' answers about one job in one window. An outcome stands once t + 1 have
 * reported it, since one of them at least is honest. Only hashes are kept until then.
 */
final class ResultQuorum {
  private record Vote(HashCode outcome, Cost cost) {}

  private final Batch batch;
  private final JobTerms job;
  private final String self;
  private final Supplier<@Nullable Pad> pad;
  private final int needed;
  private final Set<String> unheard;
  private final Map<String, Vote> votes = new TreeMap<>();
  private final Map<String, String> failures = new TreeMap<>();
  private final Map<String, String> absences = new TreeMap<>();
  private @Nullable Conclusion conclusion;

  /** At the input peer {@code self}, with the pad of whatever it has submitted by the end. */
  ResultQuorum(Batch batch, JobTerms job, String self, Supplier<@Nullable Pad> pad) {
    this.self = self;
    this.pad = pad;
    this.batch = batch;
    this.job = job;
    needed = batch.edition().members().threshold() + 1;
    unheard = new TreeSet<>(batch.edition().privacyPeers());
  }

  /** How the job stands, or null while nothing is known. */
  @Nullable Conclusion conclusion() {
    return conclusion;
  }

  boolean isDecided() {
    return conclusion != null
        && !(conclusion instanceof Conclusion.Failed failed && failed.provisional());
  }

  /** Whether no answer is worth waiting for: once one has an outcome, all are waited for. */
  boolean isClosed() {
    return conclusion instanceof Conclusion.Computed
        || (isDecided() && (votes.isEmpty() || unheard.isEmpty()));
  }

  boolean awaits(String privacyPeer) {
    return !isClosed() && !votes.containsKey(privacyPeer);
  }

  void take(String privacyPeer, PeerMessage.Ending ending) {
    if (conclusion instanceof Conclusion.Computed) {
      return;
    }
    unheard.remove(privacyPeer);
    Report report = ending.reports().get(job.name());
    String failure = ending.failures().get(job.name());
    if (report != null) {
      HashCode outcome = Hashing.sha256().hashBytes(report.outcome());
      votes.put(privacyPeer, new Vote(outcome, report.cost()));
      List<Vote> alike =
          votes.values().stream().filter(vote -> vote.outcome().equals(outcome)).toList();
      if (alike.size() >= needed) {
        conclusion =
            read(report.outcome(), alike.stream().map(Vote::cost).reduce(Cost.NONE, Cost::max));
        return;
      }
    } else if (failure != null) {
      failures.put(privacyPeer, failure);
    } else {
      absences.put(privacyPeer, privacyPeer + " took no part in the computation.");
    }
    decideOnFailure();
  }

  void take(String privacyPeer, PeerMessage.NoRecord none) {
    unheard.remove(privacyPeer);
    absences.put(privacyPeer, none.sentence());
    decideOnFailure();
  }

  /** Concludes from what there is: for now, or for good once nobody keeps the result any more. */
  void giveUp(boolean provisional) {
    if (provisional ? conclusion == null : !isDecided()) {
      conclusion = new Conclusion.Failed(batch, job, reason(), provisional);
    }
    if (!provisional) {
      unheard.clear();
    }
  }

  /** Whether those yet to answer could still make a result. */
  private boolean isPossible() {
    return agreeing().stream().mapToInt(List::size).max().orElse(0) + unheard.size() >= needed;
  }

  /** How many must give a reason before it is passed on as a fact. */
  private int believed() {
    return batch.edition().isActive() ? needed : 1;
  }

  private void decideOnFailure() {
    if (isDecided()) {
      return;
    }
    if (!isPossible()) {
      conclusion = new Conclusion.Failed(batch, job, reason(), false);
    } else if (votes.isEmpty() && failures.size() >= believed()) {
      giveUp(true);
    }
  }

  private Conclusion read(byte[] bytes, Cost cost) {
    try {
      Outcome outcome = Outcomes.decode(bytes);
      Optional<? extends Result<?>> result =
          outcome.readAs(self, pad.get(), job.layout().protocol(), job.job(), cost);
      return result.isPresent()
          ? new Conclusion.Computed(batch, job, outcome, result.get())
          : new Conclusion.Failed(
              batch,
              job,
              "The result is private to this peer, and the pad that reads it is not in the journal. Either it has expired, or the journal was lost or restored after the window was submitted.",
              false);
    } catch (RuntimeException e) { // from a plug-in, too
      return new Conclusion.Failed(
          batch,
          job,
          "The outcome that %s agree on cannot be read; check that all peers run the same release of %s."
              .formatted(String.join(", ", votes.keySet()), job.layout().protocol().name()),
          false);
    }
  }

  private Collection<List<String>> agreeing() {
    Map<HashCode, List<String>> agreeing = new LinkedHashMap<>();
    votes.forEach(
        (peer, vote) -> agreeing.computeIfAbsent(vote.outcome(), o -> new ArrayList<>()).add(peer));
    return agreeing.values();
  }

  private String reason() {
    List<String> agreeing = agreeing().stream().map(peers -> String.join(", ", peers)).toList();
    if (agreeing.size() > 1) {
      return "The privacy peers report different results: %s."
          .formatted(String.join(" against ", agreeing));
    }
    if (agreeing.isEmpty()
        && failures.values().stream()
            .anyMatch(why -> Collections.frequency(failures.values(), why) >= believed())) {
      return Collections.max(
          failures.values(),
          Comparator.comparingInt(why -> Collections.frequency(failures.values(), why)));
    }
    List<String> sentences = new ArrayList<>();
    sentences.add(
        "A result needs the reports of %s privacy peers, and %s sent one."
            .formatted(needed, agreeing.isEmpty() ? "none" : "only " + agreeing.get(0)));
    if (isPossible()) { // otherwise their answers would change nothing
      sentences.add("There is no answer from " + String.join(", ", unheard) + ".");
    }
    Map<String, String> said = new TreeMap<>(absences);
    said.putAll(failures);
    said.forEach(
        (peer, sentence) ->
            sentences.add(sentence.startsWith(peer + " ") ? sentence : peer + ": " + sentence));
    return String.join(" ", sentences);
  }
}
