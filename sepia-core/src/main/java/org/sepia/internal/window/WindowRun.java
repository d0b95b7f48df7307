package org.sepia.internal.window;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Maps;
import com.google.common.primitives.ImmutableLongArray;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.circuit.Randomness;
import org.sepia.internal.engine.Session;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.vector.SharedBackend;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;

/**
 * A privacy peer's computation for one window: once the roster is fixed, {@link #verify} and {@link
 * #compute}. Every member must be given the same roster, as a map in the roster's order from each
 * input peer's name to its checked submission.
 *
 * <p>In an active job {@link #admit} takes the place of {@code verify}. In either kind, a committee
 * with members that had no part in that step calls {@link #restore} before it computes.
 *
 * <p>Each method throws {@link ComputationException} if the session fails.
 */
public final class WindowRun {
  private final Layout layout;
  private final Session session;
  private final SharedBackend engine;

  /** A run on a session that is used for nothing else. */
  public WindowRun(Layout layout, Session session) {
    checkArgument(
        layout.job().isActive() == session.committee().active(),
        "The job and the committee differ on whether security is active.");
    this.layout = layout;
    this.session = session;
    this.engine = new SharedBackend(session, layout.job().privacyPeers(), layout.job().format());
  }

  /**
   * The verdict: who is left out, and why. Nobody is, in a job that is not verified. It holds for
   * this committee and its subsets only: no other privacy peer's shares have been checked.
   */
  public Map<String, String> verify(Map<String, StoredShares> roster) {
    checkState(!layout.job().isActive(), "An active job's inputs must be admitted.");
    return layout.job().isVerified()
        ? session.run(() -> Verification.run(engine, layout, HeldSubmission.of(layout, roster)))
        : Map.of();
  }

  /**
   * Decodes an active job's submissions, repairs the shares of members that disagree, and verifies
   * them. Once any member may have computed on an admission there must be no other of that roster:
   * a cheat could choose a second decoding, and subtract the two results.
   *
   * @param roster the input peers, in the same order at every member
   * @param held this member's shares of those submissions that it has
   */
  public AdmittedInputs admit(
      List<String> roster, Map<String, StoredShares> held, RepairStore store) {
    checkState(layout.job().isActive(), "Only an active job's inputs are admitted.");
    return session.run(
        () -> {
          InputDecoding decoding = new InputDecoding(engine, layout, roster, held);
          Map<String, StoredShares> shares =
              new SubmissionRepair(engine, layout, held).run(decoding.accepted, store);
          // With new coins, since a cheat has chosen the decoding after seeing the first ones.
          Map<String, String> failed =
              new LinkedHashMap<>(
                  Maps.toMap(decoding.atFault, name -> Verification.NOT_A_POLYNOMIAL));
          failed.putAll(Verification.run(engine, layout, HeldSubmission.of(layout, shares)));
          return new AdmittedInputs(
              Maps.filterKeys(shares, name -> !failed.containsKey(name)), failed, decoding.absent);
        });
  }

  /**
   * This member's shares of the accepted submissions, in a committee with newcomers. A newcomer's
   * own copies are ignored, and it is repaired from the others. In a verified job all shares must
   * then fit together; in an active one it is an alarm if they do not, and never a new decoding.
   *
   * @param accepted the input peers, in the same order at every member
   * @param verified the privacy peers that stored verified shares of them all. 2t + 1 must be
   *     members, or in a passive job t + 1.
   * @param held this member's shares, if it is one of those
   */
  public Map<String, StoredShares> restore(
      List<String> accepted,
      Set<String> verified,
      Map<String, StoredShares> held,
      RepairStore store) {
    Committee committee = session.committee();
    int[] sources =
        IntStream.range(0, committee.size())
            .filter(m -> verified.contains(committee.name(m)))
            .toArray();
    int needed = (committee.active() ? 2 : 1) * committee.threshold() + 1;
    return session.run(
        () -> {
          checkArgument(
              sources.length >= needed,
              "A repair needs %s privacy peers with verified shares, and there are %s.",
              needed,
              sources.length);
          Map<String, StoredShares> shares =
              new SubmissionRepair(engine, layout, held)
                  .run(Maps.toMap(accepted, name -> sources), store);
          if (layout.job().isVerified() && sources.length < committee.size() && !fit(shares)) {
            throw committee.active()
                ? session.alarm(InputDecoding.MISFIT)
                : new ComputationException("The repaired shares do not fit the others.");
          }
          return shares;
        });
  }

  private boolean fit(Map<String, StoredShares> shares) {
    List<@Nullable HeldSubmission> all =
        new ArrayList<>(HeldSubmission.of(layout, shares).values());
    return new MaskedFolds(engine, layout, Randomness.coins(session.lane()), all)
        .misfits()
        .isEmpty();
  }

  /** Verifies or admits submissions that every member holds, and computes on them. */
  public Outcome verifyAndCompute(Map<String, StoredShares> roster) {
    if (!layout.job().isActive()) {
      return compute(roster, verify(roster));
    }
    AdmittedInputs admission = admit(List.copyOf(roster.keySet()), roster, RepairStore.IN_MEMORY);
    return compute(admission.shares(), admission.disqualified());
  }

  /** Runs the protocol over the roster less those left out, if enough remain. */
  public Outcome compute(Map<String, StoredShares> roster, Map<String, String> verdict) {
    Map<String, StoredShares> accepted = new LinkedHashMap<>(roster);
    accepted.keySet().removeAll(verdict.keySet());
    Job job = layout.job();
    return session.run(
        () -> {
          checkCount(job, accepted.size(), verdict);
          if (job.format() > 1) { // a daemon of 1.0.0 has no such step
            layout.protocol().prepare(job, engine);
          }
          RosterInputs inputs =
              new SubmittedInputs(engine, layout, HeldSubmission.of(layout, accepted));
          Supplier<long[]> result = inputs::compute;
          List<long[]> opened =
              layout.showsClipping()
                  ? session.lane().forkBeside(result, () -> anyClipped(inputs))
                  : List.of(result.get(), new long[1]);
          return new Outcome(
              List.copyOf(accepted.keySet()),
              verdict,
              opened.get(1)[0] != 0,
              ImmutableLongArray.copyOf(opened.get(0)));
        });
  }

  /** Refuses to compute over fewer or more input peers than the job allows. */
  static void checkCount(Job job, int accepted, Map<String, String> verdict) {
    if (accepted < job.minInputs()) {
      throw new ComputationException(
          "The job needs %d input peers, and has %d.%s"
              .formatted(
                  job.minInputs(),
                  accepted,
                  verdict.isEmpty()
                      ? ""
                      : " Disqualified: " + String.join(", ", verdict.keySet()) + "."));
    }
    if (accepted > job.inputPeers()) {
      throw new ComputationException(
          "The job is for at most %d input peers, and has %d."
              .formatted(job.inputPeers(), accepted));
    }
  }

  /** Zero if nobody clipped, and otherwise a uniformly random element: not how many did. */
  private long[] anyClipped(Inputs inputs) {
    SecretVector count = inputs.sum(layout.protocolColumns());
    return count.times(engine.random(count.field(), 1)).open();
  }
}
