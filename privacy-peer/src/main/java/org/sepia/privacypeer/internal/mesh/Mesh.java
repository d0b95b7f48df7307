package org.sepia.privacypeer.internal.mesh;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.HashCode;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.engine.Failures;
import org.sepia.internal.engine.Inbox;
import org.sepia.internal.engine.Session;
import org.sepia.internal.engine.Transport;
import org.sepia.internal.sharing.Committee;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Cost;
import org.sepia.net.internal.link.Link;
import org.sepia.net.internal.link.SessionListener;
import org.sepia.net.internal.wire.WireMessage;

/** One privacy peer's links to the others, and the sessions that share them. */
public final class Mesh implements SessionListener {
  /** A backstop only: a lost link, a new ledger or the batch's expiry ends a wait long before. */
  private static final Duration PATIENCE = Duration.ofHours(1);

  private final String self;
  private final SessionRouter router = new SessionRouter();
  private final Map<String, Link> links = new ConcurrentHashMap<>();

  /** Each with the cost of its greeting. */
  private final Map<Session, Cost> running = new ConcurrentHashMap<>();

  private Cost finished = Cost.NONE;

  public Mesh(String self) {
    this.self = self;
  }

  @Override
  public synchronized void opened(Link link) {
    String member = link.peer().name();
    Link old = links.put(member, link);
    if (old != null) {
      // Frames may have been lost with the old link, so its sessions cannot go on.
      String sentence = member + " has connected to " + self + " anew.";
      router.lost(member, sentence);
      old.close(sentence);
    }
    router.found(member);
  }

  @Override
  public void received(Link link, WireMessage.OfSession message) {
    router.deliver(link.peer().name(), message);
  }

  @Override
  public synchronized void closed(Link link, String sentence) {
    if (links.remove(link.peer().name(), link)) {
      router.lost(link.peer().name(), sentence);
    }
  }

  /**
   * Runs a session on this thread.
   *
   * @param inbox a new one, for the session's committee; failing it stops the session
   * @param context what it is about; its first eight bytes are its id on the wire
   * @throws ComputationException for any failure, after telling the others
   */
  public <T> T run(Inbox inbox, HashCode context, Function<Session, T> work) {

    long id = context.asLong();
    Committee committee = inbox.committee();
    Transport transport =
        (member, frame, length) -> {
          Link link = links.get(committee.name(member));
          if (link != null) {
            link.sendFrame(id, frame, length);
          }
        };
    router.connect(id, inbox);
    @Nullable Session session = null;
    try {
      session = new Session(committee, context.asBytes(), transport, inbox, PATIENCE);
      running.put(session, session.cost());
      return work.apply(session);
    } catch (RuntimeException | Error e) {
      // The engine's sentences already say where in the protocol they arose.
      ComputationException failure =
          e instanceof ComputationException known
              ? known
              : new ComputationException(Failures.describe(self, e), e);
      String sentence = String.valueOf(failure.getMessage());
      inbox.fail(sentence); // before the session closes, or it would say that it had finished
      committee.members().stream()
          .map(member -> links.get(member.name()))
          .filter(Objects::nonNull)
          .forEach(link -> link.send(new WireMessage.Abort(id, sentence)));
      throw failure;
    } finally {
      if (session != null) {
        finish(session);
      }
      router.disconnect(id);
    }
  }

  private void finish(Session session) {
    synchronized (this) {
      finished = plus(finished, session, requireNonNull(running.remove(session)));
    }
    session.close();
  }

  /** What all sessions have cost so far, greetings aside. Any thread may ask. */
  public synchronized Cost cost() {
    Cost total = finished;
    for (Map.Entry<Session, Cost> each : running.entrySet()) {
      total = plus(total, each.getKey(), each.getValue());
    }
    return total;
  }

  private static Cost plus(Cost total, Session session, Cost greeting) {
    return session.cost().minus(greeting.minus(total));
  }
}
