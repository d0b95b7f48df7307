package org.sepia.local.internal.loopback;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.sepia.federation.internal.member.Federation;
import org.sepia.federation.internal.member.Member;
import org.sepia.inputpeer.internal.local.LinkedInputPeer;
import org.sepia.internal.engine.Failures;
import org.sepia.internal.engine.Session;
import org.sepia.internal.sharing.Threshold;
import org.sepia.internal.window.Layout;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Cost;
import org.sepia.net.internal.link.Network;
import org.sepia.net.internal.wire.WindowId;
import org.sepia.privacypeer.internal.local.WindowPlan;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.Result;

/**
 * The real peers in one process, with fresh keys, over mutual TLS on 127.0.0.1. One process holds
 * all the shares, so it is for trying and measuring, and keeps nothing private from its owner.
 *
 * <pre>{@code
 * try (var local = LocalFederation.builder().inputPeers(inputs.keySet()).start()) {
 *   var result = local.run(protocol, job, inputs).result();
 * }
 * }</pre>
 *
 * <p>The privacy peers are named {@code privacy-peer-1} and so on. Runs may overlap.
 */
public final class LocalFederation implements AutoCloseable {
  /** A run fails as soon as an input peer does, so this only has to outlast their sharing. */
  private static final Duration SHARING_TIME = Duration.ofHours(1);

  /**
   * How a run ended.
   *
   * @param <R> the protocol's result
   * @param result what the input peers received, with the cost to the busiest privacy peer
   * @param elapsed from the start of preparation and sharing to the last result received
   */
  public record Run<R>(Result<R> result, Duration elapsed) {}

  private final Peers peers;
  private final Clock clock;
  private final AtomicLong computations = new AtomicLong();
  private volatile Supplier<Cost> progress = () -> Cost.NONE;
  private Instant lastWindow = Instant.EPOCH;
  private volatile boolean closed;

  private LocalFederation(Builder plan) {
    this.peers = new Peers(plan);
    this.clock = plan.clock;
  }

  /** Three privacy peers with threshold 1, no input peers and no delay, until told otherwise. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Computes one window, in which each named input peer submits its input. The roster has them in
   * the builder's order.
   *
   * @throws IllegalArgumentException if the job does not fit this federation, or an input does not
   *     fit the job; nothing has been sent then
   * @throws ComputationException if a peer fails, dies or goes silent
   */
  public <R> Run<R> run(Protocol<R> protocol, Job job, Map<String, Input> inputs) {
    peers.federation.check(job);
    Layout layout = new Layout(protocol, job);
    inputs.forEach((name, input) -> checkInput(layout, inputPeer(name), input));
    List<String> names = peers.inputPeers.keySet().stream().filter(inputs::containsKey).toList();

    long start = System.nanoTime();
    OpenWindow window = open(layout, names, SHARING_TIME, true);
    List<CompletableFuture<Result<R>>> results = new ArrayList<>();
    Queue<Runnable> sharing = new ConcurrentLinkedQueue<>();
    for (String name : names) {
      CompletableFuture<Result<R>> result = new CompletableFuture<>();
      Input input = requireNonNull(inputs.get(name));
      results.add(result);
      sharing.add(() -> submit(inputPeer(name), protocol, job, window.id(), input, result));
    }
    // A submission returns when its shares have left, so only one for each core is in memory.
    for (int i = 0; i < Runtime.getRuntime().availableProcessors(); i++) {
      peers.network.workers().execute(() -> drain(sharing));
    }
    try {
      Peers.await(Peers.all(List.of(Peers.all(window.costs()), Peers.all(results))));
    } catch (ComputationException e) {
      sharing.clear();
      peers.privacyPeers.forEach(peer -> peer.cancel(window.id(), String.valueOf(e.getMessage())));
      throw e;
    }
    Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
    Cost cost = window.costs().stream().map(CompletableFuture::join).reduce(Cost.NONE, Cost::max);
    Result<R> any = results.get(0).join();
    return new Run<>(
        new Result<>(any.value(), any.inputs(), any.disqualified(), any.clipped(), cost), elapsed);
  }

  private static void checkInput(Layout layout, LinkedInputPeer owner, Input input) {
    try {
      layout.fits(input);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(owner.name() + ": " + e.getMessage(), e);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // either outcome reaches the result
  private static <R> void submit(
      LinkedInputPeer peer,
      Protocol<R> protocol,
      Job job,
      WindowId window,
      Input input,
      CompletableFuture<Result<R>> result) {
    try {
      peer.submit(protocol, job, window.start(), input)
          .whenComplete(
              (value, failure) -> {
                if (failure == null) {
                  result.complete(value);
                } else {
                  result.completeExceptionally(failure);
                }
              });
    } catch (RuntimeException | Error e) {
      result.completeExceptionally(new ComputationException(Failures.describe(peer.name(), e), e));
    }
  }

  private static void drain(Queue<Runnable> tasks) {
    for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
      task.run();
    }
  }

  /**
   * Opens a window for all the federation's input peers, to which the caller makes them {@link
   * LinkedInputPeer#submit}. It is computed when all have, or without the rest when the time is up.
   *
   * @return the window's start, to submit with
   * @throws IllegalArgumentException if the job does not fit this federation
   */
  Instant openWindow(Protocol<?> protocol, Job job, Duration wait) {
    List<String> names = peers.federation.inputPeers().stream().map(Member::name).toList();
    return open(new Layout(protocol, job), names, wait, false).id().start();
  }

  private record OpenWindow(WindowId id, List<CompletableFuture<Cost>> costs) {}

  private synchronized OpenWindow open(
      Layout layout, List<String> names, Duration wait, boolean needsAll) {
    checkState(!closed, "The federation is closed.");
    Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
    lastWindow = now.isAfter(lastWindow) ? now : lastWindow.plusMillis(1);
    WindowPlan plan = new WindowPlan(layout, lastWindow, now.plus(wait), names, needsAll);
    WindowId id = plan.id();
    progress =
        () -> peers.privacyPeers.stream().map(p -> p.progress(id)).reduce(Cost.NONE, Cost::max);
    return new OpenWindow(id, peers.privacyPeers.stream().map(peer -> peer.open(plan)).toList());
  }

  /**
   * Runs a function at each privacy peer, on a fresh session over the same links, and returns their
   * values in order.
   *
   * @throws ComputationException if a peer fails, dies or goes silent
   */
  public <T> List<T> compute(Function<Session, T> work) {
    checkState(!closed, "The federation is closed.");
    String label = Long.toString(computations.incrementAndGet());
    Queue<Session> sessions = new ConcurrentLinkedQueue<>();
    progress = () -> sessions.stream().map(Session::cost).reduce(Cost.NONE, Cost::max);
    Function<Session, T> watched =
        session -> {
          sessions.add(session);
          return work.apply(session);
        };
    List<CompletableFuture<T>> values =
        peers.privacyPeers.stream().map(peer -> peer.compute(label, watched)).toList();
    try {
      Peers.await(Peers.all(values));
    } finally {
      Cost spent = sessions.stream().map(Session::cost).reduce(Cost.NONE, Cost::max);
      progress = () -> spent;
    }
    return values.stream().map(CompletableFuture::join).toList();
  }

  /** What the latest run has cost the busiest privacy peer so far. Any thread may ask. */
  public Cost progress() {
    return progress.get();
  }

  /** The members and their addresses. */
  public Federation federation() {
    return peers.federation;
  }

  /**
   * One of the input peers that this federation started, and will close.
   *
   * @throws IllegalArgumentException if it has none of this name
   */
  LinkedInputPeer inputPeer(String name) {
    LinkedInputPeer peer = peers.inputPeers.get(name);
    if (peer == null) {
      throw new IllegalArgumentException("This federation runs no input peer named " + name + ".");
    }
    return peer;
  }

  Peers peers() {
    return peers;
  }

  /** Stops every peer and ends their threads. A run that is under way fails. */
  @Override
  public void close() {
    closed = true;
    peers.close();
  }

  /** Who is in a local federation, and how far apart they seem. */
  public static final class Builder {
    int privacyPeers = 3;
    int threshold = 1;
    List<String> inputPeers = List.of();
    final List<Member.InputPeer> guests = new ArrayList<>();
    Duration roundTrip = Duration.ZERO;
    Clock clock = Clock.systemUTC();
    Supplier<Network.Settings> settings = Network.Settings::defaults;

    private Builder() {}

    /** With m privacy peers and the highest threshold they allow, (m - 1) / 2. */
    public Builder privacyPeers(int count) {
      return privacyPeers(count, Threshold.highest(count));
    }

    /** With m privacy peers and threshold t, as in {@link Job#withPrivacyPeers(int, int)}. */
    public Builder privacyPeers(int count, int threshold) {
      Threshold.check(count, threshold);
      this.privacyPeers = count;
      this.threshold = threshold;
      return this;
    }

    /** With input peers of these names, in this order. */
    public Builder inputPeers(Collection<String> names) {
      inputPeers = List.copyOf(names);
      return this;
    }

    /** With one more input peer, which keeps its own key and connects by itself. */
    Builder admit(Member.InputPeer member) {
      guests.add(member);
      return this;
    }

    /** With every connection delayed by half this time each way, at no cost in bandwidth. */
    public Builder roundTrip(Duration time) {
      checkArgument(!time.isNegative(), "A round trip cannot take less than no time.");
      roundTrip = time;
      return this;
    }

    Builder clock(Clock time) {
      clock = time;
      return this;
    }

    Builder settings(Network.Settings network) {
      settings = () -> network;
      return this;
    }

    /**
     * Makes the keys, starts the peers, and returns when all are connected.
     *
     * @throws IllegalArgumentException if a name is repeated or not printable
     * @throws ComputationException if the peers cannot connect
     */
    public LocalFederation start() {
      return new LocalFederation(this);
    }
  }
}
