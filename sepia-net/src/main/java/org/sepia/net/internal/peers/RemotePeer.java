package org.sepia.net.internal.peers;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.member.Member;
import org.sepia.net.internal.message.MessageListener;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.net.internal.wire.MessageBodies;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One other member, across its connections. Events are queued for the listener under this object's
 * lock, which keeps them in order; nothing that might call back is done under it.
 */
final class RemotePeer {
  private static final Logger LOG = LoggerFactory.getLogger(RemotePeer.class);

  static final int MAX_PROBES = 2;

  /** Held while a link is opened, so that sessions hear of links in the order of their standing. */
  final Object opening = new Object();

  private final String name;
  private final Clock clock;
  private final Executor loop;
  private final MessageListener messageListener;
  private final ReceiveQuota quota = new ReceiveQuota();
  private final Set<ActiveLink> probes = new HashSet<>();
  private @Nullable ActiveLink active;
  private Instant since;
  private @Nullable String trouble;
  private long openings;
  private long sent;
  private long received;
  private long dropped;

  RemotePeer(String name, Clock clock, Executor loop, MessageListener messageListener) {
    this.name = name;
    this.clock = clock;
    this.loop = loop;
    this.messageListener = messageListener;
    this.since = clock.instant();
  }

  synchronized @Nullable ActiveLink active() {
    return active;
  }

  /** Whether the quotas allow this connection, which is then counted. */
  synchronized boolean admit(ActiveLink next) {
    // A member's submissions often fill the queue for a moment. Its probe adds nothing to that, and
    // waits.
    if (next.isProbe() ? !quota.hasCredit() || probes.size() >= MAX_PROBES : quota.isUsedUp()) {
      return false;
    }
    quota.spend(ReceiveQuota.CONNECTION);
    if (next.isProbe()) {
      probes.add(next);
    }
    return true;
  }

  /** Makes a link the standing one, in place of any other. */
  synchronized void link(ActiveLink next, String replacement) {
    if (active != null) {
      unlink(active, replacement);
    }
    active = next;
    since = clock.instant();
    trouble = null;
    openings++;
    LOG.info("Linked with {}.", name);
    queue(0, () -> messageListener.linked(name));
  }

  synchronized void unlink(ActiveLink ended, String sentence) {
    probes.remove(ended);
    if (ended.equals(active)) {
      active = null;
      since = clock.instant();
      trouble = sentence;
      LOG.info("Unlinked from {}: {}", name, sentence);
      queue(0, () -> messageListener.unlinked(name, sentence));
    }
  }

  synchronized void unreachable(String sentence) {
    if (active == null && !sentence.equals(trouble)) {
      trouble = sentence;
      LOG.warn("{}", sentence);
    }
  }

  /** Counts a message against the member's rate. */
  synchronized void charge(int messages) {
    quota.spend(messages);
    throttle();
  }

  synchronized void deliver(ActiveLink from, PeerMessage message, int size) {
    if (from.equals(active)) {
      boolean more = message instanceof PeerMessage.Submission piece && !piece.isLast();
      received += more ? 0 : 1;
      queue(more ? ReceiveQuota.PIECE : size, () -> messageListener.received(name, message));
    }
  }

  private void queue(int size, Runnable event) {
    quota.queued(size);
    throttle();
    loop.execute(
        () -> {
          try {
            event.run();
          } finally {
            handled(size);
          }
        });
  }

  private synchronized void handled(int size) {
    quota.handled(size);
    throttle();
  }

  synchronized void refill(Duration passed) {
    quota.refill(passed);
    throttle();
  }

  private void throttle() {
    boolean usedUp = quota.isUsedUp();
    if (active != null) {
      active.link.pause(usedUp);
    }
    probes.forEach(probe -> probe.link.pause(usedUp));
  }

  void send(PeerMessage message) {
    ActiveLink to = active();
    boolean queued = false;
    if (to != null) {
      byte[] body = MessageBodies.body(message);
      queued = to.send(MessageBodies.envelope(message, body.length), body);
    }
    synchronized (this) {
      sent += queued ? 1 : 0;
      dropped += queued ? 0 : 1;
    }
  }

  /** The state, with a sentence of the caller's if the member has never been heard of. */
  synchronized LinkState state(Member member, Editions editions, String waiting) {
    return new LinkState(
        member,
        since,
        active == null ? Objects.requireNonNullElse(trouble, waiting) : null,
        active == null ? null : active.remote.compare(editions),
        openings,
        sent,
        received,
        dropped);
  }
}
