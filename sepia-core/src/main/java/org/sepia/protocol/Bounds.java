package org.sepia.protocol;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The public limits on each input peer's data. A protocol picks its field from them, so that
 * nothing can wrap around, and every submission is as large as they allow whatever it holds.
 *
 * <p>A vector's values may be negative, have decimal places, and have a range for each position.
 * All limits are then scaled integers, like the values that the protocol is given: with two {@link
 * #decimals}, 150 is 1.5.
 */
public final class Bounds {
  /** The longest vector, and the most events of one input peer. */
  public static final int MAX_LENGTH = 1 << 26;

  private static final int MAX_DECIMALS = 18;

  private final int length;

  /** One limit for all positions, or else one for each. */
  private final long[] mins;

  private final long[] maxes;
  private final long min;
  private final long max;
  private final int decimals;
  private final List<String> labels;
  private final @Nullable KeyFormat keys;

  private Bounds(int length, long max, List<String> labels, @Nullable KeyFormat keys) {
    this(length, new long[1], new long[] {max}, 0, labels, keys);
  }

  private Bounds(
      int length,
      long[] mins,
      long[] maxes,
      int decimals,
      List<String> labels,
      @Nullable KeyFormat keys) {
    checkArgument(
        length >= 1 && length <= MAX_LENGTH,
        "An input can have 1 to %s values or events, not %s.",
        MAX_LENGTH,
        length);
    this.length = length;
    this.mins = compact(mins, length);
    this.maxes = compact(maxes, length);
    this.min = Longs.min(mins);
    this.max = Longs.max(maxes);
    this.decimals = decimals;
    checkArgument(
        max >= 1 || min < 0, "The largest value or weight must be at least 1, not %s.", max);
    checkArgument(min > -(1L << 62), "The smallest value must be above -2^62, not %s.", min);
    for (int i = 0; i < Math.max(mins.length, maxes.length); i++) {
      checkArgument(min(i) <= max(i), "Value %s cannot be from %s to %s.", i + 1, min(i), max(i));
    }
    this.labels = List.copyOf(labels);
    this.keys = keys;
  }

  private static long[] compact(long[] limits, int length) {
    checkArgument(
        limits.length == 1 || limits.length == length,
        "A vector of %s values needs one limit for all or one for each, not %s.",
        length,
        limits.length);
    return Arrays.copyOf(limits, Longs.min(limits) == Longs.max(limits) ? 1 : length);
  }

  static void checkDecimals(int decimals) {
    checkArgument(
        decimals >= 0 && decimals <= MAX_DECIMALS,
        "Numbers can have 0 to %s decimal places, not %s.",
        MAX_DECIMALS,
        decimals);
  }

  /** Vectors of exactly this length, with values from 0 to {@code maxValue}. */
  public static Bounds vector(int length, long maxValue) {
    return new Bounds(length, maxValue, List.of(), null);
  }

  /** Vectors with one position for each label, with values from 0 to {@code maxValue}. */
  public static Bounds vector(List<String> labels, long maxValue) {
    return new Bounds(labels.size(), maxValue, labels, null);
  }

  /** At most so many events, with weights from 0 to {@code maxWeight}. */
  public static Bounds events(int maxEvents, long maxWeight, KeyFormat keys) {
    return new Bounds(maxEvents, maxWeight, List.of(), keys);
  }

  /** The same vectors with another smallest value: one for all positions, or one for each. */
  public Bounds withMin(long... values) {
    return with(values, maxes, decimals);
  }

  /** The same vectors with another largest value: one for all positions, or one for each. */
  public Bounds withMax(long... values) {
    return with(mins, values, decimals);
  }

  /** The same vectors with 0 to 18 decimal places. The limits stay the integers that they are. */
  public Bounds withDecimals(int places) {
    checkDecimals(places);
    return with(mins, maxes, places);
  }

  private Bounds with(long[] least, long[] most, int places) {
    checkArgument(keys == null, "These bounds are for events, whose weights have one limit.");
    return new Bounds(length, least, most, places, labels, null);
  }

  /**
   * The tightest bounds that admit all these inputs. They give away the largest value, so they are
   * for tests and for local runs, where one person holds all the data.
   */
  public static Bounds fitting(Collection<Input> inputs) {
    checkArgument(!inputs.isEmpty(), "There are no inputs.");
    int length = inputs.stream().mapToInt(Input::size).reduce(1, Math::max);
    if (inputs.iterator().next().kind() == Input.Kind.VECTOR) {
      int places = inputs.stream().mapToInt(Input::decimals).reduce(0, Math::max);
      LongSummaryStatistics all =
          inputs.stream()
              .filter(input -> input.kind() == Input.Kind.VECTOR)
              .flatMapToLong(input -> Arrays.stream(rescaled(input, places)))
              .summaryStatistics();
      return vector(length, Math.max(1, all.getMax()))
          .withMin(Math.min(0, all.getMin()))
          .withDecimals(places);
    }
    long max = inputs.stream().mapToLong(Input::max).reduce(1, Math::max);
    Iterable<Key> keys =
        Iterables.concat(inputs.stream().map(input -> input.events().keySet()).toList());
    return events(length, max, KeyFormat.fitting(keys));
  }

  /** The shape of input these bounds are for. */
  public Input.Kind kind() {
    return keys == null ? Input.Kind.VECTOR : Input.Kind.EVENTS;
  }

  /** The vector's length r, or the most events s. */
  public int length() {
    return length;
  }

  /** The largest value or weight. */
  public long max() {
    return max;
  }

  /** The largest value at one position. */
  public long max(int position) {
    return maxes.length == 1 ? max : maxes[position];
  }

  /** The smallest value or weight: 0 unless it was set. */
  public long min() {
    return min;
  }

  /** The smallest value at one position. */
  public long min(int position) {
    return mins.length == 1 ? min : mins[position];
  }

  /** Whether all positions have the same range. */
  public boolean isUniform() {
    return mins.length == 1 && maxes.length == 1;
  }

  /** The decimal places by which the limits and the values are scaled; 0 for integers. */
  public int decimals() {
    return decimals;
  }

  /** The names of a vector's positions, or an empty list if they have none. */
  public List<String> labels() {
    return labels;
  }

  /** The keys that events may have. */
  public KeyFormat keyFormat() {
    if (keys == null) {
      throw new IllegalStateException("These bounds are for vectors, which have no keys.");
    }
    return keys;
  }

  /** Whether the input is within these bounds as it stands. */
  public boolean admits(Input input) {
    if (input.kind() != kind()) {
      return false;
    }
    if (keys != null) {
      return input.max() <= max && input.size() <= length && input.hasKeysOf(keys);
    }
    if (input.size() != length) {
      return false;
    }
    long[] values = rescaled(input, decimals);
    for (int i = 0; i < length; i++) {
      if (values[i] < min(i) || values[i] > max(i)) {
        return false;
      }
    }
    return input.decimals() == decimals
        || Arrays.equals(
            input.values(), rescaled(Input.scaled(decimals, values), input.decimals()));
  }

  /**
   * A vector's values with so many places: rounded half to even, and capped at the range of long.
   */
  private static long[] rescaled(Input input, int places) {
    long[] values = input.values();
    long factor = LongMath.pow(10, Math.abs(places - input.decimals()));
    if (places > input.decimals()) {
      Arrays.setAll(values, i -> LongMath.saturatedMultiply(values[i], factor));
    } else if (places < input.decimals()) {
      Arrays.setAll(values, i -> LongMath.divide(values[i], factor, RoundingMode.HALF_EVEN));
    }
    return values;
  }

  /**
   * An input of the right kind, cut down to these bounds: values and weights capped, keys of
   * another format dropped, and only the heaviest events kept, ties going to the lower key. A
   * vector gets these bounds' decimal places, and further ones are rounded half to even.
   *
   * @throws IllegalArgumentException if it is of the other kind, or a vector of another length
   */
  public Input clip(Input input) {
    checkArgument(
        input.kind() == kind(), "The bounds are for %s input, not %s.", kind(), input.kind());
    checkArgument(
        keys != null || input.size() == length,
        "The bounds are for vectors of %s values, not %s.",
        length,
        input.size());
    if (keys == null) {
      long[] values = rescaled(input, decimals);
      Arrays.setAll(values, i -> Longs.constrainToRange(values[i], min(i), max(i)));
      return Input.scaled(decimals, values);
    }
    KeyFormat format = keys;
    return Input.events(
        input.events().entrySet().stream()
            .filter(event -> format.admits(event.getKey()))
            .collect(
                Comparators.least(
                    Math.min(length, input.size()),
                    Map.Entry.<Key, Long>comparingByValue()
                        .reversed()
                        .thenComparing(Map.Entry.comparingByKey())))
            .stream()
            .collect(Collectors.toMap(Map.Entry::getKey, e -> Math.min(e.getValue(), max))));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bounds that
        && length == that.length
        && Arrays.equals(mins, that.mins)
        && Arrays.equals(maxes, that.maxes)
        && decimals == that.decimals
        && labels.equals(that.labels)
        && Objects.equals(keys, that.keys);
  }

  @Override
  public int hashCode() {
    return Objects.hash(length, min, max, decimals);
  }
}
