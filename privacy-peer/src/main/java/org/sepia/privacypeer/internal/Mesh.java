package org.sepia.privacypeer.internal;

import com.google.common.hash.HashCode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.engine.Failures;
import org.sepia.internal.engine.Inbox;
import org.sepia.internal.engine.Session;
import org.sepia.internal.engine.Transport;
import org.sepia.internal.sharing.Committee;
import org.sepia.mpc.ComputationException;
import org.sepia.net.internal.link.Link;
import org.sepia.net.internal.wire.Message;

/** One privacy peer's links to the others, and the sessions that share them. */
final class Mesh {
  private final Committee committee;
  private final List<String> names;
  private final String self;
  private final Switchboard switchboard;
  private final Map<Integer, Link> links = new ConcurrentHashMap<>();
  private final CompletableFuture<Boolean> complete = new CompletableFuture<>();

  Mesh(List<String> names, int threshold, String self) {
    this.committee = Committee.ofAll(names, threshold, names.indexOf(self));
    this.names = names;
    this.self = self;
    this.switchboard = new Switchboard(names.size());
    for (int member : committee.run(committee.self() + 1, names.size() - 1)) {
      switchboard.lost(member, self + " has no connection to " + names.get(member) + ".");
    }
  }

  /** Done when there has first been a link to every other privacy peer. */
  CompletableFuture<Boolean> complete() {
    return complete;
  }

  synchronized void opened(Link link) {
    int member = indexOf(link);
    Link old = links.put(member, link);
    if (old != null) {
      // Frames may have been lost with the old link, so its sessions cannot go on.
      String sentence = link.peer().name() + " has connected to " + self + " anew.";
      switchboard.lost(member, sentence);
      old.close(sentence);
    }
    switchboard.found(member);
    if (links.size() == names.size() - 1) {
      complete.complete(true);
    }
  }

  void received(Link link, Message.OfSession message) {
    switchboard.deliver(indexOf(link), message);
  }

  synchronized void closed(Link link, String sentence) {
    if (links.remove(indexOf(link), link)) {
      switchboard.lost(indexOf(link), sentence);
    }
  }

  /** Fails every session, now and later. */
  void stop(String sentence) {
    switchboard.lost(committee.self(), sentence);
    complete.completeExceptionally(new ComputationException(sentence));
  }

  /**
   * Runs a session on this thread.
   *
   * @param context what it is about; its first eight bytes are its id on the wire
   * @param trouble told when another privacy peer is lost or gives up, for work that waits on
   *     something other than the session
   * @throws ComputationException for any failure, after telling the others
   */
  <T> T run(
      HashCode context, Duration patience, Consumer<String> trouble, Function<Session, T> work) {
    long id = context.asLong();
    Inbox inbox = new Inbox(committee);
    Transport transport =
        (member, frame, length) -> {
          @Nullable Link link = links.get(member);
          if (link != null) {
            link.sendFrame(id, frame, length);
          }
        };
    switchboard.connect(id, inbox, trouble);
    @Nullable Session session = null;
    try {
      session = new Session(committee, context.asBytes(), transport, inbox, patience);
      return work.apply(session);
    } catch (RuntimeException | Error e) {
      // The engine's sentences already say where in the protocol they arose.
      ComputationException failure =
          e instanceof ComputationException known
              ? known
              : new ComputationException(Failures.describe(self, e), e);
      String sentence = String.valueOf(failure.getMessage());
      inbox.fail(sentence); // before the session closes, or it would say that it had finished
      links.values().forEach(link -> link.send(new Message.Abort(id, sentence)));
      throw failure;
    } finally {
      if (session != null) {
        session.close();
      }
      switchboard.disconnect(id);
    }
  }

  private int indexOf(Link link) {
    return names.indexOf(link.peer().name());
  }
}
