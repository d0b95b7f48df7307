package org.sepia.testing;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.sepia.internal.engine.Adversary;
import org.sepia.internal.engine.FailedCheckException;
import org.sepia.internal.engine.FrameLog;
import org.sepia.internal.engine.MemoryNetwork;
import org.sepia.internal.engine.Session;
import org.sepia.internal.window.AdmittedInputs;
import org.sepia.internal.window.Layout;
import org.sepia.internal.window.Outcome;
import org.sepia.internal.window.Pad;
import org.sepia.internal.window.RepairStore;
import org.sepia.internal.window.StoredShares;
import org.sepia.internal.window.WindowRun;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Cost;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;

/**
 * Runs something many times on an {@linkplain Cluster#active active cluster} in which t privacy
 * peers cheat. They alter a message, send different ones to different peers, garble or withhold
 * one, or hold wrong shares of an input. The seed of a run decides who does what, and where.
 *
 * <pre>{@code
 * Cheats.Tally tally = Cheats.against(1, new Median(), job, inputs).run(0, 200);
 * }</pre>
 *
 * <p>What is run must have one right result, which an honest run finds first.
 */
public final class Cheats {
  /** In one run of so many, the cheats also hold wrong shares. It is prime to the other cycles. */
  private static final int WRONG_SHARES_EVERY = 7;

  private final int threshold;

  /** Gives each peer's part in a run where these peers hold wrong shares. */
  private final Function<Set<Integer>, Function<Session, Object>> member;

  /**
   * How the runs ended for the honest privacy peers.
   *
   * @param right all had the right result
   * @param alarms one at least saw a check fail
   * @param otherFailures one at least failed otherwise, as for a missing message
   * @param steps the kinds of step at which messages were tampered with, in words that may change
   */
  public record Tally(int right, int alarms, int otherFailures, Set<String> steps) {}

  private Cheats(int threshold, Function<Set<Integer>, Function<Session, Object>> member) {
    this.threshold = threshold;
    this.member = member;
  }

  /** Against a computation, as {@link Cluster#run(Function)} takes it. */
  public static Cheats against(int threshold, Function<Cluster.Peer, ?> computation) {
    Cluster cluster = Cluster.active(threshold);
    return new Cheats(threshold, unused -> cluster.member(computation::apply));
  }

  /**
   * Against a window of a protocol: the inputs' decoding and verification, the repair of a privacy
   * peer that joins afterwards, the computation, and the private outputs.
   */
  public static Cheats against(int threshold, Protocol<?> protocol, Job job, List<Input> inputs) {
    Layout layout = Cluster.active(threshold).layout(protocol, job);
    Map<String, Input> named = Cluster.named(inputs);
    Map<String, Pad> pads = Maps.toMap(named.keySet(), name -> Pad.fresh());
    Map<String, List<byte[]>> submissions = Cluster.share(layout, named, pads);
    return new Cheats(
        threshold,
        wrong ->
            session -> {
              int self = session.committee().self();
              Map<String, StoredShares> held = new HashMap<>();
              submissions.forEach(
                  (name, all) ->
                      held.put(
                          name,
                          StoredShares.of(
                              wrong.contains(self) ? altered(all.get(self)) : all.get(self))));
              Outcome outcome = window(layout, session, List.copyOf(named.keySet()), held);
              return pads.entrySet().stream()
                  .map(
                      pad ->
                          outcome
                              .readAs(
                                  pad.getKey(), pad.getValue(), protocol, layout.job(), Cost.NONE)
                              .orElseThrow())
                  .toList();
            });
  }

  /** The first byte is the lowest of a share, which stays in its field if it is made smaller. */
  private static byte[] altered(byte[] shares) {
    byte[] altered = shares.clone();
    altered[0] = (byte) Math.abs((shares[0] & 0xff) - 1);
    return altered;
  }

  private static Outcome window(
      Layout layout, Session session, List<String> roster, Map<String, StoredShares> held) {
    WindowRun run = new WindowRun(layout, session);
    AdmittedInputs admission = run.admit(roster, held, RepairStore.IN_MEMORY);
    Set<String> allButLast =
        IntStream.range(0, session.committee().size() - 1)
            .mapToObj(session.committee()::name)
            .collect(Collectors.toSet());
    Map<String, StoredShares> shares =
        run.restore(
            List.copyOf(admission.shares().keySet()),
            allButLast,
            admission.shares(),
            RepairStore.IN_MEMORY);
    return run.compute(shares, admission.disqualified());
  }

  /**
   * One run for each seed from the first on. Sixty in a row try every manner at every kind of step.
   *
   * @throws AssertionError with the seed, if an honest privacy peer has another result than the
   *     right one, disqualifies an input peer, or helps to open anything after one was given a
   *     wrong value
   * @throws ComputationException if the honest run fails
   */
  public Tally run(long firstSeed, int runs) {
    Cluster cluster = Cluster.active(threshold);
    FrameLog log = new FrameLog();
    Object expected = cluster.network(log).run(member.apply(Set.of())).values().get(0);
    int right = 0;
    int alarms = 0;
    Set<String> steps = new TreeSet<>();
    for (long seed = firstSeed; seed < firstSeed + runs; seed++) {
      Adversary adversary = Adversary.seeded(seed, log, threshold);
      Set<Integer> wrong = seed % WRONG_SHARES_EVERY == 0 ? adversary.cheats() : Set.of();
      List<MemoryNetwork.Ending<Object>> endings =
          cluster.network(adversary).runEach(member.apply(wrong));
      List<ComputationException> failures = judge(seed, adversary, endings, expected);
      right += failures.isEmpty() ? 1 : 0;
      alarms += failures.stream().anyMatch(FailedCheckException::isBehind) ? 1 : 0;
      steps.addAll(adversary.kindsHit());
    }
    return new Tally(right, alarms, runs - right - alarms, Collections.unmodifiableSet(steps));
  }

  /** The honest peers' failures, if nothing worse has happened. */
  private static List<ComputationException> judge(
      long seed, Adversary adversary, List<MemoryNetwork.Ending<Object>> endings, Object expected) {
    BiConsumer<Boolean, String> forbid =
        (happened, what) -> {
          if (happened) {
            throw new AssertionError("With seed %d, %s: %s.".formatted(seed, what, adversary));
          }
        };
    forbid.accept(adversary.sawOpeningAfterBadValue(), "something was opened after a wrong value");
    List<ComputationException> failures = new ArrayList<>();
    for (int peer = 0; peer < endings.size(); peer++) {
      ComputationException failure = endings.get(peer).failure();
      if (adversary.cheats().contains(peer)) {
        continue;
      }
      if (failure == null) {
        Object value = endings.get(peer).value();
        forbid.accept(
            !Equality.same(value, expected), "a result was " + value + " and not " + expected);
      } else {
        forbid.accept(
            String.valueOf(failure.getMessage()).contains("input peers, and has"),
            "an input peer was left out");
        failures.add(failure);
      }
    }
    return failures;
  }
}
