package org.sepia.local.internal.loopback;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.internal.window.Outcome;
import org.sepia.local.internal.loopback.LocalFederation.Results;
import org.sepia.mpc.ComputationException;
import org.sepia.results.internal.store.Conclusion;

/** A window that a local federation is computing: what goes in, and what has come back. */
final class LocalWindow {
  private final Map<String, Reading> readings;
  private final Map<String, Results> byJob = new TreeMap<>();
  private final CompletableFuture<Map<String, Results>> results = new CompletableFuture<>();
  private int awaited;

  LocalWindow(Batch batch, Map<String, Reading> readings) {
    this.readings = Map.copyOf(readings);
    awaited = batch.edition().inputPeers().size() * batch.jobs().size();
  }

  Optional<Reading> reading(String inputPeer) {
    return Optional.ofNullable(readings.get(inputPeer));
  }

  /** Takes what one input peer has concluded about one job. */
  synchronized void accept(String inputPeer, Conclusion conclusion) {
    if (conclusion instanceof Conclusion.Failed failed) {
      results.completeExceptionally(new ComputationException(failed.reason()));
    } else if (conclusion instanceof Conclusion.Computed computed) {
      Outcome outcome = computed.outcome();
      if (outcome.inputs().size() + outcome.disqualified().size() < readings.size()) {
        results.completeExceptionally(
            new ComputationException(
                "Some inputs missed the deadline of the " + computed.batch() + "."));
      }
      Results job =
          byJob.computeIfAbsent(
              computed.job().name(), name -> new Results(outcome, new HashMap<>()));
      if (computed.job().layout().hasPrivateOutputs()) {
        job.members().put(inputPeer, computed.result().value());
      }
      if (--awaited == 0) {
        results.complete(byJob);
      }
    }
  }

  CompletableFuture<Map<String, Results>> results() {
    return results;
  }
}
