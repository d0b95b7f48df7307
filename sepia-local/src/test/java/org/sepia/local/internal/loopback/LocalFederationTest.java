package org.sepia.local.internal.loopback;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.sepia.local.internal.loopback.FormulaProtocol.FIELD;
import static org.sepia.local.internal.loopback.FormulaProtocol.SQUARED_SUM;
import static org.sepia.local.internal.loopback.FormulaProtocol.SUM;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.inputpeer.internal.feed.Reading;
import org.sepia.internal.vector.SharedBackend;
import org.sepia.internal.window.Layout;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Cost;
import org.sepia.net.internal.link.Network;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.Result;
import org.sepia.testing.Cluster;

class LocalFederationTest {
  static final List<String> NAMES = List.of("alpha", "beta", "gamma");
  static final Map<String, Input> INPUTS =
      Map.of(
          "alpha", Input.vector(1, 0, 100),
          "beta", Input.vector(2, 0, 100),
          "gamma", Input.vector(3, 0, 100));
  static final Job JOB = Job.of(3, Bounds.vector(3, 100));

  /** The three input peers and their privacy peers, with one job. */
  static LocalFederation start(
      FormulaProtocol protocol, Job job, UnaryOperator<Network.Settings> links) {
    return new LocalFederation(
        LocalRun.plan(new Layout(protocol, job), NAMES, Duration.ZERO), links);
  }

  static List<Long> compute(LocalFederation local, Map<String, Input> inputs) {
    return local
        .compute(Maps.transformValues(inputs, input -> Reading.of(Map.of("run", input))))
        .get("run")
        .outcome()
        .opened()
        .asList();
  }

  static <R> Result<R> run(Protocol<R> protocol, Job job, Map<String, Input> inputs) {
    return LocalRun.of(protocol, job, inputs, Duration.ZERO, federation -> {}).result();
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 4, 5, 7, 9})
  void anyNumberOfPrivacyPeersGivesTheCleartextResult(int m) {
    assertThat(run(SQUARED_SUM, JOB.withPrivacyPeers(m), INPUTS).value())
        .containsExactly(36L, 0L, 90_000L);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anInputThatLostKeysMakesTheResultClippedAlthoughItFits(boolean lost) {
    try (var local = start(SUM, JOB, links -> links)) {
      Map<String, Reading> readings =
          Maps.transformEntries(
              INPUTS,
              (name, input) ->
                  new Reading(
                      Map.of("run", input),
                      0,
                      List.of(),
                      lost && name.equals("beta") ? Set.of("run") : Set.of()));
      assertThat(local.compute(readings).get("run").outcome().clipped()).isEqualTo(lost);
    }
  }

  @Test
  void theJdksTlsGivesTheSameResult() {
    try (var local = start(SUM, JOB, links -> links.withNativeTls(false))) {
      assertThat(compute(local, INPUTS)).containsExactly(6L, 0L, 300L);
    }
  }

  @Test
  void submissionsAndOutcomesOfManyChunksArriveWhole() {
    int length = 300_000;
    Input input = Input.vector(LongStream.range(0, length).toArray());
    Job job = Job.of(2, Bounds.vector(length, length)).withVerification(false);
    assertThat(run(SUM, job, Map.of("gamma", input, "alpha", input)).value())
        .isEqualTo(LongStream.range(0, length).map(i -> 2 * i).boxed().toList());
  }

  @Test
  void theRosterKeepsTheOrderAndTheNamesGiven() {
    FormulaProtocol first =
        new FormulaProtocol(
            "first",
            inputs -> {
              assertThat(inputs.names()).containsExactly("z/9", "a, b", "m#2");
              return inputs.ofPeer(0, 0).open();
            });
    Result<List<Long>> result =
        run(
            first,
            JOB,
            ImmutableMap.of(
                "z/9",
                INPUTS.get("gamma"),
                "a, b",
                INPUTS.get("alpha"),
                "m#2",
                INPUTS.get("beta")));
    assertThat(result.inputs()).containsExactly("z/9", "a, b", "m#2");
    assertThat(result.value()).containsExactly(3L, 0L, 100L);
  }

  @Test
  void moreInputPeersConnectThanAListenerLetsWaitFromOneAddress() {
    Map<String, Input> inputs = new LinkedHashMap<>();
    IntStream.rangeClosed(1, 50).forEach(i -> inputs.put("n" + i, Input.vector(i)));
    assertThat(run(SUM, Job.of(50, Bounds.vector(1, 50)), inputs).value()).containsExactly(1275L);
  }

  @Test
  void theCostIsThatOfVerifyingAndComputingAtTheBusiestPrivacyPeer() {
    Job job = JOB.withPrivacyPeers(4);
    Cost inMemory = Cluster.of(4).run(SQUARED_SUM, job, List.copyOf(INPUTS.values())).cost();
    Cost cost = run(SQUARED_SUM, job, INPUTS).cost();
    assertThat(cost.multiplications()).isEqualTo(inMemory.multiplications());
    assertThat(cost.rounds()).isEqualTo(inMemory.rounds());
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "2, 3"})
  void eachPrivacyPeerPreparesUnlessOneMayBeOfTheFirstRelease(int format, int expected) {
    AtomicInteger prepared = new AtomicInteger();
    FormulaProtocol preparing =
        new FormulaProtocol("preparing", SUM.formula(), prepared::incrementAndGet);
    assertThat(run(preparing, JOB.withFormat(format), INPUTS).value())
        .containsExactly(6L, 0L, 300L);
    assertThat(prepared).hasValue(expected);
  }

  @Test
  void windowsFollowEachOtherWithWhoeverIsPresent() {
    try (var local = start(SUM, JOB.withMinInputs(2), links -> links)) {
      assertThat(compute(local, INPUTS)).containsExactly(6L, 0L, 300L);
      assertThat(compute(local, Maps.filterKeys(INPUTS, name -> !name.equals("beta"))))
          .containsExactly(4L, 0L, 200L);
      assertThat(compute(local, INPUTS)).containsExactly(6L, 0L, 300L);
    }
  }

  @Test
  void eachPrivacyPeerGetsASessionWithTheOthers() {
    try (var local = LocalFederation.start(LocalRun.withoutInputs(5, 2))) {
      List<long[]> opened =
          local.onEachMember(
              false, s -> s.run(() -> new SharedBackend(s).random(FIELD, 20).open()));
      assertThat(opened).hasSize(5).allSatisfy(own -> assertThat(own).isEqualTo(opened.get(0)));
      assertThat(local.onEachMember(false, s -> s.committee().self()))
          .containsExactly(0, 1, 2, 3, 4);
    }
  }

  @Test
  void everyLegOfARunIsDelayedByHalfTheRoundTrip() {
    Duration roundTrip = Duration.ofMillis(100);
    var run =
        LocalRun.of(
            SUM,
            JOB.withVerification(false).withClipping(false),
            INPUTS,
            roundTrip,
            federation -> {});
    assertThat(run.result().value()).containsExactly(6L, 0L, 300L);
    // At the least: the submissions, the roster, the opening and the report.
    assertThat(run.elapsed()).isGreaterThanOrEqualTo(roundTrip.multipliedBy(2));
  }

  @Test
  void tooFewInputsOrOneThatDoesNotFitComputeNothing() {
    AtomicInteger computed = new AtomicInteger();
    FormulaProtocol counting = FormulaProtocol.after(computed::incrementAndGet);
    Input good = Input.vector(1, 2, 3);
    assertThatExceptionOfType(ComputationException.class)
        .isThrownBy(() -> run(counting, JOB, Map.of("alpha", good, "beta", good)))
        .withMessage("The job needs 3 input peers, and has 2.");
    var uneven = Map.of("alpha", good, "beta", Input.vector(1), "gamma", good);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> run(counting, JOB, uneven))
        .withMessage("beta: The job takes vectors of 3 values, not 1.");
    assertThat(computed).hasValue(0);
  }
}
