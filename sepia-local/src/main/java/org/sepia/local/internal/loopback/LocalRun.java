package org.sepia.local.internal.loopback;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Functions;
import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.internal.window.Layout;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.Result;

/**
 * One job over one window, among the peers of a {@link LocalFederation}.
 *
 * @param <R> the protocol's result
 * @param result what the input peers received, with the cost to the busiest privacy peer
 * @param members in a job with private outputs, the value that each input peer read, in order
 * @param elapsed from the start of the sharing to the last result received
 */
public record LocalRun<R>(Result<R> result, Map<String, Object> members, Duration elapsed) {
  private static final String NAME = "run";
  private static final Duration YEAR = Duration.ofDays(365);

  /** No deadline passes, and no second window ends, however long a job takes. */
  private static final Timing TIMING =
      new Timing(YEAR, YEAR, YEAR.multipliedBy(2), YEAR.multipliedBy(2));

  /** Privacy peers alone. */
  public static LocalFederation.Plan withoutInputs(int privacyPeers, int threshold) {
    return new LocalFederation.Plan(
        NAME,
        privacyPeers,
        threshold,
        List.of(),
        Set.of(),
        Instant.EPOCH,
        TIMING,
        List.of(),
        Duration.ZERO);
  }

  /**
   * Starts the peers, computes, and stops them.
   *
   * @param inputs by input peer, in the roster's order
   * @param started is given the federation once it is connected, to follow its cost
   * @throws IllegalArgumentException if an input does not fit the job; nothing is shared then
   * @throws ComputationException if a peer fails, dies or goes silent
   */
  public static <R> LocalRun<R> of(
      Protocol<R> protocol,
      Job job,
      Map<String, Input> inputs,
      Duration roundTrip,
      Consumer<LocalFederation> started) {
    Layout layout = new Layout(protocol, job);
    Map<String, Reading> readings = new HashMap<>();
    inputs.forEach(
        (name, input) -> {
          try {
            layout.fits(input);
          } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(name + ": " + e.getMessage(), e);
          }
          readings.put(name, Reading.of(Map.of(NAME, input)));
        });
    try (LocalFederation federation =
        LocalFederation.start(plan(layout, inputs.keySet(), roundTrip))) {
      started.accept(federation);
      Stopwatch time = Stopwatch.createStarted();
      LocalFederation.Results results = requireNonNull(federation.compute(readings).get(NAME));
      Duration elapsed = time.elapsed();
      return new LocalRun<>(
          results.outcome().read(protocol, job, federation.cost()),
          layout.hasPrivateOutputs()
              ? Maps.toMap(inputs.keySet(), Functions.forMap(results.members()))
              : Map.of(),
          elapsed);
    }
  }

  static LocalFederation.Plan plan(
      Layout layout, Collection<String> inputPeers, Duration roundTrip) {
    return new LocalFederation.Plan(
        NAME,
        layout.job().privacyPeers(),
        layout.job().threshold(),
        List.copyOf(inputPeers),
        Set.of(),
        Instant.EPOCH,
        TIMING,
        List.of(new JobTerms(NAME, NAME, layout, ImmutableSortedMap.of())),
        roundTrip);
  }
}
