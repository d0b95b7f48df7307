package org.sepia.local.internal.loopback;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.sepia.local.internal.loopback.Arithmetic.FIELD;
import static org.sepia.local.internal.loopback.Arithmetic.SQUARED_SUM;
import static org.sepia.local.internal.loopback.Arithmetic.SUM;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.internal.vector.SharedBackend;
import org.sepia.mpc.Cost;
import org.sepia.net.internal.link.Network;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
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

  static LocalFederation.Builder three() {
    return LocalFederation.builder().inputPeers(NAMES);
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 4, 5, 7, 9})
  void severalJobsOverTheSameLinksGiveTheCleartextResults(int m) {
    try (var local = three().privacyPeers(m).start()) {
      Job job = JOB.withPrivacyPeers(m);
      Result<List<Long>> sum = local.run(SUM, job.withVerification(false), INPUTS).result();
      assertThat(sum.value()).containsExactly(6L, 0L, 300L);
      assertThat(sum.inputs()).isEqualTo(NAMES);
      assertThat(local.run(SQUARED_SUM, job, INPUTS).result().value())
          .containsExactly(36L, 0L, 90_000L);
    }
  }

  @Test
  void theJdksTlsGivesTheSameResult() {
    try (var local = three().settings(Network.Settings.defaults().withNativeTls(false)).start()) {
      assertThat(local.run(SUM, JOB, INPUTS).result().value()).containsExactly(6L, 0L, 300L);
    }
  }

  @Test
  void submissionsAndOutcomesOfManyChunksArriveWhole() {
    int length = 300_000;
    Input input = Input.vector(LongStream.range(0, length).toArray());
    Job job = Job.of(2, Bounds.vector(length, length)).withVerification(false);
    try (var local = three().start()) {
      var result = local.run(SUM, job, Map.of("gamma", input, "alpha", input)).result();
      assertThat(result.inputs()).containsExactly("alpha", "gamma");
      assertThat(result.value())
          .isEqualTo(LongStream.range(0, length).map(i -> 2 * i).boxed().toList());
    }
  }

  @Test
  void theCostIsTheProtocolsAloneAtTheBusiestPrivacyPeer() {
    Job job = JOB.withPrivacyPeers(4);
    Cost inMemory = Cluster.of(4).run(SQUARED_SUM, job, List.copyOf(INPUTS.values())).cost();
    try (var local = three().privacyPeers(4).start()) {
      assertThat(local.progress()).isEqualTo(Cost.NONE);
      Cost cost = local.run(SQUARED_SUM, job, INPUTS).result().cost();
      assertThat(cost.multiplications()).isEqualTo(inMemory.multiplications());
      assertThat(cost.rounds()).isEqualTo(inMemory.rounds());
      assertThat(local.progress()).isEqualTo(cost);
    }
  }

  @Test
  void windowsOfOneJobRunSideBySide() {
    try (var local = three().start()) {
      List<CompletableFuture<List<Long>>> runs =
          LongStream.range(0, 6)
              .mapToObj(k -> Input.vector(k, 0, 1))
              .map(input -> Map.of("alpha", input, "beta", input, "gamma", input))
              .map(
                  inputs ->
                      CompletableFuture.supplyAsync(
                          () -> local.run(SQUARED_SUM, JOB, inputs).result().value(),
                          task -> new Thread(task).start()))
              .toList();
      for (int k = 0; k < runs.size(); k++) {
        assertThat(runs.get(k).join()).containsExactly(9L * k * k, 0L, 9L);
      }
    }
  }

  @Test
  void computeGivesEachPrivacyPeerASessionWithTheOthers() {
    try (var local = LocalFederation.builder().privacyPeers(5).start()) {
      List<long[]> opened =
          local.compute(s -> s.run(() -> new SharedBackend(s).random(FIELD, 20).open()));
      assertThat(opened).hasSize(5).allSatisfy(own -> assertThat(own).isEqualTo(opened.get(0)));
      assertThat(local.compute(s -> s.committee().self())).containsExactly(0, 1, 2, 3, 4);
    }
  }

  @Test
  void everyLegOfARunIsDelayedByHalfTheRoundTrip() {
    Duration roundTrip = Duration.ofMillis(100);
    try (var local = three().roundTrip(roundTrip).start()) {
      var run = local.run(SUM, JOB.withVerification(false).withClipping(false), INPUTS);
      assertThat(run.result().value()).containsExactly(6L, 0L, 300L);
      // The submissions, the roster, the opening and the report.
      assertThat(run.elapsed()).isGreaterThanOrEqualTo(roundTrip.multipliedBy(2));
    }
  }

  @Test
  void aBadJobOrInputIsRefusedBeforeAnyWindowOpens() {
    AtomicInteger computed = new AtomicInteger();
    Arithmetic counting = Arithmetic.after(computed::incrementAndGet);
    Input good = Input.vector(1, 2, 3);
    try (var local = three().start()) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> local.run(counting, JOB.withPrivacyPeers(5), INPUTS))
          .withMessageContaining("5 privacy peers");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> local.run(counting, JOB, Map.of("alpha", good, "beta", good)))
          .withMessage("The job needs 3 input peers, and has 2.");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> local.run(counting, JOB, Map.of("delta", good)))
          .withMessageContaining("delta");
      var uneven = Map.of("alpha", good, "beta", Input.vector(1), "gamma", good);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> local.run(counting, JOB, uneven))
          .withMessage("beta: The job takes vectors of 3 values, not 1.");
      assertThat(computed).hasValue(0);
    }
  }
}
