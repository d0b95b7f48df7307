package org.sepia.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretBits;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

class ClusterTest {
  private static final Field FIELD = Field.of(257);

  private static org.assertj.core.api.AbstractThrowableAssert<?, ?> failure(
      Cluster cluster, Function<SecretVector, ?> body) {
    return assertThatThrownBy(() -> cluster.run(peer -> body.apply(peer.secret(FIELD, 3, 200))));
  }

  /** Lets exactly one of the peers take the odd path. */
  private static Function<SecretVector, ?> onePeer(Function<SecretVector, ?> odd) {
    AtomicBoolean taken = new AtomicBoolean();
    return x -> taken.getAndSet(true) ? x.times(x).open() : odd.apply(x);
  }

  @Test
  void peersAtDifferentStepsAreToldWhereInTheProtocol() {
    failure(Cluster.of(3), onePeer(x -> x.open()))
        .hasMessageContainingAll(
            "diverged", "a multiplication of 2", "before an opening", "ClusterTest.java:");
  }

  @Test
  void aPeerThatForksAloneOrEndsEarlyIsNotWaitedFor() {
    failure(Cluster.of(5), onePeer(x -> x.engine().together(x::isZero, x::isZero)))
        .hasMessageContainingAll("diverged", "a fork");
    failure(Cluster.of(3), onePeer(x -> 0)).hasMessageContaining("has finished the computation");
  }

  @Test
  void aStalledPeerIsReportedWithTheStepThatWaits() {
    Function<SecretVector, ?> stall =
        x -> {
          Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(6));
          return x.times(x).open();
        };
    failure(Cluster.of(3).withPatience(Duration.ofSeconds(3)), onePeer(stall))
        .hasMessageContainingAll("has waited 3.0 s for privacy-peer-", "ClusterTest.java:");
  }

  @Test
  void aProtocolsOwnExceptionReachesOthersWithoutItsMessage() {
    Function<SecretVector, ?> leak =
        x -> {
          throw new IllegalStateException("the secret is 424242");
        };
    failure(Cluster.of(3), onePeer(leak))
        .hasMessageContainingAll("IllegalStateException", "ClusterTest.java:")
        .hasMessageNotContaining("424242")
        .hasRootCauseMessage("the secret is 424242");
    failure(Cluster.of(3), onePeer(x -> Ints.checkedCast((424242L << 20) + x.length())))
        .hasMessageContaining("failed with java.lang.IllegalArgumentException.");
  }

  @Test
  void aFailureInOneBranchStopsItsSiblings() {
    failure(Cluster.of(3), x -> x.engine().together(x::isZero, () -> x.slice(0, 3)))
        .hasMessageContainingAll("no slice from 0 to 3", "ClusterTest.java:");
  }

  @Test
  void mixingFieldsOrLengthsFailsAtOnce() {
    failure(Cluster.of(3), x -> x.plus(x.engine().constant(Field.of(251), 1, 2)))
        .hasMessageContaining("GF(257) and in GF(251) cannot be mixed");
    failure(Cluster.of(3), x -> x.times(x.repeat(2))).hasMessageContaining("have 2 and 4 elements");
  }

  @Test
  void secretsOnAForeignThreadAreRefused() {
    failure(Cluster.of(3), x -> CompletableFuture.supplyAsync(x::open).join())
        .rootCause()
        .hasMessageContaining("Engine.together");
  }

  @Test
  void toStringShowsNeitherSharesNorInputs() {
    assertThat(Cluster.of(3).run(peer -> peer.secret(FIELD, 3, 200).bits(2).toString()).value())
        .isEqualTo("SecretBits[2 bits of SecretVector[2 in GF(257)]]");
    assertThat(Input.vector(424242) + " " + Input.events(Map.of(Key.of(424242), 424242L)))
        .doesNotContain("42");
  }

  @Test
  void returningASecretInsteadOfAnOpenedValueIsExplained() {
    failure(Cluster.of(3), x -> x).hasMessageContaining("Return only what was opened");
  }

  @Test
  void theCleartextCatchesOverflow() {
    Cluster clear = Cluster.cleartext();
    failure(clear, x -> x.times(x))
        .hasMessageContainingAll("times overflows", "element 1 would be 40000");
    failure(clear, x -> x.repeat(2).sum()).hasMessageContaining("sum overflows");
    failure(clear, x -> x.plus(-4).open()).hasMessageContaining("element 0 is -1");
    failure(clear, x -> x.equal(3).times(200).times(2)).hasMessageContaining("overflows");
    failure(clear, x -> x.slice(0, 1).times(40).convert(Field.of(11)))
        .hasMessageContaining("convert overflows");
  }

  @Test
  void theCleartextCatchesBrokenPreconditions() {
    Cluster clear = Cluster.cleartext();
    failure(clear, x -> x.lessThanBounded(5))
        .hasMessageContainingAll("lessThanBounded", "0 to 128", "is 200");
    failure(clear, x -> x.select(x, x)).hasMessageContaining("select takes values from 0 to 1");
    failure(clear, x -> x.xor(x)).hasMessageContaining("from 0 to 1");
    failure(clear, x -> x.lookup(1, 2, 3, 4))
        .hasMessageContaining("lookup takes values from 0 to 3");
    failure(clear, x -> x.convert(Field.of(199))).hasMessageContaining("convert overflows");
    failure(clear, SecretVector::argmax).hasMessageContaining("0 to 128");
    failure(clear, x -> SecretBits.of(List.of(x, x)).prefixOr())
        .hasMessageContaining("from 0 to 1");
  }
}
