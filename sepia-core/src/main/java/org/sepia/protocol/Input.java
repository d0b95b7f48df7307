package org.sepia.protocol;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One input peer's private data for one window: a vector of counts, or weighted events. */
public final class Input {
  /** The two shapes of input. */
  public enum Kind {
    /** Numbers by position, such as a port histogram. */
    VECTOR,
    /** Distinct keys, each with a non-negative weight. */
    EVENTS
  }

  private final long @Nullable [] values;
  private final @Nullable ImmutableMap<Key, Long> events;

  private final int decimals;

  /** Found once, since an input is held against its bounds several times before it is shared. */
  private final Supplier<KeyFormat> keyFormat =
      Suppliers.memoize(() -> KeyFormat.fitting(events().keySet()));

  private final long max;

  private Input(long @Nullable [] values, @Nullable ImmutableMap<Key, Long> events, int decimals) {
    this.decimals = decimals;
    this.values = values;
    this.events = events;
    LongStream all =
        values != null
            ? Arrays.stream(values)
            : requireNonNull(events).values().stream().mapToLong(w -> w);
    max = all.max().orElse(0);
  }

  /** A vector of non-negative integers. */
  public static Input vector(long... values) {
    for (int i = 0; i < values.length; i++) {
      checkArgument(values[i] >= 0, "The value at position %s is negative.", i);
    }
    return new Input(values.clone(), null, 0);
  }

  /**
   * A vector of numbers that may be negative, for a protocol that {@link
   * Protocol#acceptsSignedDecimals}. Each is given times 10 to the power of {@code decimals}, from
   * 0 to 18: {@code scaled(2, -150, 7)} is -1.5 and 0.07.
   */
  public static Input scaled(int decimals, long... values) {
    Bounds.checkDecimals(decimals);
    return new Input(values.clone(), null, decimals);
  }

  /** Events, as each key's non-negative weight. A weight of 0 is still a report. */
  public static Input events(Map<Key, Long> weights) {
    for (long weight : weights.values()) {
      checkArgument(weight >= 0, "An event's weight is negative.");
    }
    return new Input(null, ImmutableMap.copyOf(weights), 0);
  }

  /** Which shape this input has. */
  public Kind kind() {
    return values != null ? Kind.VECTOR : Kind.EVENTS;
  }

  /** The number of values or of events. */
  public int size() {
    return values != null ? values.length : events().size();
  }

  /** The largest value or weight, or 0 if there is none. */
  public long max() {
    return max;
  }

  /** Whether a format admits every key. */
  boolean hasKeysOf(KeyFormat format) {
    KeyFormat own = keyFormat.get();
    return size() == 0
        || (format.kinds().containsAll(own.kinds())
            && (own.valueBits() <= format.valueBits()
                || events().keySet().stream().allMatch(format::admits)));
  }

  /** The decimal places by which {@link #values} and {@link #max} are scaled; 0 for integers. */
  public int decimals() {
    return decimals;
  }

  /** A copy of the vector. */
  public long[] values() {
    if (values == null) {
      throw new IllegalStateException("This input holds events, not a vector.");
    }
    return values.clone();
  }

  /** Each key's weight. */
  public Map<Key, Long> events() {
    if (events == null) {
      throw new IllegalStateException("This input holds a vector, not events.");
    }
    return events;
  }

  /** Names the shape only: the content is private. */
  @Override
  public String toString() {
    return values != null ? "Input[vector]" : "Input[events]";
  }
}
