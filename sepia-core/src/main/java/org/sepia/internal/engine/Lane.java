package org.sepia.internal.engine;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.field.BinaryField;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.sharing.KeyStream;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Field;

/**
 * One thread's line of rounds within a session. Every member has the same tree of lanes, and each
 * lane has its own frames and its own key streams, named by its path from the root. So lanes run
 * side by side in any order, and still draw the same values at both ends of every stream.
 */
public final class Lane {
  private final Session session;
  private final Committee committee;
  private final PairKeys keys;
  private final HashCode path;
  private final Inbox.Mailbox mailbox;
  private final Stock stock = new Stock();
  private final @Nullable KeyStream[] streams;
  private final long[][] blocks;
  private final long[][] moreBlocks;
  private final long[] spareBlock = new long[Row.BLOCK];
  private final byte[][] frames;
  private final @Nullable ActiveLane active;
  private @Nullable KeyStream own;
  private int steps;
  private long depth;
  private int turn;
  private boolean isPart;

  /** Work on the positions from {@code from} up to {@code to}. */
  @FunctionalInterface
  public interface Part {
    /** Runs on the given lane, which is also the thread's current one. */
    void run(Lane lane, int from, int to);
  }

  Lane(Session session, PairKeys keys, HashCode path, @Nullable Lane parent) {
    this.session = session;
    this.committee = session.committee();
    this.keys = keys;
    this.path = path;
    this.mailbox = session.inbox().mailbox(path.asLong());
    this.streams = new KeyStream[2 * committee.size()];
    this.blocks = new long[committee.threshold() + 1][Row.BLOCK];
    this.moreBlocks = new long[committee.threshold() + 1][Row.BLOCK];
    this.frames = new byte[committee.size()][0];
    this.active =
        committee.active()
            ? new ActiveLane(this, path, parent == null ? null : parent.active)
            : null;
  }

  /**
   * Turns local products into sharings of degree t: one round, one multiplication a position. The
   * sources give sums of {@link Arithmetic#scaledProducts}, which lie on polynomials of degree 2t.
   * So the secret is a weighted sum of any 2t + 1 members' values, and those members each deal
   * their term (Gennaro, Rabin and Rabin, 1998). In an active session it is a {@link Resharing}.
   */
  public void multiply(Arithmetic field, List<Row> rows) {
    int needed = 2 * committee.threshold() + 1;
    checkState(
        committee.size() >= needed,
        "Multiplying needs %s privacy peers, and only %s are live.",
        needed,
        committee.size());
    int[] dealers = nextQuorum();
    if (active != null) {
      active.multiply(field, dealers, rows);
      return;
    }
    long factor = field.multiply(weight(field, dealers), field.productScale());
    dealing(field, dealers, factor).run(Header.Kind.MULTIPLY, rows);
  }

  /** The same in a prime field. */
  public void multiply(Field field, List<Row> rows) {
    multiply(session.kernels(field), rows);
  }

  /** Shares the sum of the dealers' values, each times its own factor. One round. */
  public void deal(Arithmetic field, int[] dealers, long factor, List<Row> rows) {
    checkState(active == null, "Nothing would check a dealing in an active session.");
    dealing(field, dealers, factor).run(Header.Kind.DEAL, rows);
  }

  private Exchange dealing(Arithmetic field, int[] dealers, long factor) {
    return field instanceof BinaryField binary
            && committee.size() == 3
            && committee.threshold() == 1
        ? new BitDealing(this, binary, dealers, factor)
        : new Dealing(this, field, dealers, factor);
  }

  /** Passes additive terms from one group of t + 1 to the next, which differs in one. One round. */
  public void handOver(Arithmetic field, int[] from, int[] to, List<Row> rows) {
    checkState(active == null, "Nothing would check a handover in an active session.");
    new Handover(this, field, from, to).run(Header.Kind.HANDOVER, rows);
  }

  /** Gives a member its shares of the rows, unchecked, from t + 1 who have theirs. One round. */
  public void repair(Arithmetic field, int[] senders, int receiver, List<Row> rows) {
    new Repair(this, field, senders, receiver).run(Header.Kind.REPAIR, rows);
  }

  /** In an active session, fails unless all that can have been computed for this lane is right. */
  public void check() {
    if (active != null) {
      active.checks().run();
    }
  }

  /** Reveals sharings of degree t to every member. One round, after any {@link #check}. */
  public void open(Arithmetic field, List<Row> rows) {
    check();
    new Opening(this, field).run(Header.Kind.OPEN, rows);
  }

  /** The same in a prime field. */
  public void open(Field field, List<Row> rows) {
    open(session.kernels(field), rows);
  }

  /**
   * Fails unless all members derived a secret in the same way. It comes before an opening, and is
   * not part of it, since shares of different secrets would give away more than either. One round,
   * which the first of any {@link #check} shares.
   */
  public void agree(long derivation) {
    Runnable receiveTheirs = HashComparison.ofDerivation(this, derivation);
    if (active != null && active.checks().arePending()) {
      active.checks().run(receiveTheirs);
    } else {
      receiveTheirs.run();
      countRound();
    }
  }

  /** A number for this lane and the steps that it has taken, the same at every member. */
  public long position() {
    return path.asLong() + steps;
  }

  /**
   * Reveals each member's values to all; they come back by member. One round, and in an active
   * session another, in which all confirm that they have seen the same.
   */
  public long[][] broadcast(Arithmetic field, long[] values) {
    check();
    long[][] all = new long[committee.size()][values.length];
    all[committee.self()] = values;
    new Broadcast(this, field, all)
        .run(Header.Kind.BROADCAST, List.of(new Row(Row.copying(values), values)));
    if (active != null) {
      active.confirm(all);
    }
    return all;
  }

  /** t + 1 members, so that one at least is honest. They take turns, to spread the work. */
  public int[] nextDealers() {
    return nextDealers(committee.threshold() + 1);
  }

  /** 2t + 1 members, likewise. */
  int[] nextQuorum() {
    return nextDealers(2 * committee.threshold() + 1);
  }

  private int[] nextDealers(int count) {
    turn = committee.after(turn, 1);
    return committee.run(turn, count);
  }

  /** This member's weight in interpolating a secret from the given members, or 0 if not one. */
  public long weight(Arithmetic field, int[] members) {
    return committee.weight(field, members, 0);
  }

  /** Randomness that only this member knows. */
  public KeyStream ownRandom() {
    if (own == null) {
      own = KeyStream.fresh();
    }
    return own;
  }

  /** The randomness prepared for this lane. */
  public Stock stock() {
    return stock;
  }

  /** Whether up to t members may cheat. */
  public boolean isActive() {
    return active != null;
  }

  /** What it has in an active session. */
  public ActiveLane active() {
    return requireNonNull(active);
  }

  /** The session. */
  public Session session() {
    return session;
  }

  /** Runs computations on a lane each, and returns their results in order. */
  public <T> List<T> fork(List<? extends Supplier<? extends T>> branches) {
    int[] shares = new int[branches.size()];
    Arrays.fill(shares, 1);
    return fork(branches, shares, isPart);
  }

  /** Runs a small computation beside the main one, which keeps all the prepared randomness. */
  public <T> List<T> forkBeside(Supplier<T> main, Supplier<T> side) {
    return fork(List.of(main, side), new int[] {1, 0}, isPart);
  }

  /** Whether {@link #inParts} would use more than this lane. */
  public boolean splits(int length, int grain) {
    return parts(length, grain) > 1;
  }

  private int parts(int length, int grain) {
    return isPart ? 1 : Math.min(session.parallelism(), length / grain);
  }

  /**
   * Splits a length among the cores, in parts of at least {@code grain}, which split no further.
   */
  public void inParts(int length, int grain, Part part) {
    int count = parts(length, grain);
    if (count <= 1) {
      part.run(this, 0, length);
      return;
    }
    int[] sizes = new int[count];
    List<Supplier<Boolean>> branches = new ArrayList<>();
    for (int k = 0; k < count; k++) {
      int from = (int) ((long) length * k / count);
      int to = (int) ((long) length * (k + 1) / count);
      sizes[k] = to - from;
      branches.add(
          () -> {
            part.run(session.lane(), from, to);
            return true;
          });
    }
    fork(branches, sizes, true);
  }

  private <T> List<T> fork(
      List<? extends Supplier<? extends T>> branches, int[] shares, boolean asParts) {
    // The neighbour is told, so that one which did not fork here finds out instead of waiting.
    Header header = step(Header.Kind.FORK, 0, branches.size());
    session.send(committee.after(committee.self(), -1), header.frame(new byte[0]));

    List<Lane> lanes = new ArrayList<>();
    long unshared = Arrays.stream(shares).asLongStream().sum();
    for (int k = 0; k < branches.size(); k++) {
      Hasher name = Hashing.sha256().newHasher().putBytes(path.asBytes());
      Lane lane = new Lane(session, keys, name.putInt(header.step()).putInt(k).hash(), this);
      lane.depth = depth;
      lane.turn = committee.after(turn, k);
      lane.isPart = asParts;
      stock.moveTo(lane.stock, shares[k], Math.max(1, unshared));
      unshared -= shares[k];
      lanes.add(lane);
    }
    List<Future<T>> others = new ArrayList<>();
    for (int k = 1; k < branches.size(); k++) {
      Lane lane = lanes.get(k);
      Supplier<? extends T> branch = branches.get(k);
      others.add(session.workers().submit(() -> lane.runBranch(branch)));
    }
    List<T> results = new ArrayList<>();
    if (!branches.isEmpty()) {
      results.add(lanes.get(0).runBranch(branches.get(0)));
    }
    for (Future<T> other : others) {
      results.add(join(other));
    }
    for (Lane lane : lanes) {
      depth = Math.max(depth, lane.depth);
      lane.stock.moveTo(stock, 1, 1);
      session.inbox().discard(lane.path.asLong());
    }
    if (active != null) {
      active.checks().join(Lists.transform(lanes, lane -> lane.active().checks()));
    }
    turn = committee.after(turn, 1);
    receive(committee.after(committee.self(), 1), header, 0);
    return Collections.unmodifiableList(results);
  }

  private <T> T runBranch(Supplier<? extends T> branch) {
    try {
      return session.on(this, branch);
    } catch (RuntimeException | Error e) {
      session.fail(e); // its siblings may be waiting for frames that will never come
      throw e;
    }
  }

  @SuppressWarnings("NullAway") // a branch's result is handed back as it is
  private static <T> T join(Future<T> branch) {
    try {
      return Uninterruptibles.getUninterruptibly(branch);
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    }
  }

  Header step(Header.Kind kind, long modulus, long length) {
    int step = steps;
    steps = Math.incrementExact(steps); // a repeated step number would repeat a child's keys
    return new Header(kind, step, path.asLong(), modulus, length);
  }

  void countRound() {
    session.countRound(++depth);
  }

  boolean hasFrames(int[] members) {
    for (int member : members) {
      if (!mailbox.has(member)) {
        return false;
      }
    }
    return true;
  }

  byte[] receive(int member, Header header, int bodyBytes) {
    try {
      return mailbox.take(member, header, bodyBytes, session.patience());
    } catch (ComputationException e) {
      throw session.forGood(e);
    }
  }

  /** The stream that a dealer and a receiver, one of them this member, have in common. */
  KeyStream stream(int dealer, int receiver) {
    int index = dealer == committee.self() ? 2 * receiver : 2 * dealer + 1;
    KeyStream stream = streams[index];
    if (stream == null) {
      stream = keys.stream(path, dealer, receiver);
      streams[index] = stream;
    }
    return stream;
  }

  /**
   * Adds masks that are uniformly random but for adding up to 0 over these members, of which this
   * is one: every two have a stream, which one adds and the other subtracts. Uses the spare block.
   */
  void addPartOfZero(Arithmetic field, int[] members, long[] into, int count) {
    int self = committee.self();
    for (int member : members) {
      if (member < self) {
        stream(member, self).fill(field, spareBlock, count);
        field.addTo(spareBlock, into, count);
      } else if (member > self) {
        stream(self, member).fill(field, spareBlock, count);
        field.subtractFrom(spareBlock, into, count);
      }
    }
  }

  /** Working space: t + 1 blocks. */
  long[][] blocks() {
    return blocks;
  }

  /** Working space: another t + 1 blocks. */
  long[][] moreBlocks() {
    return moreBlocks;
  }

  long[] spareBlock() {
    return spareBlock;
  }

  /** Working space: a frame for each member, with room for a word beyond this length. */
  byte[][] frames(int length) {
    if (frames[0].length < length + Long.BYTES) {
      Arrays.setAll(frames, member -> new byte[length + Long.BYTES]);
    }
    return frames;
  }
}
