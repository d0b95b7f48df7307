package org.sepia.protocol;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The public limits on each input peer's data. A protocol picks its field from them, so that
 * nothing can wrap around, and every submission is as large as they allow whatever it holds.
 */
public final class Bounds {
  /** The longest vector, and the most events of one input peer. */
  public static final int MAX_LENGTH = 1 << 26;

  private final int length;
  private final long max;
  private final List<String> labels;
  private final @Nullable KeyFormat keys;

  private Bounds(int length, long max, List<String> labels, @Nullable KeyFormat keys) {
    checkArgument(
        length >= 1 && length <= MAX_LENGTH,
        "An input can have 1 to %s values or events, not %s.",
        MAX_LENGTH,
        length);
    checkArgument(max >= 1, "The largest value or weight must be at least 1, not %s.", max);
    this.length = length;
    this.max = max;
    this.labels = List.copyOf(labels);
    this.keys = keys;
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

  /**
   * The tightest bounds that admit all these inputs. They give away the largest value, so they are
   * for tests and for local runs, where one person holds all the data.
   */
  public static Bounds fitting(Collection<Input> inputs) {
    checkArgument(!inputs.isEmpty(), "There are no inputs.");
    int length = inputs.stream().mapToInt(Input::size).reduce(1, Math::max);
    long max = inputs.stream().mapToLong(Input::max).reduce(1, Math::max);
    if (inputs.iterator().next().kind() == Input.Kind.VECTOR) {
      return vector(length, max);
    }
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
    if (input.kind() != kind() || input.max() > max) {
      return false;
    }
    return keys == null
        ? input.size() == length
        : input.size() <= length && input.events().keySet().stream().allMatch(keys::admits);
  }

  /**
   * An input of the right kind, cut down to these bounds: values and weights capped, keys of
   * another format dropped, and only the heaviest events kept, ties going to the lower key.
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
      return Input.vector(Arrays.stream(input.values()).map(v -> Math.min(v, max)).toArray());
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
}
