package org.sepia.protocols;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.sepia.mpc.SecretWords;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Column;
import org.sepia.protocol.Disclosure;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Option;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.ResultType;

/**
 * At each position, the ceil(P n / 100)-th smallest of the n input peers' values. Opens that value,
 * and not whose it is.
 */
public final class Quantile implements Protocol<Quantile.Quantiles> {
  /** P, from 0 for the smallest value to 100 for the largest. */
  public static final Option PERCENTILE =
      Option.decimal("percentile", "0 is the smallest value, 50 the median.", 50, 0, 100);

  /**
   * The quantile of the input vectors.
   *
   * @param values one input peer's exact value at each position
   */
  public record Quantiles(List<BigDecimal> values) {}

  /** The protocol. */
  public Quantile() {}

  @Override
  public String name() {
    return "quantile";
  }

  @Override
  public String description() {
    return "The median, or another percentile, of the members' values.";
  }

  @Override
  public int firstFormat() {
    return 2;
  }

  @Override
  public boolean acceptsSignedDecimals() {
    return true;
  }

  @Override
  public List<Option> options() {
    return List.of(PERCENTILE);
  }

  @Override
  public List<Column> columns(Job job) {
    return List.of(new PositionSort(job).column());
  }

  @Override
  public long memory(Job job) {
    return new PositionSort(job).memory();
  }

  @Override
  public long[] compute(Job job, Inputs inputs) {
    int peers = inputs.count();
    int smaller = place(job, peers) - 1;
    List<SecretWords> chosen =
        new PositionSort(job)
            .map(
                inputs,
                block -> {
                  int[] rows = new int[block.values().length() / peers];
                  Arrays.setAll(rows, position -> position * peers + smaller);
                  return block.values().at(rows);
                });
    return inputs.engine().concatWords(chosen).open();
  }

  /** In exact arithmetic: as doubles, 0.07 times 100 is more than 7. */
  private static int place(Job job, int peers) {
    BigDecimal place = new BigDecimal(job.getText(PERCENTILE)).multiply(new BigDecimal(peers));
    return Math.max(1, place.movePointLeft(2).setScale(0, RoundingMode.CEILING).intValueExact());
  }

  @Override
  public Quantiles read(Job job, List<String> inputPeers, long[] opened) {
    Bounds bounds = job.bounds();
    return new Quantiles(
        IntStream.range(0, opened.length)
            .mapToObj(i -> number(opened[i] + bounds.min(i), bounds.decimals()))
            .toList());
  }

  /** Without zeros at the end of a fraction. */
  private static BigDecimal number(long scaled, int decimals) {
    BigDecimal number = BigDecimal.valueOf(scaled, decimals).stripTrailingZeros();
    return number.setScale(Math.max(0, number.scale()), RoundingMode.UNNECESSARY);
  }

  @Override
  public Optional<ResultType<Quantiles>> resultType(Job job) {
    return Optional.of(ResultType.vector(noun(job), Quantiles::values));
  }

  private static String noun(Job job) {
    return switch (job.getText(PERCENTILE)) {
      case "0" -> "minimum";
      case "50" -> "median";
      case "100" -> "maximum";
      default -> job.getText(PERCENTILE) + "% quantile";
    };
  }

  @Override
  public double[] localValue(Job job, Input input) {
    return Arrays.stream(input.values())
        .mapToDouble(value -> BigDecimal.valueOf(value, input.decimals()).doubleValue())
        .toArray();
  }

  @Override
  public Optional<Disclosure> disclosure(Job job) {
    return Optional.of(
        Disclosure.of(
            "the " + noun(job) + " of the inputs at each position, but not whose value it is",
            "Each number is one member's exact value. That member can tell, and whoever knows which members are large or small may guess.",
            "A member that lies can move the result to the next value above or below it, and members that lie together can move it further."));
  }
}
