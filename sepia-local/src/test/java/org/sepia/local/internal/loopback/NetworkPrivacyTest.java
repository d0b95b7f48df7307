package org.sepia.local.internal.loopback;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.local.internal.loopback.FormulaProtocol.FIELD;
import static org.sepia.local.internal.loopback.FormulaProtocol.SQUARED_SUM;
import static org.sepia.local.internal.loopback.LocalFederationTest.compute;
import static org.sepia.local.internal.loopback.LocalFederationTest.start;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.commons.math3.stat.inference.ChiSquareTest;
import org.junit.jupiter.api.Test;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;

/** Two windows with different inputs and the same result must look alike to each privacy peer. */
class NetworkPrivacyTest {
  private static final int LENGTH = 10_000;
  private static final Job JOB = Job.of(3, Bounds.vector(LENGTH, 100));
  private static final int BUCKETS = 16;

  /** At most 1,000 comparisons at this level: a false alarm has a chance below 1e-10. */
  private static final double ALARM = 1e-13;

  private static Wiretap observe(FormulaProtocol protocol, long alpha, long beta) {
    Wiretap tap = new Wiretap(LENGTH);
    try (var local = start(protocol, JOB, links -> links.withDecorator(tap::attach))) {
      var inputs = Map.of("alpha", all(alpha), "beta", all(beta), "gamma", all(1));
      assertThat(compute(local, inputs)).containsOnly(101L * 101);

      local.onEachMember(
          false, session -> true); // behind it, the window's last frames have arrived
    }
    return tap;
  }

  private static Input all(long value) {
    return Input.vector(LongStream.generate(() -> value).limit(LENGTH).toArray());
  }

  /** What tells the two windows apart. */
  private static List<String> differences(FormulaProtocol protocol) {
    Wiretap first = observe(protocol, 0, 100);
    Wiretap second = observe(protocol, 99, 1);
    if (!first.shapes().equals(second.shapes())) {
      return List.of("types and sizes");
    }
    Map<String, List<Long>> these = first.contents();
    Map<String, List<Long>> those = second.contents();
    these.values().removeIf(values -> values.size() < LENGTH / 4);
    // Nine submissions, six links between privacy peers, and what was opened.
    assertThat(these).hasSizeBetween(9 + 6 + 1, 500);
    List<LongToIntFunction> bucketings =
        List.of(x -> (int) (x % BUCKETS), x -> (int) (x * BUCKETS / FIELD.modulus()));
    List<String> found = new ArrayList<>();
    these.forEach(
        (stream, values) -> {
          if (bucketings.stream().anyMatch(by -> differ(values, those.get(stream), by))) {
            found.add(stream);
          }
        });
    return found;
  }

  private static boolean differ(List<Long> first, List<Long> second, LongToIntFunction bucket) {
    long[] a = new long[BUCKETS];
    long[] b = new long[BUCKETS];
    first.forEach(x -> a[bucket.applyAsInt(x)]++);
    second.forEach(x -> b[bucket.applyAsInt(x)]++);
    int[] used = IntStream.range(0, BUCKETS).filter(i -> a[i] + b[i] > 0).toArray();
    return used.length > 1
        && new ChiSquareTest()
                .chiSquareTestDataSetsComparison(
                    IntStream.of(used).mapToLong(i -> a[i]).toArray(),
                    IntStream.of(used).mapToLong(i -> b[i]).toArray())
            < ALARM;
  }

  private static FormulaProtocol leaking(Consumer<Inputs> leak) {
    return new FormulaProtocol(
        "leaky",
        inputs -> {
          leak.accept(inputs);
          return SQUARED_SUM.formula().apply(inputs);
        });
  }

  @Test
  void typesSizesAndContentsDoNotDependOnTheInputs() {
    assertThat(differences(SQUARED_SUM)).isEmpty();
  }

  @Test
  void aProtocolThatOpensAnInputIsCaught() {
    assertThat(differences(leaking(inputs -> inputs.ofPeer(0, 0).open())))
        .isNotEmpty()
        .allMatch(stream -> stream.startsWith(Wiretap.OPENED));
  }

  @Test
  void sharesThatAreNotRandomAreCaught() {
    FormulaProtocol inTheClear =
        leaking(inputs -> inputs.engine().constant(FIELD, inputs.ofPeer(0, 0).open()).open());
    assertThat(differences(inTheClear)).anyMatch(stream -> stream.startsWith("privacy-peer"));
  }

  @Test
  void aSizeThatDependsOnAnInputIsCaught() {
    FormulaProtocol telling =
        leaking(
            inputs -> {
              int secret = (int) inputs.ofPeer(0, 0).at(0).open()[0];
              inputs.engine().random(FIELD, 1 + secret);
            });
    assertThat(differences(telling)).containsExactly("types and sizes");
  }
}
