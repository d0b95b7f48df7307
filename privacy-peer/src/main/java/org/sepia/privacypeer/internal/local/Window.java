package org.sepia.privacypeer.internal.local;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.engine.Session;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.window.Outcome;
import org.sepia.internal.window.WindowRun;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Cost;
import org.sepia.mpc.Field;
import org.sepia.net.internal.wire.WindowId;

/**
 * One window's life at one privacy peer. Event loops bring it submissions while its own thread
 * prepares, waits for them and computes.
 */
final class Window {
  /** How often the clock is read, since it need not run at the speed of the real one. */
  private static final long CLOCK_POLL_MILLIS = 100;

  private static final Field STATEMENTS = Field.holding(Agreement.MAX_WORD);

  private final WindowPlan plan;
  private final WindowId id;
  private final Clock clock;
  private final Submissions submissions;
  private @Nullable String failure;
  private @Nullable Session running;

  /** What is not the protocol's: the greeting and the agreement. */
  private Cost overhead = Cost.NONE;

  private Cost spent = Cost.NONE;

  Window(WindowPlan plan, Clock clock) {
    this.plan = plan;
    this.id = plan.id();
    this.clock = clock;
    this.submissions = new Submissions(plan);
  }

  WindowPlan plan() {
    return plan;
  }

  WindowId id() {
    return id;
  }

  /** What the session's keys are bound to. */
  HashCode context(int attempt) {
    Hasher hasher = Hashing.sha256().newHasher().putBytes(id.job().asBytes());
    hasher.putLong(id.start().toEpochMilli()).putInt(attempt);
    plan.inputPeers().forEach(name -> hasher.putInt(name.length()).putUnencodedChars(name));
    return hasher.hash();
  }

  /** See {@link Submissions#wants}. */
  synchronized boolean wants(String inputPeer, UUID submission, int size) {
    checkArgument(failure == null, "The window has failed. %s", failure);
    return submissions.wants(inputPeer, submission, size);
  }

  /** Checks a submission and keeps it; a refusal is an {@link IllegalArgumentException}. */
  void add(String inputPeer, UUID submission, byte[] shares) {
    plan.layout().check(shares);
    synchronized (this) {
      if (wants(inputPeer, submission, shares.length)) {
        submissions.add(inputPeer, submission, shares);
      }
      if (submissions.isComplete()) {
        notifyAll();
      }
    }
  }

  /** An input peer was lost or refused. That ends a window which cannot do without it. */
  synchronized void miss(String inputPeer, String sentence) {
    if (plan.needsAll() && submissions.awaits(inputPeer)) {
      fail(sentence);
    }
  }

  /** Ends the wait for submissions with a failure. The first reason given stands. */
  synchronized void fail(String sentence) {
    if (failure == null) {
      failure = sentence;
      notifyAll();
    }
  }

  /** Prepares, waits for the submissions, agrees with the others and computes. */
  Outcome compute(Session session) {
    synchronized (this) {
      running = session;
      overhead = session.cost();
    }
    WindowRun run = new WindowRun(plan.layout(), session);
    Agreement agreement =
        new Agreement(
            session.committee().members().stream().map(Committee.Member::name).toList(),
            own -> uncounted(session, () -> session.lane().broadcast(STATEMENTS, own)));
    run.prepare();
    Map<String, byte[]> roster = take(agreement.roster(plan.inputPeers(), awaitSubmissions()));
    Map<String, String> verdict = run.verify(roster);
    if (plan.layout().job().isVerified()) {
      agreement.confirm(verdict);
    }
    return run.compute(roster, verdict);
  }

  private synchronized Map<String, UUID> awaitSubmissions() {
    try {
      while (failure == null && !submissions.isComplete() && timeLeft().toMillis() > 0) {
        wait(CLOCK_POLL_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      fail("A privacy peer was interrupted.");
    }
    if (failure != null) {
      throw new ComputationException(failure);
    }
    return submissions.close();
  }

  private synchronized Map<String, byte[]> take(List<String> roster) {
    int needed = plan.needsAll() ? plan.inputPeers().size() : plan.layout().job().minInputs();
    if (roster.size() < needed) {
      List<String> missing = plan.inputPeers().stream().filter(n -> !roster.contains(n)).toList();
      throw new ComputationException(
          "The window needs %d input peers, and has %d. Missing: %s."
              .formatted(needed, roster.size(), String.join(", ", missing)));
    }
    return submissions.of(roster);
  }

  private long[][] uncounted(Session session, Supplier<long[][]> step) {
    Cost before = cost();
    long[][] result = session.run(step);
    synchronized (this) {
      overhead = session.cost().minus(before);
    }
    return result;
  }

  /** The time until the deadline, or zero. */
  Duration timeLeft() {
    Duration left = Duration.between(clock.instant(), plan.deadline());
    return left.isNegative() ? Duration.ZERO : left;
  }

  /** What the protocol and verification have cost so far. */
  synchronized Cost cost() {
    return running == null ? spent : running.cost().minus(overhead);
  }

  /** The input peers whose submissions have been accepted. */
  synchronized Set<String> submitters() {
    return submissions.submitters();
  }

  /** Lets go of the shares and the session. */
  synchronized void end() {
    spent = cost();
    running = null;
    submissions.drop();
  }
}
