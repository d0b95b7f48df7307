package org.sepia.internal.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.IntStream;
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
  }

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
  private final Tap tap;

  /** A network of the privacy peers at these points. */
  public MemoryNetwork(int[] points, int threshold, Duration patience, Tap tap) {
    this.members =
        Arrays.stream(points).mapToObj(x -> new Committee.Member("privacy-peer-" + x, x)).toList();
    this.threshold = threshold;
    this.patience = patience;
    this.tap = tap;
  }

  /**
   * Gives each member a fresh session, and waits for them all.
   *
   * @throws ComputationException the first failure, with the exception behind it as its cause
   */
  public <T> Finish<T> run(Function<Session, T> member) {
    List<Committee> committees =
        IntStream.range(0, members.size())
            .mapToObj(self -> new Committee(members, threshold, self))
            .toList();
    List<Inbox> inboxes = committees.stream().map(Inbox::new).toList();
    List<CompletableFuture<Finish<T>>> runs = new ArrayList<>();
    Queue<RuntimeException> failures = new ConcurrentLinkedQueue<>();
    for (Committee committee : committees) {
      CompletableFuture<Finish<T>> run = new CompletableFuture<>();
      runs.add(run);
      Runnable work =
          () -> {
            try {
              run.complete(runMember(committee, inboxes, member));
            } catch (RuntimeException | Error e) {
              String sentence = Failures.describe(committee.name(committee.self()), e);
              failures.add(
                  e instanceof ComputationException c ? c : new ComputationException(sentence, e));
              inboxes.forEach(inbox -> inbox.fail(sentence));
              run.complete(new Finish<>(List.of(), Cost.NONE));
            }
          };
      Thread thread = new Thread(work, committee.name(committee.self()));
      thread.setDaemon(true);
      thread.start();
    }
    List<Finish<T>> finishes = runs.stream().map(CompletableFuture::join).toList();
    if (!failures.isEmpty()) {
      // The others only heard of the failure; prefer the member whose own code threw.
      throw failures.stream()
          .filter(e -> !(e.getCause() instanceof ComputationException))
          .findFirst()
          .orElse(failures.element());
    }
    return new Finish<>(
        finishes.stream().map(finish -> finish.values().get(0)).toList(),
        finishes.stream().map(Finish::cost).reduce(Cost.NONE, Cost::max));
  }

  private <T> Finish<T> runMember(
      Committee committee, List<Inbox> inboxes, Function<Session, T> member) {
    int self = committee.self();
    Transport transport =
        (receiver, frame, length) -> {
          byte[] copy = Arrays.copyOf(frame, length);
          tap.observe(self, receiver, copy);
          inboxes.get(receiver).deliver(self, copy);
        };
    try (Session session =
        new Session(committee, new byte[0], transport, inboxes.get(self), patience)) {
      Cost greeting = session.cost();
      T value = member.apply(session);
      return new Finish<>(Collections.singletonList(value), session.cost().minus(greeting));
    }
  }
}
