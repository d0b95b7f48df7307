package org.sepia.internal.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.sharing.Committee;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Cost;

/** A whole committee in this process, each member on a thread, with frames handed over directly. */
public final class MemoryNetwork {
  /** Sees each frame before it is delivered, and may change it. */
  @FunctionalInterface
  public interface Tap {
    /** Called on the sender's thread. */
    void observe(int sender, int receiver, byte[] frame);

    /** The relay that shows it every frame. */
    default Relay relay() {
      return (sender, receiver, frame) -> {
        observe(sender, receiver, frame);
        return List.of(frame);
      };
    }
  }

  /** Stands between the members, and decides what arrives. */
  @FunctionalInterface
  public interface Relay {
    /** The frames to deliver in place of one. Called on the sender's thread. */
    List<byte[]> pass(int sender, int receiver, byte[] frame);
  }

  /**
   * How a run ended at one member.
   *
   * @param <T> what it computes
   * @param value its result, unless it failed
   */
  public record Ending<T>(@Nullable T value, Cost cost, @Nullable ComputationException failure) {}

  /**
   * How a run ended.
   *
   * @param <T> what each member computed
   * @param values the result of each member
   * @param cost the cost to the busiest of them, without the greeting
   */
  public record Finish<T>(List<T> values, Cost cost) {}

  private final List<Committee.Member> members;
  private final int threshold;
  private final Duration patience;
  private final boolean active;
  private final Relay relay;

  /** A network of the privacy peers at these points. */
  public MemoryNetwork(int[] points, int threshold, Duration patience, Tap tap) {
    this(points, threshold, false, patience, tap.relay());
  }

  /** The same, for a committee of either kind. */
  public MemoryNetwork(
      int[] points, int threshold, boolean active, Duration patience, Relay relay) {
    this(
        Arrays.stream(points).mapToObj(x -> new Committee.Member("privacy-peer-" + x, x)).toList(),
        threshold,
        active,
        patience,
        relay);
  }

  /** The same, for members with names of their own. */
  public MemoryNetwork(
      List<Committee.Member> members,
      int threshold,
      boolean active,
      Duration patience,
      Relay relay) {
    this.members = members;
    this.threshold = threshold;
    this.patience = patience;
    this.active = active;
    this.relay = relay;
  }

  /**
   * Gives each member a fresh session, and waits for them all.
   *
   * @throws ComputationException the first failure, with the exception behind it as its cause
   */
  public <T> Finish<T> run(Function<Session, T> member) {
    Queue<ComputationException> failures = new ConcurrentLinkedQueue<>();
    List<Ending<T>> endings =
        run(
            member,
            (failure, inboxes) -> {
              failures.add(failure);
              String sentence = String.valueOf(failure.getMessage());
              inboxes.forEach(inbox -> inbox.fail(sentence));
            });
    if (!failures.isEmpty()) {
      // The others only heard of the failure; prefer the member whose own code threw.
      throw failures.stream()
          .filter(e -> !(e.getCause() instanceof ComputationException))
          .findFirst()
          .orElse(failures.element());
    }
    return new Finish<>(
        endings.stream().map(Ending::value).toList(),
        endings.stream().map(Ending::cost).reduce(Cost.NONE, Cost::max));
  }

  /** The same where members may end differently, and hear of a failure only through the relay. */
  public <T> List<Ending<T>> runEach(Function<Session, T> member) {
    return run(member, (failure, inboxes) -> {});
  }

  private <T> List<Ending<T>> run(
      Function<Session, T> member, BiConsumer<ComputationException, List<Inbox>> failed) {
    List<Inbox> inboxes =
        IntStream.range(0, members.size())
            .mapToObj(self -> new Inbox(new Committee(members, threshold, self, active)))
            .toList();
    List<CompletableFuture<Ending<T>>> runs = new ArrayList<>();
    for (Inbox inbox : inboxes) {
      Committee committee = inbox.committee();
      String name = committee.name(committee.self());
      CompletableFuture<Ending<T>> run = new CompletableFuture<>();
      runs.add(run);
      Runnable work =
          () -> {
            try {
              run.complete(runMember(committee, inboxes, member));
            } catch (RuntimeException | Error e) {
              ComputationException failure =
                  e instanceof ComputationException c
                      ? c
                      : new ComputationException(Failures.describe(name, e), e);
              failed.accept(failure, inboxes);
              run.complete(new Ending<>(null, Cost.NONE, failure));
            }
          };
      Thread thread = new Thread(work, name);
      thread.setDaemon(true);
      thread.start();
    }
    return runs.stream().map(CompletableFuture::join).toList();
  }

  private <T> Ending<T> runMember(
      Committee committee, List<Inbox> inboxes, Function<Session, T> member) {
    int self = committee.self();
    Transport transport =
        (receiver, frame, length) ->
            relay
                .pass(self, receiver, Arrays.copyOf(frame, length))
                .forEach(each -> inboxes.get(receiver).deliver(self, each));
    try (Session session =
        new Session(committee, new byte[0], transport, inboxes.get(self), patience)) {
      Cost greeting = session.cost();
      T value = member.apply(session);
      return new Ending<>(value, session.cost().minus(greeting), null);
    }
  }
}
