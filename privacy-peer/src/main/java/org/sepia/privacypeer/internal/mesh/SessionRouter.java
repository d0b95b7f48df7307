package org.sepia.privacypeer.internal.mesh;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.EvictingQueue;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import org.sepia.internal.engine.Inbox;
import org.sepia.internal.sharing.Committee;
import org.sepia.net.internal.wire.WireMessage;

/**
 * Hands what the other privacy peers send to the session it is for. They do not all start a session
 * at the same moment, so what comes early is kept. That is little, since a peer waits for the
 * others' greetings before it sends anything more.
 */
final class SessionRouter {
  /** The most early messages kept for one member; beyond that the oldest go. */
  static final int MAX_EARLY = 256;

  private static final int REMEMBERED_SESSIONS = 1024;

  /** A running session. */
  private record Target(Inbox inbox) {
    void deliver(String name, WireMessage.OfSession message) {
      int member = indexOf(name);
      if (member < 0) {
        return; // only its committee has a say in a session
      }
      if (message instanceof WireMessage.Engine engine) {
        inbox.deliver(member, engine.frame());
      } else if (message instanceof WireMessage.Abort abort) {
        inbox.aborted(member, abort.sentence());
      }
    }

    void lost(String name, String sentence) {
      int member = indexOf(name);
      if (member >= 0) {
        inbox.lost(member, sentence);
      }
    }

    private int indexOf(String name) {
      Committee committee = inbox.committee();
      for (int member = 0; member < committee.size(); member++) {
        if (committee.name(member).equals(name)) {
          return member;
        }
      }
      return -1;
    }
  }

  private final Map<Long, Target> targets = new ConcurrentHashMap<>();
  private final Map<String, Queue<WireMessage.OfSession>> early = new HashMap<>();
  private final Queue<Long> ended = EvictingQueue.create(REMEMBERED_SESSIONS);
  private final Map<String, String> absent = new HashMap<>();

  /** Starts delivering to a session. If a member is absent, it fails at once. */
  synchronized void connect(long session, Inbox inbox) {
    checkState(!targets.containsKey(session) && !ended.contains(session), "A session is repeated.");
    Target target = new Target(inbox);
    for (var waiting : early.entrySet()) {
      String member = waiting.getKey();
      for (var messages = waiting.getValue().iterator(); messages.hasNext(); ) {
        WireMessage.OfSession message = messages.next();
        if (message.session() == session) {
          messages.remove();
          target.deliver(member, message);
        }
      }
    }
    absent.forEach(target::lost);
    targets.put(session, target); // last, so that no frame overtakes an early one
  }

  /** Drops whatever still comes for a session. */
  synchronized void disconnect(long session) {
    targets.remove(session);
    ended.add(session);
  }

  void deliver(String member, WireMessage.OfSession message) {
    Target target = targets.get(message.session());
    if (target != null) {
      target.deliver(member, message);
    } else {
      deliverOrKeep(member, message);
    }
  }

  private synchronized void deliverOrKeep(String member, WireMessage.OfSession message) {
    Target target = targets.get(message.session());
    if (target != null) {
      target.deliver(member, message);
    } else if (!ended.contains(message.session())) {
      early.computeIfAbsent(member, unused -> EvictingQueue.create(MAX_EARLY)).add(message);
    }
  }

  /** Fails every session that still needs this member, and all new ones until it is back. */
  synchronized void lost(String member, String sentence) {
    absent.put(member, sentence);
    early.remove(member);
    targets.values().forEach(target -> target.lost(member, sentence));
  }

  synchronized void found(String member) {
    absent.remove(member);
  }
}
