package org.sepia.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.sepia.internal.vector.SharedBackend;
import org.sepia.mpc.Engine;

/** A computation in an active committee, run once honestly so that a test can aim lies at it. */
final class Attack<T> {
  private final int threshold;
  private final Function<Session, T> member;
  private final FrameLog honest = new FrameLog();

  /** What the honest run gave. */
  final T expected;

  /** How an attempt went. */
  record Attempt<T>(Adversary adversary, List<MemoryNetwork.Ending<T>> honest) {
    /** No honest member has a result, and one at least has raised the alarm. */
    @CanIgnoreReturnValue
    Attempt<T> raisesTheAlarm(String finding) {
      assertThat(honest).as("%s", adversary).allMatch(ending -> ending.failure() != null);
      assertThat(
              honest.stream()
                  .map(MemoryNetwork.Ending::failure)
                  .filter(FailedCheckException::isBehind))
          .as("%s", adversary)
          .anyMatch(alarm -> alarm.getMessage().contains(finding))
          .noneMatch(alarm -> alarm.getMessage().contains("privacy-peer-"));
      return this;
    }

    void opensNothing() {
      assertThat(adversary.honestSent(Header.Kind.OPEN)).as("%s", adversary).isEmpty();
    }
  }

  Attack(int threshold, Function<Session, T> member) {
    this.threshold = threshold;
    this.member = member;
    expected = network(threshold, honest).run(member).values().get(0);
  }

  static <T> Attack<T> on(int threshold, Function<Engine, T> computation) {
    return new Attack<>(
        threshold, session -> session.run(() -> computation.apply(new SharedBackend(session))));
  }

  static MemoryNetwork network(int threshold, MemoryNetwork.Relay relay) {
    int[] points = IntStream.rangeClosed(1, 3 * threshold + 1).toArray();
    return new MemoryNetwork(points, threshold, true, Duration.ofMinutes(1), relay);
  }

  /** The honest run's frames of a kind that have a body, by lane and then by step. */
  List<FrameLog.Entry> frames(Header.Kind kind) {
    return honest.entries().stream()
        .filter(frame -> frame.place().kind() == kind && frame.hasBody())
        .toList();
  }

  /** One frame for each step of a kind. */
  List<FrameLog.Entry> steps(Header.Kind kind) {
    Set<FrameLog.Place> seen = new HashSet<>();
    return frames(kind).stream().filter(frame -> seen.add(frame.place())).toList();
  }

  /** The cheat adds this to the first value of a step, so that all shares stay well formed. */
  static Lie adding(FrameLog.Entry frame, long amount) {
    return new Lie(frame, Lie.Manner.ALTERS_AND_BELIEVES, 0, amount);
  }

  Attempt<T> with(FrameLog.Entry frame, Lie.Manner manner) {
    return with(new Lie(frame, manner, 0, 1));
  }

  Attempt<T> with(Lie... lies) {
    Set<Integer> cheats =
        Arrays.stream(lies).map(lie -> lie.frame().sender()).collect(Collectors.toSet());
    Adversary adversary = new Adversary(cheats, List.of(lies));
    List<MemoryNetwork.Ending<T>> endings = network(threshold, adversary).runEach(member);
    return new Attempt<>(
        adversary,
        IntStream.range(0, endings.size())
            .filter(m -> !cheats.contains(m))
            .mapToObj(endings::get)
            .toList());
  }
}
