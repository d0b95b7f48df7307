package org.sepia.local.internal;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sepia.internal.check.CoreLimits;
import org.sepia.internal.engine.Session;
import org.sepia.internal.field.Packing;
import org.sepia.internal.sharing.Shamir;
import org.sepia.internal.sharing.Threshold;
import org.sepia.internal.vector.SharedBackend;
import org.sepia.internal.window.StoredShares;
import org.sepia.internal.window.WordColumns;
import org.sepia.local.internal.loopback.LocalFederation;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Cost;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;
import org.sepia.protocol.Column;

/**
 * Times an operation among a local federation's privacy peers. The operands are shared beforehand,
 * and the results opened and checked afterwards; all randomness that the operation needs is made
 * within the time, and so are the checks of active security.
 */
public final class OperationBenchmark {
  /** The timed passes, of which the median is reported. */
  public static final int PASSES = 5;

  /**
   * One pass.
   *
   * @param seconds from the first privacy peer's start to the last one's end
   * @param cost what it cost the busiest privacy peer
   */
  public record Pass(double seconds, Cost cost) {}

  private record Span(long start, long end, Cost cost, boolean correct) {}

  private final LocalFederation federation;
  private final Operation operation;

  private final long[] expected;

  private final int count;
  private final boolean active;

  /** By privacy peer, then by operand: its bits, or as the only one its elements. */
  private final List<List<long[][]>> shares = new ArrayList<>();

  private OperationBenchmark(
      LocalFederation federation, Operation operation, int count, boolean active) {
    this.active = active;
    this.federation = federation;
    this.operation = operation;
    this.count = count;
    List<long[]> operands = operation.operands(count);
    Field field = operation.field();
    expected = operation.expected(operands);
    int peers = federation.edition().members().privacyPeers().size();
    IntStream.range(0, peers).forEach(peer -> shares.add(new ArrayList<>()));
    int threshold = federation.edition().members().threshold();
    for (long[] operand : operands) {
      WordColumns words =
          new WordColumns(List.of(Column.words(count, 0xffff_ffffL)), peers, threshold);
      byte[][] packed =
          new byte[peers][operation.takesWords() ? (int) words.size(peers) : count * field.bytes()];
      if (operation.takesWords()) {
        words.share(List.of(operand), packed, 0);
      } else {
        Shamir.share(field, operand, threshold, packed, 0);
      }
      for (int peer = 0; peer < peers; peer++) {
        shares
            .get(peer)
            .add(
                operation.takesWords()
                    ? words.read(List.of(StoredShares.of(packed[peer])), peer + 1, 0, 0, count)
                    : unpacked(field, packed[peer]));
      }
    }
  }

  private long[][] unpacked(Field field, byte[] packed) {
    long[][] elements = new long[1][count];
    checkState(Packing.unpack(field, packed, 0, elements[0], 0, count));
    return elements;
  }

  /** The heap that a benchmark needs, in bytes. */
  public static long memory(Operation operation, int privacyPeers, int count) {
    return Long.BYTES * (long) count * (operation.vectors() + 1L) * (privacyPeers + 1);
  }

  /**
   * The median of {@link #PASSES} passes, after untimed ones until the JIT compiler is all but
   * idle.
   *
   * @throws ComputationException if a pass fails or gives a wrong answer
   */
  public static Pass run(
      LocalFederation federation,
      Operation operation,
      int count,
      boolean active,
      Duration longestWarmUp) {
    int few = operation.defaultCount(federation.edition().members().privacyPeers().size()) / 4;
    OperationBenchmark small =
        new OperationBenchmark(federation, operation, Math.min(count, few), active);
    small.warmUp(longestWarmUp);
    OperationBenchmark benchmark = new OperationBenchmark(federation, operation, count, active);
    List<Pass> passes = Stream.generate(benchmark::pass).limit(PASSES).toList();
    return passes.stream()
        .sorted(Comparator.comparingDouble(Pass::seconds))
        .toList()
        .get(PASSES / 2);
  }

  private void warmUp(Duration longest) {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    Stopwatch all = Stopwatch.createStarted();
    boolean compiling = compiler != null && compiler.isCompilationTimeMonitoringSupported();
    while (compiling && all.elapsed().compareTo(longest) < 0) {
      long before = compiler.getTotalCompilationTime();
      Stopwatch period = Stopwatch.createStarted();
      do {
        pass();
      } while (period.elapsed().toSeconds() < 1);
      compiling = compiler.getTotalCompilationTime() - before > period.elapsed().toMillis() / 8;
    }
  }

  @CanIgnoreReturnValue
  private Pass pass() {
    Phaser together =
        new Phaser(
            active
                ? Threshold.activeCommittee(federation.edition().members().threshold())
                : shares.size());
    List<Span> spans =
        federation.onEachMember(
            active,
            session -> {
              try {
                return session.run(() -> span(session, together));
              } finally {
                together.arriveAndDeregister();
              }
            });
    if (!spans.stream().allMatch(Span::correct)) {
      throw new ComputationException("The benchmark's " + operation + " gave a wrong answer.");
    }
    long start = spans.stream().mapToLong(Span::start).min().orElseThrow();
    long end = spans.stream().mapToLong(Span::end).max().orElseThrow();
    return new Pass(
        (end - start) / 1e9, spans.stream().map(Span::cost).reduce(Cost.NONE, Cost::max));
  }

  private Span span(Session session, Phaser together) {
    SharedBackend engine = new SharedBackend(session, shares.size(), CoreLimits.LATEST_FORMAT);
    List<long[][]> own = shares.get(session.committee().self());
    if (operation.takesWords()) {
      List<SecretWords> operands = own.stream().map(bits -> engine.wrap(bits, count, 0)).toList();
      return timed(
          engine,
          together,
          () -> operation.applyToWords(operands),
          results -> engine.concatWords(results).open());
    }
    List<SecretVector> operands =
        own.stream().map(operand -> engine.wrap(operation.field(), operand[0])).toList();
    return timed(
        engine,
        together,
        () -> operation.apply(operands),
        results -> (results.size() == 1 ? results.get(0) : engine.concat(results)).open());
  }

  private <T> Span timed(
      SharedBackend engine, Phaser together, Supplier<T> work, Function<T, long[]> opening) {
    Cost before = engine.cost();
    together.arriveAndAwaitAdvance();
    long start = System.nanoTime();
    T results = work.get();
    engine.session().lane().check(); // which would otherwise wait for the opening
    long end = System.nanoTime();
    Cost cost = engine.cost().minus(before);
    together.arriveAndAwaitAdvance(); // or one peer's checking would slow another's last steps
    return new Span(start, end, cost, Arrays.equals(opening.apply(results), expected));
  }
}
