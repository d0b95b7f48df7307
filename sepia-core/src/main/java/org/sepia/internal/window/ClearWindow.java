package org.sepia.internal.window;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.primitives.ImmutableLongArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import org.sepia.internal.noise.LaplaceSampler;
import org.sepia.internal.sharing.KeyStream;
import org.sepia.internal.vector.ClearBackend;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Engine;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Column;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;

/** A window computed in the clear, for debugging a protocol. */
public final class ClearWindow extends RosterInputs {
  private static final Field LARGEST = Field.holding(1L << 61);

  private final ClearBackend engine;
  private final List<List<long[]>> values;

  /** Over each input peer's sections. */
  private ClearWindow(Layout layout, Map<String, List<long[]>> sections) {
    super(layout, sections.keySet());
    engine = new ClearBackend(layout.job().threshold(), layout.job().format());
    values = List.copyOf(sections.values());
  }

  /** Runs every step of the protocol on these honest inputs, with each input peer's pad. */
  public static Outcome run(Layout layout, Map<String, Input> inputs, Map<String, Pad> pads) {
    Job job = layout.job();
    WindowRun.checkCount(job, inputs.size(), Map.of());
    Map<String, List<long[]>> sections = new LinkedHashMap<>();
    inputs.forEach(
        (name, input) ->
            sections.put(
                name, layout.withPad(layout.encode(input), requireNonNull(pads.get(name)))));
    ClearWindow window = new ClearWindow(layout, sections);
    layout.protocol().prepare(job, window.engine);
    for (SecretVector violations :
        job.isVerified() ? window.violations() : List.<SecretVector>of()) {
      if (Arrays.stream(violations.wrapping().open()).anyMatch(value -> value != 0)) {
        throw new ComputationException(
            "The protocol finds a violation in what it shared itself: " + violations + ".");
      }
    }
    boolean clipped =
        layout.showsClipping()
            && window.values.stream().anyMatch(peer -> peer.get(layout.protocolColumns())[0] != 0);
    Outcome outcome = window.outcome(clipped);
    if (layout.hasPrivateOutputs()) {
      checkRepeatable(layout, outcome, new ClearWindow(layout, sections).outcome(clipped), pads);
    }
    return outcome;
  }

  private Outcome outcome(boolean clipped) {
    return new Outcome(names(), Map.of(), clipped, ImmutableLongArray.copyOf(compute()));
  }

  /** A second attempt opens under the same pads, so it must have nothing new to open. */
  private static void checkRepeatable(
      Layout layout, Outcome first, Outcome second, Map<String, Pad> pads) {
    PrivateOutputs outputs = layout.privateOutputs();
    pads.forEach(
        (name, pad) -> {
          if (outputs.areFor(first, name)
              && outputs.areFor(second, name)
              && !Arrays.deepEquals(
                  outputs.unmask(first, name, pad).orElseThrow().toArray(),
                  outputs.unmask(second, name, pad).orElseThrow().toArray())) {
            throw new ComputationException(
                "The private output of %s differs between two runs on the same inputs. If a window were tried twice, the privacy peers would learn the difference. Make it depend on the inputs alone."
                    .formatted(name));
          }
        });
  }

  /**
   * Fails if what one input peer submits can decide whether another is disqualified. Honest inputs
   * cannot show that, since their violations are 0 in any order. So of two peers each in turn
   * submits other values within the bounds: all the lowest, all the highest, and random ones.
   */
  public static void checkBlame(Layout layout, Map<String, Input> inputs) {
    if (!layout.job().isVerified() || inputs.size() < 2) {
      return;
    }
    Map<String, List<long[]>> two = new LinkedHashMap<>();
    Iterables.limit(inputs.entrySet(), 2)
        .forEach(input -> two.put(input.getKey(), layout.encode(input.getValue())));
    List<String> names = List.copyOf(two.keySet());
    List<Boolean> before = failures(layout, two).orElse(List.of());
    KeyStream random = new KeyStream("always this key.".getBytes(UTF_8)); // so that a test repeats
    List<LongBinaryOperator> fillings =
        List.of(
            Math::min,
            Math::max,
            (min, max) -> min + random.elements(LARGEST, 1)[0] % (max - min + 1));
    for (int cheat = 0; cheat < before.size(); cheat++) {
      int other = 1 - cheat;
      for (LongBinaryOperator filling : fillings) {
        Map<String, List<long[]>> altered = new LinkedHashMap<>(two);
        altered.put(names.get(cheat), filled(layout.columns(), filling));
        if (!failures(layout, altered).orElse(before).get(other).equals(before.get(other))) {
          throw new ComputationException(
              "What %s submits decides whether %s is disqualified. Each vector of violations must hold all of one input peer's values, then all of the next one's. Protocol.rules takes one peer at a time."
                  .formatted(names.get(cheat), names.get(other)));
        }
      }
    }
  }

  private static List<long[]> filled(List<Column> columns, LongBinaryOperator between) {
    List<long[]> values = new ArrayList<>();
    for (Column column : columns) {
      long[] each = new long[column.length()];
      Bounds ranges = column.ranges();
      Arrays.setAll(
          each,
          i ->
              ranges == null
                  ? between.applyAsLong(0, column.max())
                  : between.applyAsLong(ranges.min(i), ranges.max(i)));
      values.add(each);
    }
    return values;
  }

  /** Whether each of two peers fails; empty if there are no violations, or none can be computed. */
  private static Optional<List<Boolean>> failures(Layout layout, Map<String, List<long[]>> two) {
    List<long[]> opened;
    try {
      opened =
          new ClearWindow(layout, two).violations().stream().map(v -> v.wrapping().open()).toList();
    } catch (RuntimeException e) {
      return Optional.empty(); // such as an overflow, which on shares is just a value other than 0
    }
    boolean[] fails = new boolean[2];
    for (long[] violations : opened) {
      for (int i = 0; i < violations.length; i++) {
        fails[i / (violations.length / 2)] |= violations[i] != 0;
      }
    }
    return opened.isEmpty() ? Optional.empty() : Optional.of(List.of(fails[0], fails[1]));
  }

  @Override
  public Engine engine() {
    return engine;
  }

  @Override
  SecretVector section(int peer, int section) {
    return engine.wrap(layout.sections().get(section).field(), values.get(peer).get(section));
  }

  @Override
  SecretWords wordsOfAll(int column, int from, int to) {
    return engine.words(
        WordColumns.width(layout.columns().get(column)),
        values.stream().flatMapToLong(peer -> Arrays.stream(peer.get(column), from, to)).toArray());
  }

  @Override
  LaplaceSampler.RandomWords randomWords(NoiseSeeds seeds, SecretVector sum) {
    return seeds.clear(engine, sum.open());
  }

  @Override
  void checkOpenable(SecretVector output) {
    var unused = output.open();
  }

  @Override
  public SecretVector column(int column) {
    return engine.concat(
        IntStream.range(0, count()).mapToObj(peer -> ofPeer(peer, column)).toList());
  }

  @Override
  public SecretVector sum(int column) {
    return IntStream.range(0, count())
        .mapToObj(peer -> ofPeer(peer, column))
        .reduce(SecretVector::plus)
        .orElseThrow();
  }
}
