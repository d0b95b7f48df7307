package org.sepia.testing;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.testing.Scripted.FIELD;

import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.sepia.internal.engine.MemoryNetwork;
import org.sepia.internal.window.Layout;
import org.sepia.internal.window.Outcome;
import org.sepia.internal.window.Pad;
import org.sepia.internal.window.StoredShares;
import org.sepia.internal.window.WindowRun;
import org.sepia.mpc.Cost;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Noise;
import org.sepia.protocol.PrivateOutput;
import org.sepia.protocol.Result;

class PrivateOutputTest {
  private static final Field WIDE = Field.holding(1L << 61);
  private static final Job JOB = Job.of(4, Bounds.vector(2, 100)).withMinInputs(2);
  private static final Map<String, Input> INPUTS =
      Map.of("b", Input.vector(0, 100), "c", Input.vector(7, 7), "a", Input.vector(1, 2));
  private static final List<Cluster> CLUSTERS =
      List.of(Cluster.cleartext(), Cluster.of(3), Cluster.of(5), Cluster.of(7));

  private final Scripted protocol = new Scripted();
  private final Map<String, Pad> pads = Maps.toMap(List.of("a", "b", "c"), name -> Pad.fresh());

  /** Everybody but b gets the others' sum, and the highest element of a wide field. */
  PrivateOutputTest() {
    protocol.outputs = List.of(new PrivateOutput(FIELD, 2), new PrivateOutput(WIDE, 1));
    protocol.step =
        inputs -> {
          for (int peer = inputs.count() - 1; peer >= 0; peer--) {
            if (!inputs.names().get(peer).equals("b")) {
              hand(inputs, peer);
            }
          }
        };
  }

  private static void hand(Inputs inputs, int peer) {
    inputs.openTo(
        peer,
        inputs.sum(0).minus(inputs.ofPeer(peer, 0)),
        inputs.engine().constant(WIDE, WIDE.modulus() - 1));
  }

  private static String seeing(String common, String own) {
    return "%s and [%s, [%s]]".formatted(common, own, WIDE.modulus() - 1);
  }

  private Map<String, String> views(Cluster cluster, Job job) {
    return Maps.transformValues(cluster.results(protocol, job, INPUTS), Result::value);
  }

  @Test
  void eachRecipientReadsItsOwnAndTheOthersOnlyWhatIsCommon() {
    for (Cluster cluster : CLUSTERS) {
      for (Job job : List.of(JOB, JOB.withVerification(false).withClipping(false))) {
        assertThat(views(cluster, job))
            .isEqualTo(
                Map.of(
                    "a", seeing("[8, 109]", "[7, 107]"),
                    "b", "[8, 109]",
                    "c", seeing("[8, 109]", "[1, 102]")));
      }
      assertThat(cluster.run(protocol, JOB, List.copyOf(INPUTS.values())).value())
          .isEqualTo("[8, 109]");
    }
  }

  @Test
  void anOutputThatIsNeverOpenedIsReadByNobody() {
    protocol.step = inputs -> {};
    CLUSTERS.forEach(cluster -> assertThat(views(cluster, JOB).values()).containsOnly("[8, 109]"));
  }

  private void refused(String message, Consumer<Inputs> step) {
    protocol.step = step;
    for (Cluster cluster : CLUSTERS.subList(0, 2)) {
      assertThatThrownBy(() -> views(cluster, JOB)).hasMessageContaining(message);
    }
  }

  @Test
  void misuseFailsAndSaysWhy() {
    refused("twice for a", inputs -> List.of(0, 1, 0).forEach(peer -> hand(inputs, peer)));
    refused("2 private outputs, and was given 1", inputs -> inputs.openTo(0, inputs.sum(0)));
    refused(
        "Private output 1 is declared as 1 values",
        inputs -> inputs.openTo(0, inputs.sum(0), inputs.sum(0)));
    refused("An input peer (3)", inputs -> hand(inputs, 3));
    refused("A column (4)", inputs -> inputs.ofPeer(0, 4).open()); // the pad's section
    protocol.violations =
        inputs -> {
          hand(inputs, 0);
          return List.of();
        };
    refused("Only compute can", inputs -> {});
  }

  /** Whoever saw them could take the noise off. */
  @Test
  void aProtocolThatReadsOneColumnTooFarDoesNotGetTheSeedsOfTheNoise() {
    protocol.options = List.of(Noise.EPSILON, Noise.SENSITIVITY);
    protocol.step = inputs -> inputs.sum(1).wrapping().open();
    for (Cluster cluster : List.of(Cluster.cleartext(), Cluster.of(3))) {
      assertThatThrownBy(() -> views(cluster, JOB.with(Noise.EPSILON, 1)))
          .hasMessageContaining("A column (1)");
    }
  }

  @Test
  void theCleartextCatchesANegativeOutputAndARandomOne() {
    protocol.outputs = List.of(new PrivateOutput(FIELD, 2));
    protocol.step = inputs -> inputs.openTo(0, inputs.sum(0).plus(-9));
    assertThatThrownBy(() -> views(Cluster.cleartext(), JOB)).hasMessageContaining("is -1");
    protocol.outputs = List.of(new PrivateOutput(WIDE, 1));
    protocol.step = inputs -> inputs.openTo(1, inputs.engine().random(WIDE, 1));
    assertThatThrownBy(() -> views(Cluster.cleartext(), JOB))
        .hasMessageContaining("private output of b differs between two runs");
  }

  @Test
  void theyNeedFormat2AndArePartOfTheDigest() {
    assertThatThrownBy(() -> new Layout(protocol, JOB.withFormat(1)))
        .hasMessageContaining("need format 2");
    assertThat(new Layout(protocol, JOB).digest())
        .isNotEqualTo(new Layout(new Scripted(), JOB).digest());
    protocol.outputs = List.of(new PrivateOutput(FIELD, 1 << 24));
    assertThatThrownBy(() -> new Layout(protocol, JOB)).hasMessageContaining("Lower the job's");
  }

  private Map<String, List<byte[]>> submissions() {
    Layout layout = new Layout(protocol, JOB);
    return new LinkedHashMap<>(
        Maps.transformEntries(
            pads,
            (name, pad) -> layout.share(layout.encode(requireNonNull(INPUTS.get(name))), pad)));
  }

  private Outcome attempt(Map<String, List<byte[]>> submissions) {
    return new MemoryNetwork(new int[] {1, 2, 3}, 1, Duration.ofMinutes(1), (from, to, frame) -> {})
        .run(
            session -> {
              Map<String, StoredShares> roster =
                  Maps.transformValues(
                      submissions, all -> StoredShares.of(all.get(session.committee().self())));
              WindowRun run = new WindowRun(new Layout(protocol, JOB), session);
              return run.compute(roster, run.verify(roster));
            })
        .values()
        .get(0);
  }

  private Optional<String> read(Outcome outcome, String name, @Nullable Pad pad) {
    return outcome.readAs(name, pad, protocol, JOB, Cost.NONE).map(Result::value);
  }

  @Test
  void aSecondAttemptOpensNothingNew() {
    Map<String, List<byte[]>> submissions = submissions();
    assertThat(attempt(submissions)).isEqualTo(attempt(submissions));
  }

  @Test
  void equalValuesAreOpenedUnderPadsThatNeverRepeat() {
    protocol.outputs = List.of(new PrivateOutput(WIDE, 600), new PrivateOutput(WIDE, 600));
    protocol.step =
        inputs -> {
          SecretVector zeros = inputs.engine().constant(WIDE, new long[600]);
          List.of(0, 1, 2).forEach(peer -> inputs.openTo(peer, zeros, zeros));
        };
    long[] opened = attempt(submissions()).opened().toArray();
    assertThat(Arrays.copyOfRange(opened, 2, opened.length - 3))
        .hasSize(3 * 1201)
        .doesNotHaveDuplicates();
  }

  @Test
  void onlyTheSubmissionsOwnPadReadsAnOutput() {
    Outcome outcome = attempt(submissions());
    assertThat(read(outcome, "a", new Pad(requireNonNull(pads.get("a")).seed())))
        .contains(seeing("[8, 109]", "[7, 107]"));
    assertThat(read(outcome, "a", pads.get("c"))).isEmpty();
    assertThat(read(outcome, "a", null)).isEmpty();
    assertThat(read(outcome, "absent", Pad.fresh())).contains("[8, 109]");
  }

  @Test
  void aPadOffItsPolynomialDisqualifiesItsOwnerWhoThenReadsNoOutput() {
    int tag = 4 * FIELD.bytes();
    for (int fromEnd : new int[] {tag, tag + WIDE.bytes(), tag + WIDE.bytes() + FIELD.bytes()}) {
      Map<String, List<byte[]>> submissions = submissions();
      List<byte[]> shares = requireNonNull(submissions.get("a"));
      byte[] last = shares.get(2);
      int lowest = last.length - fromEnd;
      // Downwards, so that it stays an element.
      last[lowest] = (byte) (last[lowest] == 0 ? 1 : last[lowest] - 1);
      Outcome outcome = attempt(submissions);
      assertThat(outcome.disqualified())
          .isEqualTo(Map.of("a", "its shares do not lie on one polynomial"));
      assertThat(read(outcome, "a", pads.get("a"))).contains("[7, 107]");
      assertThat(read(outcome, "c", pads.get("c"))).contains(seeing("[7, 107]", "[0, 100]"));
    }
  }
}
