package org.sepia.local.internal.loopback;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Functions;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSortedMap;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.internal.sharing.Threshold;
import org.sepia.internal.window.Layout;
import org.sepia.internal.window.Outcome;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.Result;

/**
 * One job over one window, among the peers of a {@link LocalFederation}.
 *
 * @param <R> the protocol's result
 * @param result what the input peers received, with the cost to the busiest privacy peer
 * @param elapsed from the start of the sharing to the last result received
 */
public record LocalRun<R>(Result<R> result, Duration elapsed) {
  private static final String NAME = "run";
  private static final Duration YEAR = Duration.ofDays(365);

  /** No deadline passes, and no second window ends, however long a job takes. */
  private static final Timing TIMING =
      new Timing(YEAR, YEAR, YEAR.multipliedBy(2), YEAR.multipliedBy(2));

  /** Privacy peers alone, with the highest threshold that they allow. */
  public static LocalFederation.Plan withoutInputs(int privacyPeers) {
    return new LocalFederation.Plan(
        NAME,
        privacyPeers,
        Threshold.highest(privacyPeers),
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
    // A roster is sorted by name, so members are numbered if that would change their order.
    boolean sorted = Comparators.isInOrder(inputs.keySet(), Comparator.naturalOrder());
    Map<String, String> names = new LinkedHashMap<>();
    Map<String, Reading> readings = new HashMap<>();
    inputs.forEach(
        (name, input) -> {
          try {
            layout.fits(input);
          } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(name + ": " + e.getMessage(), e);
          }
          String member =
              sorted ? name : String.format(Locale.ROOT, "%04d %s", names.size() + 1, name);
          names.put(member, name);
          readings.put(member, Reading.of(Map.of(NAME, input)));
        });
    try (LocalFederation federation =
        LocalFederation.start(plan(layout, names.keySet(), roundTrip))) {
      started.accept(federation);
      Stopwatch time = Stopwatch.createStarted();
      Outcome outcome = requireNonNull(federation.compute(readings).get(NAME)).outcome();
      Duration elapsed = time.elapsed();
      return new LocalRun<>(
          renamed(outcome, Functions.forMap(names)).read(protocol, job, federation.cost()),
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

  private static Outcome renamed(Outcome outcome, Function<String, String> names) {
    Map<String, String> disqualified = new LinkedHashMap<>();
    outcome.disqualified().forEach((member, why) -> disqualified.put(names.apply(member), why));
    return new Outcome(
        outcome.inputs().stream().map(names).toList(),
        disqualified,
        outcome.clipped(),
        outcome.opened());
  }
}
