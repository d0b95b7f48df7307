package org.sepia.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Result;

/** What the test kit tells a protocol's author, and what it lets pass. */
class ProtocolMistakesTest {
  private static final Job JOB = Job.of(4, Bounds.vector(4, 1));
  private static final Input HONEST = Input.vector(1, 0, 0, 1);
  private static final Input CHEAT = Input.vector(1, 0, 1, 1);
  private static final List<Cluster> BOTH = List.of(Cluster.cleartext(), Cluster.of(3));

  private final Scripted protocol = new Scripted();

  /** Each pair of bits must add up to 1. */
  private static SecretVector pairs(SecretVector bits) {
    return bits.sums(2).plus(-1);
  }

  /** Every peer's first pair, then every peer's second. */
  private static List<SecretVector> pairByPair(Inputs inputs) {
    int peers = inputs.count();
    int[] order = new int[2 * peers];
    Arrays.setAll(order, i -> 2 * (i % peers) + i / peers);
    return List.of(pairs(inputs.column(0)).at(order));
  }

  @Test
  void violationsInTheWrongOrderAreCaughtOnHonestInputs() {
    List<Input> inputs = Collections.nCopies(3, HONEST);
    for (Cluster cluster : BOTH) {
      protocol.violations = ProtocolMistakesTest::pairByPair;
      assertThatThrownBy(() -> cluster.run(protocol, JOB, inputs))
          .hasMessageContaining("What input-1 submits decides whether input-2 is disqualified");
      protocol.violations = all -> List.of(pairs(all.column(0)).sum());
      assertThatThrownBy(() -> cluster.run(protocol, JOB, inputs))
          .hasMessageContaining("1 violations do not divide among 3");
      protocol.violations = all -> List.of(pairs(all.column(0)));
      assertThat(cluster.run(protocol, JOB, inputs).value()).isEqualTo("[3, 0, 0, 3]");
    }
  }

  @Test
  void aRuleLeavesOutExactlyThoseWhoBreakIt() {
    protocol.rules =
        List.of(
            columns -> pairs(columns.get(0)),
            columns -> columns.get(0).at(0).times(columns.get(0).at(2)));
    List<Input> inputs = new ArrayList<>(Collections.nCopies(70, HONEST));
    inputs.set(1, CHEAT);
    inputs.set(66, Input.vector(1, 0, 1, 0));
    Job job = Job.of(70, JOB.bounds());
    for (int privacyPeers : new int[] {3, 5, 7}) {
      Result<String> result = Cluster.of(privacyPeers).run(protocol, job, inputs);
      assertThat(result.disqualified()).containsOnlyKeys("input-2", "input-67");
      assertThat(result.value()).isEqualTo("[68, 0, 0, 68]");
    }
    assertThatThrownBy(() -> Cluster.cleartext().run(protocol, job, inputs))
        .hasMessageContaining("finds a violation");
  }

  @Test
  void aWrongNumberOfInputsFailsInTheClearAsOnShares() {
    for (Cluster cluster : BOTH) {
      assertThatThrownBy(() -> cluster.run(protocol, JOB, Collections.nCopies(2, HONEST)))
          .isInstanceOf(ComputationException.class)
          .hasMessageContaining("needs 3 input peers, and has 2");
      assertThatThrownBy(() -> cluster.run(protocol, JOB, Collections.nCopies(5, HONEST)))
          .isInstanceOf(ComputationException.class)
          .hasMessageContaining("at most 4 input peers, and has 5");
    }
  }

  @Test
  void theCleartextTakesAThreshold() {
    assertThat(Cluster.cleartext(3).run(peer -> peer.engine().threshold()).value()).isEqualTo(3);
    List<Integer> seen = new ArrayList<>();
    protocol.step = inputs -> seen.add(inputs.engine().threshold());
    for (Cluster cluster : List.of(Cluster.cleartext(3), Cluster.cleartext())) {
      cluster.run(protocol, JOB.withPrivacyPeers(5), Collections.nCopies(3, HONEST));
    }
    assertThat(seen).containsExactly(3, 2);
    assertThatThrownBy(() -> Cluster.cleartext(0)).hasMessageContaining("threshold must be");
  }

  private record Leaf(Object values) {}

  private record Tree(
      List<Leaf> list, Map<String, Leaf> map, Set<Leaf> set, Optional<Leaf> one, Object array) {
    /** With other values in the leaf of this number. */
    static Tree of(int odd) {
      List<Leaf> leaves = new ArrayList<>();
      for (int i = 0; i < 6; i++) {
        leaves.add(new Leaf(new long[] {i, i == odd ? 1 : 0}));
      }
      return new Tree(
          List.of(leaves.get(0)),
          Map.of("k", leaves.get(1)),
          Set.of(leaves.get(2), leaves.get(3)),
          Optional.of(leaves.get(4)),
          new Leaf[][] {{leaves.get(5)}});
    }
  }

  @Test
  void recordsOfArraysAreComparedByContent() {
    assertThat(Cluster.of(3).run(peer -> Tree.of(-1)).value().list()).hasSize(1);
    for (int leaf = 0; leaf < 6; leaf++) {
      AtomicInteger odd = new AtomicInteger(leaf);
      assertThatThrownBy(() -> Cluster.of(3).run(peer -> Tree.of(odd.getAndSet(-1))))
          .hasMessageContaining("returned different things");
    }
  }
}
