package org.sepia.protocols;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.internal.window.Layout;
import org.sepia.internal.window.Outcome;
import org.sepia.mpc.Field;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Column;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.Result;
import org.sepia.testing.Cluster;

/** Negative values, decimals and a range for each position, from an input to its verification. */
class RangesTest {
  private static final class SignedSum implements Protocol<List<Long>> {
    @Override
    public String name() {
      return "signed-sum";
    }

    @Override
    public String description() {
      return "Adds signed numbers.";
    }

    @Override
    public boolean acceptsSignedDecimals() {
      return true;
    }

    @Override
    public List<Column> columns(Job job) {
      return List.of(new Column(Field.holding(2 * job.maxTotal()), job.bounds()));
    }

    @Override
    public long[] compute(Job job, Inputs inputs) {
      return inputs.sum(0).plus(job.maxTotal()).open();
    }

    @Override
    public List<Long> read(Job job, List<String> inputPeers, long[] opened) {
      return Arrays.stream(opened).mapToObj(value -> value - job.maxTotal()).toList();
    }
  }

  /** Short vectors are proved bit by bit, long ones by lookup. */
  @ParameterizedTest
  @CsvSource({"3,6,4", "5,6,20", "7,6,57", "3,3000,12", "5,3000,40"})
  void valuesAtTheirOwnBoundsCountAndOneBeyondIsCaught(int m, int length, int bits) {
    SplittableRandom random = new SplittableRandom(bits);
    long[] mins = random.longs(length, -(1L << bits), 1L << bits).toArray();
    long[] maxes =
        Arrays.stream(mins).map(min -> min + random.nextLong(1L << random.nextInt(bits))).toArray();
    Job job =
        Job.of(4, Bounds.vector(length, 1L << 60).withMin(mins).withMax(maxes))
            .withPrivacyPeers(m)
            .withClipping(false);
    long[] between =
        IntStream.range(0, length).mapToLong(i -> random.nextLong(mins[i], maxes[i] + 1)).toArray();
    List<Input> inputs =
        Stream.of(mins, maxes, between).map(values -> Input.scaled(0, values)).toList();
    List<Long> totals =
        IntStream.range(0, length).mapToObj(i -> mins[i] + maxes[i] + between[i]).toList();
    SignedSum protocol = new SignedSum();
    assertThat(Cluster.cleartext().run(protocol, job, inputs).value()).isEqualTo(totals);

    Layout layout = new Layout(protocol, job);
    for (int trial = 0; trial < 12; trial++) {
      int at = trial / 2 * (length / 6);
      long[] beyond = between.clone();
      beyond[at] = trial % 2 == 0 ? mins[at] - 1 : maxes[at] + 1;
      List<List<byte[]>> submissions = new ArrayList<>(inputs.stream().map(layout::share).toList());
      submissions.add(layout.share(layout.withProofs(List.of(beyond))));

      Outcome outcome = Windows.run(layout, submissions, (from, to, frame) -> {});

      assertThat(outcome.disqualified()).containsOnlyKeys("input-4");
      assertThat(protocol.read(job, outcome.inputs(), outcome.opened().toArray()))
          .isEqualTo(totals);
    }
  }

  @Test
  void inputsTakeTheJobsDecimalPlacesAndRoundingIsClipping() {
    Job job = Job.of(2, Bounds.vector(3, 1000).withMin(-500).withDecimals(2));
    Input whole = Input.vector(1, 2, 3);
    Result<List<Long>> exact =
        Cluster.of(3).run(new SignedSum(), job, List.of(whole, Input.scaled(3, -1500, 10, 0)));
    assertThat(exact.value()).containsExactly(-50L, 201L, 300L);
    assertThat(exact.clipped()).isFalse();

    List<Input> finer = List.of(whole, Input.scaled(3, -125, 135, 0));
    Result<List<Long>> rounded = Cluster.of(3).run(new SignedSum(), job, finer);
    assertThat(rounded.value()).containsExactly(88L, 214L, 300L);
    assertThat(rounded.clipped()).isTrue();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Cluster.of(3).run(new SignedSum(), job.withClipping(false), finer));

    assertThat(job.bounds().clip(Input.scaled(0, Long.MIN_VALUE, Long.MAX_VALUE, -5)).values())
        .containsExactly(-500, 1000, -500);
  }

  @Test
  void aProtocolThatDoesNotAskGetsNoSuchJobOrInput() {
    Bounds plain = Bounds.vector(2, 9);
    for (Bounds bounds : List.of(plain.withMin(-1), plain.withDecimals(1))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> new Layout(new Sum(), Job.of(3, bounds)))
          .withMessageContaining("no negative numbers or decimals");
    }
    for (Input input : List.of(Input.scaled(0, -1, 0), Input.scaled(1, 5, 0))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> new Layout(new Sum(), Job.of(3, plain)).share(input))
          .withMessageContaining("no negative numbers or decimals");
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Layout(new Distinct(), Job.of(3, plain.withMax(1, 9))))
        .withMessageContaining("one bound for all positions");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Layout(new Sum(), Job.of(3, plain.withMax(1, 9)).withFormat(1)))
        .withMessageContaining("format 2");
  }

  @Test
  void everyRangeIsInTheDigest() {
    Bounds plain = Bounds.vector(2, 9);
    assertThat(
            Stream.of(
                    plain,
                    plain.withMin(-1),
                    plain.withMin(-1, 0),
                    plain.withMax(9, 8),
                    plain.withMax(8, 9),
                    plain.withDecimals(1))
                .map(bounds -> new Layout(new SignedSum(), Job.of(3, bounds)).digest()))
        .doesNotHaveDuplicates();
  }
}
