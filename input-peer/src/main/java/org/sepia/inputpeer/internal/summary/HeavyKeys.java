package org.sepia.inputpeer.internal.summary;

import com.google.common.collect.ImmutableMap;
import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

/**
 * The total weight of each key: exact while there is room, and then of the heavy keys alone.
 *
 * <p>This is Misra and Gries's summary, for weights and with decrements by the median. A key's
 * <em>ceiling</em> is its weight since it entered plus the {@link #error} at that time, which is
 * the most that it can have lost before. A full table drops the half with the lower ceilings, and
 * the highest of those becomes the error. So at all times
 *
 * <pre>true weight - error &lt;= weight &lt;= true weight</pre>
 *
 * <p>where a missing key has weight 0, and a key that was never dropped is exact. Ceiling minus
 * error is Misra and Gries's counter. The counters grow by the total weight N in all, and halving k
 * keys takes the error's increase from at least k / 2 of them, so error &lt;= 2N / k for the
 * smallest k that was halved.
 *
 * <p>One thread adds and halves. Once it has stopped adding, another may read.
 *
 * @param <K> comparable, so that keys which outsiders made to collide cost a logarithm
 */
public final class HeavyKeys<K extends Comparable<K>> {
  /** An entry of the map, its share of the buckets, and its counter. */
  private static final int ENTRY_BYTES = 72;

  private static final class Counter {
    /** The index in {@link #errors} of the error when it entered; an int fits in the header. */
    final int entered;

    long weight;

    Counter(int entered) {
      this.entered = entered;
    }
  }

  private final UnaryOperator<K> copy;
  private final ToIntFunction<K> keyBytes;
  private final Map<K, Counter> counters = new LinkedHashMap<>();

  /** The error at the start, and after each halving. */
  private final List<Long> errors = new ArrayList<>(List.of(0L));

  private KeyBudget budget = new KeyBudget(Long.MAX_VALUE);
  private long maxKeys = Long.MAX_VALUE;
  private long bytes;
  private long dropped;

  /** Stores a {@code copy} of each new key, which takes {@code keyBytes} of the heap. */
  HeavyKeys(UnaryOperator<K> copy, ToIntFunction<K> keyBytes) {
    this.copy = copy;
    this.keyBytes = keyBytes;
  }

  /** A table of keys as they are shared. */
  public static HeavyKeys<Key> ofKeys() {
    // A key is an object and an array, which is padded to a multiple of 8.
    return new HeavyKeys<>(key -> key, key -> 48 + key.value().bitLength() / 64 * 8);
  }

  /** Halves the table whenever it has more keys than this, whatever room there is. */
  public void limitKeys(long most) {
    maxKeys = most;
  }

  void chargeTo(KeyBudget shared) {
    budget = shared;
  }

  /**
   * Adds to a key's weight. Only a new key allocates.
   *
   * @throws ArithmeticException if the weight passes 2^62
   */
  public void add(K key, long amount) {
    Counter counter = counters.get(key);
    if (counter != null) {
      counter.weight = Accumulator.sum(counter.weight, amount);
      return;
    }
    counter = new Counter(errors.size() - 1);
    counter.weight = Accumulator.sum(0, amount);
    counters.put(copy.apply(key), counter);
    long cost = cost(key);
    bytes += cost;
    budget.charge(cost);
    if (counters.size() > maxKeys) {
      halve();
    }
  }

  private long cost(K key) {
    return ENTRY_BYTES + (long) keyBytes.applyAsInt(key);
  }

  private long ceiling(Counter counter) {
    return LongMath.saturatedAdd(counter.weight, errors.get(counter.entered));
  }

  /** Keeps the heavier half of a table that is not empty, and of tied keys the older. */
  synchronized void halve() {
    long[] ceilings = counters.values().stream().mapToLong(this::ceiling).sorted().toArray();
    int going = ceilings.length - ceilings.length / 2;
    long error = ceilings[going - 1];
    int tiesKept = 0;
    while (going + tiesKept < ceilings.length && ceilings[going + tiesKept] == error) {
      tiesKept++;
    }
    long freed = 0;
    for (Iterator<Map.Entry<K, Counter>> all = counters.entrySet().iterator(); all.hasNext(); ) {
      Map.Entry<K, Counter> entry = all.next();
      long ceiling = ceiling(entry.getValue());
      if (ceiling < error || (ceiling == error && tiesKept-- <= 0)) {
        freed += cost(entry.getKey());
        all.remove();
      }
    }
    errors.add(error);
    dropped += going;
    bytes -= freed;
    budget.release(freed, going);
  }

  long bytes() {
    return bytes;
  }

  /** The most by which any weight is too low, that of a missing key included. */
  synchronized long error() {
    return errors.get(errors.size() - 1);
  }

  /** What was lost, as a sentence about the keys {@code of} something, unless all is exact. */
  public synchronized Optional<String> loss(String of) {
    return dropped == 0
        ? Optional.empty()
        : Optional.of(
            "%s had too many values, so the lightest (%s) were dropped. No key that weighs more than %s is missing, and no weight is lower by more."
                .formatted(of, dropped, error()));
  }

  /** The weights so far. */
  synchronized Input events(Function<K, Key> spelling) {
    ImmutableMap.Builder<Key, Long> events = ImmutableMap.builderWithExpectedSize(counters.size());
    counters.forEach((key, counter) -> events.put(spelling.apply(key), counter.weight));
    return Input.events(events.buildOrThrow());
  }

  /** Empties a table into the events that are {@code wanted}, so that none is held twice. */
  public static Input drain(HeavyKeys<Key> table, Predicate<Key> wanted) {
    ImmutableMap.Builder<Key, Long> events =
        ImmutableMap.builderWithExpectedSize(table.counters.size());
    for (var all = table.counters.entrySet().iterator(); all.hasNext(); all.remove()) {
      Map.Entry<Key, Counter> entry = all.next();
      if (wanted.test(entry.getKey())) {
        events.put(entry.getKey(), entry.getValue().weight);
      }
    }
    table.budget.release(table.bytes, 0);
    table.bytes = 0;
    return Input.events(events.buildOrThrow());
  }

  int size() {
    return counters.size();
  }
}
