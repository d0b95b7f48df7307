package org.sepia.internal.window;

import com.google.common.primitives.ImmutableLongArray;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.sepia.internal.engine.Session;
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
 * <p>Each method throws {@link ComputationException} if the session fails.
 */
public final class WindowRun {
  private final Layout layout;
  private final Session session;
  private final SharedBackend engine;

  /** A run on a session that is used for nothing else. */
  public WindowRun(Layout layout, Session session) {
    this.layout = layout;
    this.session = session;
    this.engine = new SharedBackend(session, layout.job().privacyPeers(), layout.job().format());
  }

  /**
   * The verdict: who is left out, and why. Nobody is, in a job that is not verified. It holds for
   * this committee and its subsets only: no other privacy peer's shares have been checked.
   */
  public Map<String, String> verify(Map<String, StoredShares> roster) {
    return layout.job().isVerified()
        ? session.run(() -> Verification.run(engine, layout, HeldSubmission.of(layout, roster)))
        : Map.of();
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
              job.isClipping()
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
