package org.sepia.local.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.sepia.internal.engine.MemoryNetwork;
import org.sepia.internal.engine.Session;
import org.sepia.internal.sharing.Committee;
import org.sepia.privacypeer.internal.daemon.Assignment;
import org.sepia.privacypeer.internal.daemon.AssignmentExecutor;

/**
 * Runs an attempt once all its members have begun it, with the real protocols on the real shares.
 * If one never comes, the others wait for ever: only the nodes' own decisions get them going again.
 */
final class Committees {
  /** The bytes of a frame's header, and where in it the field is named. */
  private static final int HEADER = 32;

  private static final int FIELD = 16;

  private record Seat(
      Host host, Assignment assignment, Consumer<Assignment.Product> done, AtomicBoolean left) {}

  private final EventQueue time;
  private final SimulatedNetwork wires;
  private final Consumer<Assignment> observer;
  private final Map<List<Object>, Map<String, Seat>> gatherings = new HashMap<>();

  Committees(EventQueue time, SimulatedNetwork wires, Consumer<Assignment> observer) {
    this.time = time;
    this.wires = wires;
    this.observer = observer;
  }

  AssignmentExecutor at(Host host) {
    return (assignment, done) -> {
      observer.accept(assignment);
      if (host.failing) {
        host.call(
            50,
            unused ->
                done.accept(
                    failed(
                        assignment.ledger().attempt().jobs(), host.name + " ran out of memory.")));
        return () -> {};
      }
      Committee committee = assignment.committee();
      Map<String, Seat> seats =
          gatherings.computeIfAbsent(
              List.of(assignment.batch().id(), assignment.ledger()), unused -> new HashMap<>());
      Seat seat = new Seat(host, assignment, done, new AtomicBoolean());
      assertThat(seats.put(host.name, seat)).as("an attempt begun twice").isNull();
      if (seats.size() == committee.size()) {
        List<Seat> inOrder =
            committee.members().stream().map(member -> seats.get(member.name())).toList();
        time.after(
            time.luck.nextLong(time.chance(0.3) ? 3000 : 100), () -> compute(committee, inOrder));
      }
      return () -> seat.left().set(true);
    };
  }

  private void compute(Committee committee, List<Seat> seats) {
    for (Seat a : seats) {
      if (a.left().get()
          || seats.stream()
              .anyMatch(b -> !a.equals(b) && !wires.connects(a.host().name, b.host().name))) {
        return;
      }
    }

    MemoryNetwork.Tap tampering =
        (from, to, frame) -> {
          if (seats.get(from).host().tampers
              && frame.length > HEADER
              && ByteBuffer.wrap(frame).getLong(FIELD) > 0) {
            frame[HEADER] ^= 1;
          }
        };
    List<Assignment.Product> products =
        new MemoryNetwork(
                committee.members(),
                committee.threshold(),
                committee.active(),
                Duration.ofMinutes(1),
                tampering.relay())
                .runEach(
                    session ->
                        seats.get(session.committee().self()).assignment().perform(on(session)))
                .stream()
                .map(
                    ending ->
                        Objects.requireNonNullElse(
                            ending.value(),
                            failed(
                                seats.get(0).assignment().ledger().attempt().jobs(),
                                "The greeting failed.")))
                .toList();
    for (int i = 0; i < seats.size(); i++) {
      Seat seat = seats.get(i);
      Assignment.Product product = products.get(i);
      seat.host().call(time.luck.nextLong(200), unused -> seat.done().accept(product));
    }
  }

  private static Assignment.Sessions on(Session session) {
    return new Assignment.Sessions() {
      @Override
      public <T> T run(HashCode context, Function<Session, T> work) {
        return work.apply(session);
      }
    };
  }

  /** Of an attempt in which every job failed for this reason. */
  static Assignment.Product failed(List<String> jobs, String why) {
    return new Assignment.Product(
        null, Map.of(), Maps.toMap(jobs, job -> why), Set.of(), null, false);
  }
}
