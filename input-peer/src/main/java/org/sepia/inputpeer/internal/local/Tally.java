package org.sepia.inputpeer.internal.local;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Cost;

/**
 * The privacy peers' answers about one window, one from each. An outcome stands once t + 1 have
 * reported it, since one of them at least is honest.
 */
final class Tally {
  /** An outcome, and those who reported it. */
  static final class Candidate {
    final byte[] outcome;
    private final List<String> reporters = new ArrayList<>();
    private Cost cost = Cost.NONE;

    private Candidate(byte[] outcome) {
      this.outcome = outcome;
    }

    /** The cost to the busiest of its reporters. */
    Cost cost() {
      return cost;
    }
  }

  private final Set<String> unheard;
  private final int needed;
  private final List<Candidate> candidates = new ArrayList<>();
  private final CompletableFuture<Candidate> decision = new CompletableFuture<>();
  private @Nullable String firstFailure;

  Tally(List<String> privacyPeers, int threshold) {
    this.unheard = new HashSet<>(privacyPeers);
    this.needed = threshold + 1;
  }

  /** Fails with a {@link ComputationException} as soon as no outcome can have enough reports. */
  CompletableFuture<Candidate> decision() {
    return decision;
  }

  synchronized boolean awaits(String privacyPeer) {
    return !decision.isDone() && unheard.contains(privacyPeer);
  }

  synchronized void report(String privacyPeer, byte[] outcome, Cost cost) {
    if (!awaits(privacyPeer)) {
      return;
    }
    unheard.remove(privacyPeer);
    Candidate candidate =
        candidates.stream()
            .filter(other -> Arrays.equals(other.outcome, outcome))
            .findAny()
            .orElseGet(() -> new Candidate(outcome));
    if (candidate.reporters.isEmpty()) {
      candidates.add(candidate);
    }
    candidate.reporters.add(privacyPeer);
    candidate.cost = candidate.cost.max(cost);
    if (candidate.reporters.size() == needed) {
      decision.complete(candidate);
    } else {
      failIfHopeless();
    }
  }

  /** This privacy peer will report nothing. */
  synchronized void fail(String privacyPeer, String sentence) {
    if (awaits(privacyPeer)) {
      unheard.remove(privacyPeer);
      if (firstFailure == null) {
        firstFailure = sentence;
      }
      failIfHopeless();
    }
  }

  private void failIfHopeless() {
    int most = candidates.stream().mapToInt(c -> c.reporters.size()).max().orElse(0);
    if (most + unheard.size() < needed) {
      List<String> camps = candidates.stream().map(c -> String.join(", ", c.reporters)).toList();
      decision.completeExceptionally(
          new ComputationException(
              camps.size() < 2 && firstFailure != null
                  ? firstFailure
                  : "The privacy peers report different results: %s."
                      .formatted(String.join(" against ", camps))));
    }
  }
}
