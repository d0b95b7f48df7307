package org.sepia.protocol;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.check.CoreLimits;

/**
 * What a job's results are: scalars, a vector or keyed rows. An input peer makes its series,
 * anomalies, charts, metrics and address lists from this. Immutable.
 *
 * @param <R> the protocol's result
 */
public final class ResultType<R> {

  /** The forms of result. Later releases may add to them. */
  public enum Kind {
    /** A few numbers, each with a name. */
    SCALARS,
    /** One number for each position of the input vector. */
    VECTOR,
    /** Revealed keys. */
    ROWS
  }

  /**
   * A revealed key. What the job withholds is null.
   *
   * @param key the key
   * @param peers how many input peers reported it
   * @param weight its total weight
   * @param reporters who reported it
   */
  public record Row(
      Key key, @Nullable Integer peers, @Nullable Long weight, @Nullable List<String> reporters) {}

  private final Kind kind;
  private final List<String> names;
  private final Function<R, List<? extends Number>> numbers;
  private final Function<R, List<Row>> rows;
  private boolean count;
  private boolean additive;
  private OptionalDouble limit = OptionalDouble.empty();

  private ResultType(
      Kind kind,
      List<String> names,
      Function<R, List<? extends Number>> numbers,
      Function<R, List<Row>> rows) {
    this.kind = kind;
    this.names = List.copyOf(names);
    this.numbers = numbers;
    this.rows = rows;
  }

  /** One number, which is NaN where a result has none. Its name is that of its series. */
  public static <R> ResultType<R> scalar(String name, ToDoubleFunction<R> value) {
    return scalars(List.of(name), result -> List.of(value.applyAsDouble(result)));
  }

  /** One number for each name, of which there can be 64. */
  public static <R> ResultType<R> scalars(
      List<String> names, Function<R, List<? extends Number>> values) {
    checkArgument(
        !names.isEmpty() && names.size() <= CoreLimits.MAX_SCALARS,
        "A result can have 1 to %s scalars, not %s.",
        CoreLimits.MAX_SCALARS,
        names.size());
    return new ResultType<>(Kind.SCALARS, names, values, result -> List.of());
  }

  /**
   * One number for each position of the input vector, under the job's labels.
   *
   * @param name what the numbers are, such as "median latency"
   */
  public static <R> ResultType<R> vector(String name, Function<R, List<? extends Number>> values) {
    return new ResultType<>(Kind.VECTOR, List.of(name), values, result -> List.of());
  }

  /** Revealed keys, the most important first. Their number makes the series. */
  public static <R> ResultType<R> rows(Function<R, List<Row>> rows) {
    return new ResultType<R>(Kind.ROWS, List.of(), result -> List.of(), rows).count();
  }

  private ResultType<R> with(boolean count, boolean additive, OptionalDouble limit) {
    ResultType<R> type = new ResultType<>(kind, names, numbers, rows);
    type.count = count;
    type.additive = additive;
    type.limit = limit;
    return type;
  }

  /** The numbers count things, so a change of a few square roots is chance and no anomaly. */
  public ResultType<R> count() {
    return with(true, additive, limit);
  }

  /**
   * A member's local value goes into the result as into a sum or a union, so its own excess can
   * explain the result's. A vector's positions are then also parts of one total.
   */
  public ResultType<R> additive() {
    return with(count, true, limit);
  }

  /** The numbers lie from 0 to a limit and crowd below it, so their distance from it is judged. */
  public ResultType<R> below(double limit) {
    checkArgument(limit > 0 && Double.isFinite(limit), "The limit must be above 0, not %s.", limit);
    return with(count, additive, OptionalDouble.of(limit));
  }

  /** The form of the results. */
  public Kind kind() {
    return kind;
  }

  /** The scalars' names, or the vector's one name; none for rows. */
  public List<String> names() {
    return names;
  }

  /** See {@link #count}. */
  public boolean isCount() {
    return count;
  }

  /** See {@link #additive}. */
  public boolean isAdditive() {
    return additive;
  }

  /** See {@link #below}. */
  public OptionalDouble limit() {
    return limit;
  }

  /** A result's scalars or vector; none for rows. */
  public double[] numbersOf(R result) {
    return numbers.apply(result).stream().mapToDouble(Number::doubleValue).toArray();
  }

  /** A result's rows; none for numbers. */
  public List<Row> rowsOf(R result) {
    return rows.apply(result);
  }
}
