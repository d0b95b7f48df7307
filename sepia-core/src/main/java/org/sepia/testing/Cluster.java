package org.sepia.testing;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.sepia.internal.engine.MemoryNetwork;
import org.sepia.internal.engine.Session;
import org.sepia.internal.field.Packing;
import org.sepia.internal.sharing.Shamir;
import org.sepia.internal.sharing.Threshold;
import org.sepia.internal.vector.ClearBackend;
import org.sepia.internal.vector.SharedBackend;
import org.sepia.internal.window.ClearWindow;
import org.sepia.internal.window.Layout;
import org.sepia.internal.window.Outcome;
import org.sepia.internal.window.Pad;
import org.sepia.internal.window.StoredShares;
import org.sepia.internal.window.WindowRun;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Cost;
import org.sepia.mpc.Engine;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.Result;

/**
 * Privacy peers in memory, for tests. They run the real engine, each on its own thread.
 *
 * <pre>{@code
 * Field field = Field.holding(100);
 * var run = Cluster.of(3).run(peer -> peer.secret(field, 6).times(peer.secret(field, 7)).open());
 * // run.value() is {42}, and run.cost() one multiplication in three rounds
 * }</pre>
 *
 * <p>If the peers take different steps, or one stops, the run fails with a {@link
 * ComputationException} that names the peers, the steps and the line of the protocol.
 */
public final class Cluster {
  private static final int AS_IN_THE_JOB = 0;

  private final int size;
  private final int threshold;
  private final boolean cleartext;
  private final boolean active;
  private final Duration patience;

  /** One privacy peer of a run. */
  public interface Peer {
    /** Its engine. */
    Engine engine();

    /**
     * Its shares of these values, each from 0 to p - 1 or signed, as if an input peer had sent
     * them. Every peer must ask for the same secrets in the same order, and not within {@code
     * together}.
     */
    SecretVector secret(Field field, long... values);
  }

  /**
   * How a run ended.
   *
   * @param <T> what the computation returns
   * @param value what every peer computed
   * @param cost what it cost the busiest of them
   */
  public record Run<T>(T value, Cost cost) {}

  private Cluster(int size, int threshold, boolean cleartext, boolean active, Duration patience) {
    this.active = active;
    this.size = size;
    this.threshold = threshold;
    this.cleartext = cleartext;
    this.patience = patience;
  }

  /** So many privacy peers, with the highest threshold they allow. */
  public static Cluster of(int privacyPeers) {
    return of(privacyPeers, Threshold.highest(privacyPeers));
  }

  /** So many privacy peers, with this threshold. */
  public static Cluster of(int privacyPeers, int threshold) {
    Threshold.check(privacyPeers, threshold);
    return new Cluster(privacyPeers, threshold, false, false, Duration.ofMinutes(1));
  }

  /**
   * 3t + 1 privacy peers that check each other, as in a job with {@linkplain Job#withActiveSecurity
   * active security}, for a threshold t from 1 to 3. Every job that they run is verified.
   */
  public static Cluster active(int threshold) {
    int size = Threshold.activeCommittee(threshold);
    Threshold.checkActive(size, threshold);
    return new Cluster(size, threshold, false, true, Duration.ofMinutes(1));
  }

  /**
   * No peers and no secrecy: the computation runs on the calling thread, on the values themselves.
   * A vector's {@code toString} shows them. A broken precondition or a result that would wrap
   * around throws a {@link ComputationException}. Nothing is counted. Preconditions are those of
   * the job's threshold, or of 1 where there is no job.
   */
  public static Cluster cleartext() {
    return new Cluster(AS_IN_THE_JOB, 1, true, false, Duration.ZERO);
  }

  /** The same, standing for 2t + 1 privacy peers with this threshold. */
  public static Cluster cleartext(int threshold) {
    Threshold.check(Math.max(3, 2 * threshold + 1), threshold);
    return new Cluster(2 * threshold + 1, threshold, true, false, Duration.ZERO);
  }

  /** The same cluster, where a peer that waits this long for another fails. A minute by default. */
  public Cluster withPatience(Duration wait) {
    return new Cluster(size, threshold, cleartext, active, wait);
  }

  /** Runs a computation at every peer. It must return something public, the same at each. */
  public <T> Run<T> run(Function<Peer, T> computation) {
    if (cleartext) {
      ClearBackend engine = new ClearBackend(threshold);
      return new Run<>(computation.apply(new DealtPeer(engine, engine::wrap)), Cost.NONE);
    }
    return runAll(member(computation));
  }

  /** Each peer's part in one run of a computation. */
  <T> Function<Session, T> member(Function<Peer, T> computation) {
    Map<Integer, byte[][]> dealt = new ConcurrentHashMap<>();
    return session -> {
      SharedBackend engine = new SharedBackend(session);
      AtomicInteger asked = new AtomicInteger();
      BiFunction<Field, long[], SecretVector> dealer =
          (field, values) -> {
            int number = asked.getAndIncrement();
            byte[][] all = dealt.computeIfAbsent(number, k -> share(field, values));
            byte[] own = all[session.committee().self()];
            long[] shares = new long[values.length];
            checkState(
                own.length == shares.length * field.bytes()
                    && Packing.unpack(field, own, 0, shares, 0, shares.length),
                "The peers asked for different secrets.");
            return engine.wrap(field, shares, number);
          };
      return session.run(() -> computation.apply(new DealtPeer(engine, dealer)));
    };
  }

  /**
   * Runs a window of a protocol, with the input peers named {@code input-1}, {@code input-2} and so
   * on. This cluster's size, threshold and security replace the job's, unless it is {@link
   * #cleartext()}.
   *
   * @return the result of somebody who is handed no private output; see {@link #results}
   * @throws ComputationException also if {@link Protocol#violations} would blame the wrong peer
   */
  public <R> Result<R> run(Protocol<R> protocol, Job job, List<Input> inputs) {
    Map<String, Input> named = named(inputs);
    Layout layout = layout(protocol, job);
    Run<Outcome> run = window(layout, named, Maps.toMap(named.keySet(), name -> Pad.fresh()));
    return run.value().read(protocol, layout.job(), run.cost());
  }

  /**
   * The same with named input peers, in the order of their names as in a federation.
   *
   * @return the result as each of them reads it, with its private outputs
   */
  public <R> Map<String, Result<R>> results(
      Protocol<R> protocol, Job job, Map<String, Input> inputs) {
    Map<String, Input> roster = ImmutableSortedMap.copyOf(inputs);
    Map<String, Pad> pads = Maps.toMap(roster.keySet(), name -> Pad.fresh());
    Layout layout = layout(protocol, job);
    Run<Outcome> run = window(layout, roster, pads);
    return Maps.toMap(
        roster.keySet(),
        name ->
            run.value()
                .readAs(name, pads.get(name), protocol, layout.job(), run.cost())
                .orElseThrow());
  }

  static Map<String, Input> named(List<Input> inputs) {
    Map<String, Input> named = new LinkedHashMap<>();
    inputs.forEach(input -> named.put("input-" + (named.size() + 1), input));
    return named;
  }

  Layout layout(Protocol<?> protocol, Job job) {
    return new Layout(
        protocol,
        size == AS_IN_THE_JOB
            ? job
            : job.withPrivacyPeers(size, threshold)
                .withActiveSecurity(active)
                .withVerification(active || job.isVerified()));
  }

  private Run<Outcome> window(Layout layout, Map<String, Input> inputs, Map<String, Pad> pads) {
    ClearWindow.checkBlame(layout, inputs);
    if (cleartext) {
      return new Run<>(ClearWindow.run(layout, inputs, pads), Cost.NONE);
    }
    Map<String, List<byte[]>> submissions = share(layout, inputs, pads);
    return runAll(
        session -> {
          int self = session.committee().self();
          return new WindowRun(layout, session)
              .verifyAndCompute(
                  Maps.transformValues(submissions, all -> StoredShares.of(all.get(self))));
        });
  }

  static Map<String, List<byte[]>> share(
      Layout layout, Map<String, Input> inputs, Map<String, Pad> pads) {
    return Maps.toMap(
        inputs.keySet(),
        name ->
            layout.share(
                layout.encode(requireNonNull(inputs.get(name))), requireNonNull(pads.get(name))));
  }

  MemoryNetwork network(MemoryNetwork.Relay relay) {
    return new MemoryNetwork(
        IntStream.rangeClosed(1, size).toArray(), threshold, active, patience, relay);
  }

  private <T> Run<T> runAll(Function<Session, T> member) {
    MemoryNetwork.Finish<T> finish = network((from, to, frame) -> List.of(frame)).run(member);
    T value = finish.values().get(0);
    if (!finish.values().stream().allMatch(other -> Equality.same(other, value))) {
      throw new ComputationException(
          "The privacy peers returned different things. Return only what was opened.");
    }
    return new Run<>(value, finish.cost());
  }

  private byte[][] share(Field field, long[] values) {
    byte[][] shares = new byte[size][values.length * field.bytes()];
    long[] elements = Arrays.stream(values).map(x -> Math.floorMod(x, field.modulus())).toArray();
    Shamir.share(field, elements, threshold, shares, 0);
    return shares;
  }

  private record DealtPeer(Engine engine, BiFunction<Field, long[], SecretVector> dealer)
      implements Peer {
    @Override
    public SecretVector secret(Field field, long... values) {
      for (long value : values) {
        if (value < -field.modulus() / 2 || value >= field.modulus()) {
          throw new ComputationException(value + " is not an element of " + field + ".");
        }
      }
      return dealer.apply(field, values.clone());
    }
  }
}
