package org.sepia.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.hash.HashCode;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.sharing.KeyStream;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Cost;
import org.sepia.mpc.Field;

/**
 * One attempt at one computation among a committee, as one privacy peer sees it. It begins with a
 * greeting that agrees on fresh keys, and ends by telling the others that it finished or why it
 * failed. A failed session cannot be resumed: a retry is a new session, with new keys.
 */
public final class Session implements AutoCloseable {
  private static final int MAX_PARALLELISM = 16;

  /** For all sessions, since a short one would spend much of its time starting threads. */
  private static final ExecutorService WORKERS =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          1,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sepia-lane-%d").build());

  private final Committee committee;
  private final Transport transport;
  private final Inbox inbox;
  private final Duration patience;
  private final LongAdder multiplications = new LongAdder();
  private final LongAdder bytes = new LongAdder();
  private final AtomicLong rounds = new AtomicLong();
  private final Map<Long, Scheme> schemes = new ConcurrentHashMap<>();
  private final Map<Field, Kernels> kernels = new ConcurrentHashMap<>();

  @SuppressWarnings("ThreadLocalUsage") // a thread has a lane in each session it works for
  private final ThreadLocal<@Nullable Lane> current = new ThreadLocal<>();

  private final Lane root;
  private @Nullable GroupKeys groupKeys;
  private int parallelism = Math.min(Runtime.getRuntime().availableProcessors(), MAX_PARALLELISM);

  /**
   * Greets the other members, and waits for their greetings.
   *
   * @param context the job, window and attempt; every member must give the same
   * @param patience how long to wait for any one frame, which must cover the others' longest local
   *     computation. It is the transport that notices a dead peer promptly.
   * @throws ComputationException if a member fails or gives another context
   */
  public Session(
      Committee committee, byte[] context, Transport transport, Inbox inbox, Duration patience) {
    this.committee = committee;
    this.transport = transport;
    this.inbox = inbox;
    this.patience = patience;
    byte[] bound = PairKeys.bind(context, committee);
    try {
      root = new Lane(this, greet(bound), HashCode.fromBytes(bound), null);
      groupKeys = committee.active() ? GroupKeys.agree(root) : null;
    } catch (ComputationException | FailedCheckException e) {
      throw abort(e);
    }
  }

  private PairKeys greet(byte[] context) {
    Header hello = Header.control(Header.Kind.HELLO);
    int size = PairKeys.NONCE_BYTES + context.length + Integer.BYTES;
    int[] others = committee.others();
    byte[][] sent = new byte[committee.size()][];
    byte[][] received = new byte[committee.size()][PairKeys.NONCE_BYTES];
    for (int member : others) {
      sent[member] = KeyStream.freshBytes(PairKeys.NONCE_BYTES);
      ByteBuffer body = ByteBuffer.allocate(size).put(sent[member]).put(context);
      send(member, hello.frame(body.putInt(parallelism).array()));
    }
    for (int member : others) {
      byte[] frame = inbox.mailbox(hello.lane()).take(member, hello, size, patience);
      byte[] theirs = new byte[context.length];
      ByteBuffer body =
          ByteBuffer.wrap(frame, Header.BYTES, size).get(received[member]).get(theirs);
      if (!Arrays.equals(theirs, context)) {
        throw new ComputationException(
            "%s and %s disagree on the job, the window or the live privacy peers."
                .formatted(committee.name(member), committee.name(committee.self())));
      }
      parallelism = Math.max(1, Math.min(parallelism, body.getInt()));
    }
    return new PairKeys(committee, context, sent, received);
  }

  /**
   * Runs part of the computation on this thread. One call at a time; later calls go on from where
   * this one ends.
   *
   * @throws ComputationException for any failure, after telling the other members. That of a failed
   *     check has a {@link FailedCheckException} as its cause.
   */
  public <T> T run(Supplier<T> computation) {
    try {
      T result = on(root, computation);
      String failure = inbox.failure();
      if (failure != null && committee.active()) { // which the computation may have caught
        throw new ComputationException(failure);
      }
      return result;
    } catch (RuntimeException | Error e) {
      throw abort(e);
    }
  }

  /** The lane of the calling thread. */
  public Lane lane() {
    Lane lane = current.get();
    if (lane == null) {
      throw new ComputationException(
          "Secrets were used on a thread of the protocol's own, or after the computation ended."
              + " Use Engine.together to work side by side.");
    }
    return lane;
  }

  /** The members. */
  public Committee committee() {
    return committee;
  }

  /** What has been spent so far. Any thread may ask. */
  public Cost cost() {
    return new Cost(multiplications.sum(), rounds.get(), bytes.sum());
  }

  /** The arithmetic of a field. */
  public Kernels kernels(Field field) {
    return kernels.computeIfAbsent(
        field,
        unused -> {
          Kernels made = new Kernels(field);
          made.modulus().checkPoint(committee.lastPoint());
          return made;
        });
  }

  /** Tells the others that this member's part is done, unless it failed. */
  @Override
  public void close() {

    if (inbox.failure() == null) {
      tellAll(Header.control(Header.Kind.FINISHED).frame(new byte[0]));
    }
  }

  /** Stops every lane here for a failed check, and returns what the calling one is to throw. */
  public FailedCheckException alarm(String finding) {
    String sentence =
        "A check between the privacy peers has failed: %s. One of them cheats or is faulty, and the check does not say which."
            .formatted(finding);
    inbox.alarm(sentence);
    return new FailedCheckException(sentence);
  }

  /**
   * Returns a failure to throw, which in an active session stops every lane at once. Were a
   * protocol to catch it and go on, a cheat would have chosen its path, and put its streams out of
   * step.
   */
  ComputationException forGood(ComputationException failure) {
    if (committee.active()) {
      fail(failure);
    }
    return failure;
  }

  /** Stops every lane here. What is said of a foreign exception leaves out its message. */
  String fail(Throwable cause) {
    inbox.fail(Failures.describe(committee.name(committee.self()), cause));
    return requireNonNull(inbox.failure());
  }

  private ComputationException abort(Throwable cause) {
    String reason = fail(cause);
    String alarm = inbox.alarm();
    if (alarm != null) {
      tellAll(Header.control(Header.Kind.ALARM).frame(new byte[0]));
      return new ComputationException(
          alarm, cause instanceof FailedCheckException ? cause : new FailedCheckException(alarm));
    }
    tellAll(Header.control(Header.Kind.ABORT).frame(reason.getBytes(UTF_8)));
    return new ComputationException(reason, cause);
  }

  private void tellAll(byte[] frame) {
    for (int member : committee.others()) {
      send(member, frame);
    }
  }

  <T> T on(Lane lane, Supplier<T> computation) {
    Lane outer = current.get();
    current.set(lane);
    try {
      return computation.get();
    } finally {
      if (outer == null) {
        current.remove();
      } else {
        current.set(outer);
      }
    }
  }

  void send(int member, byte[] frame) {
    send(member, frame, frame.length);
  }

  void send(int member, byte[] frame, int length) {
    bytes.add(length);
    transport.send(member, frame, length);
  }

  void countMultiplications(long count) {
    multiplications.add(count);
  }

  void countRound(long depth) {
    rounds.accumulateAndGet(depth, Math::max);
  }

  GroupKeys groupKeys() {
    return requireNonNull(groupKeys);
  }

  Scheme scheme(Arithmetic field) {
    return schemes.computeIfAbsent(field.id(), unused -> Scheme.of(field, committee));
  }

  /** Into how many lanes long vectors are split: the fewest cores that any member has. */
  int parallelism() {
    return parallelism;
  }

  Inbox inbox() {
    return inbox;
  }

  Duration patience() {
    return patience;
  }

  ExecutorService workers() {
    return WORKERS;
  }
}
