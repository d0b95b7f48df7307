package org.sepia.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.sharing.Committee;
import org.sepia.mpc.ComputationException;

/**
 * The way into a session: frames wait here, by lane and sender, until their lane asks for them. The
 * network's threads deliver and never wait, so two peers cannot block each other by writing.
 */
public final class Inbox {
  /** What one member may have waiting: far above what the engine's window lets it run ahead. */
  private static final long MAX_WAITING_BYTES = 1L << 30;

  /** What a waiting frame is charged beyond its length, for the queue that holds it. */
  private static final int OVERHEAD_BYTES = 1024;

  private static final int MAX_REASON_BYTES = 1000;

  private final Committee committee;
  private final Map<Long, Mailbox> mailboxes = new ConcurrentHashMap<>();
  private final AtomicLongArray waitingBytes;
  private final Map<Integer, String> departures = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable String> failure = new AtomicReference<>();
  private final AtomicReference<@Nullable String> alarm = new AtomicReference<>();

  /** An inbox for frames from the other members. */
  public Inbox(Committee committee) {
    this.committee = committee;
    this.waitingBytes = new AtomicLongArray(committee.size());
  }

  /** Whose session it is. */
  public Committee committee() {
    return committee;
  }

  /** Takes a frame from a member, and with it the array. A bad frame fails the session. */
  public void deliver(int member, byte[] frame) {
    Header header = Header.read(frame);
    String name = committee.name(member);
    if (header != null && header.kind() == Header.Kind.ALARM && committee.active()) {
      alarm(name + " reports that a check between the privacy peers has failed.");
    } else if (failure.get() != null) {
      return;
    } else if (header == null || frame.length > Transport.MAX_FRAME_BYTES) {
      fail(name + " sent a frame that this version of SEPIA does not understand.");
    } else if (header.kind() == Header.Kind.ABORT) {
      int length = Math.min(frame.length - Header.BYTES, MAX_REASON_BYTES);
      String reason = new String(frame, Header.BYTES, length, UTF_8);
      aborted(member, CharMatcher.javaIsoControl().replaceFrom(reason, ' '));
    } else if (header.kind() == Header.Kind.FINISHED) {
      departures.putIfAbsent(member, "has finished the computation");
      mailboxes.values().forEach(Mailbox::wake);
    } else if (waitingBytes.addAndGet(member, frame.length + OVERHEAD_BYTES) > MAX_WAITING_BYTES) {
      // A cheat can hold this member up, so that an honest one runs ahead.
      fail(
          name
              + " sent more than 1 GiB that no step of the protocol has asked for"
              + (committee.active() ? ", or another privacy peer holds the computation up." : "."));
    } else {
      mailbox(header.lane()).put(member, frame);
    }
  }

  /** Fails the session for a member's reason. One that may cheat is quoted, and not believed. */
  public void aborted(int member, String reason) {
    fail(
        committee.active() ? committee.name(member) + " has stopped, and says: " + reason : reason);
  }

  /** Fails the session, unless this member had already finished its part. */
  public void lost(int member, String sentence) {
    if (!departures.containsKey(member)) {
      fail(sentence);
    }
  }

  /** Fails the session: every lane stops at its next step. The first reason given stands. */
  public void fail(String sentence) {
    failure.compareAndSet(null, sentence);
    mailboxes.values().forEach(Mailbox::wake);
  }

  @Nullable String failure() {
    return failure.get();
  }

  /** Fails the session for a failed check, which outranks any other reason. */
  void alarm(String sentence) {
    alarm.compareAndSet(null, sentence);
    fail(sentence);
  }

  @Nullable String alarm() {
    return alarm.get();
  }

  Mailbox mailbox(long lane) {
    return mailboxes.computeIfAbsent(lane, unused -> new Mailbox());
  }

  void discard(long lane) {
    mailboxes.remove(lane);
  }

  /** The frames of one lane, which is their only reader. */
  final class Mailbox {
    private final List<Queue<byte[]>> queues =
        Stream.<Queue<byte[]>>generate(ArrayDeque::new).limit(committee.size()).toList();
    private int awaited = -1;

    private synchronized void put(int member, byte[] frame) {
      queues.get(member).add(frame);
      if (member == awaited) {
        notifyAll();
      }
    }

    private synchronized void wake() {
      notifyAll();
    }

    synchronized boolean has(int member) {
      return !queues.get(member).isEmpty();
    }

    /** Waits for the member's next frame, which must be for the same step and of this size. */
    byte[] take(int member, Header expected, int bodyBytes, Duration patience) {
      byte[] frame = await(member, expected, patience);
      waitingBytes.addAndGet(member, -(frame.length + OVERHEAD_BYTES));
      Header header = Header.read(frame);
      if (!expected.equals(header)) {
        throw diverged(member, "is at " + header, expected);
      }
      if (frame.length != Header.BYTES + bodyBytes) {
        throw diverged(member, "sent a frame of another size", expected);
      }
      return frame;
    }

    private synchronized byte[] await(int member, Header expected, Duration patience) {
      long start = System.nanoTime();
      awaited = member;
      try {
        while (true) {
          String reason = failure.get();
          if (reason != null) {
            throw new ComputationException(reason);
          }
          byte[] frame = queues.get(member).poll();
          if (frame != null) {
            return frame;
          }
          String departure = departures.get(member);
          if (departure != null) {
            throw diverged(member, departure, expected);
          }
          long left = patience.toNanos() - (System.nanoTime() - start);
          if (left <= 0) {
            throw new ComputationException(
                "%s has waited %s s for %s, or a peer before it, to reach %s."
                    .formatted(
                        committee.name(committee.self()),
                        patience.toMillis() / 1000.0,
                        committee.name(member),
                        expected));
          }
          TimeUnit.NANOSECONDS.timedWait(this, left);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new ComputationException(committee.name(committee.self()) + " was stopped.", e);
      } finally {
        awaited = -1;
      }
    }

    private ComputationException diverged(int member, String what, Header expected) {
      return new ComputationException(
          "The privacy peers have diverged: %s %s, but %s is at %s."
              .formatted(committee.name(member), what, committee.name(committee.self()), expected));
    }
  }
}
