package org.sepia.inputpeer.internal.summary;

import com.google.common.collect.ImmutableMap;
import com.google.common.math.LongMath;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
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
 */
public final class HeavyKeys {
  private final ToIntFunction<Value> cost;
  private final Function<Value, Key> spelling;

  /** A row's tag is the index in {@link #errors} of the error when it entered. */
  private final KeyRows rows = new KeyRows();

  /** The error at the start, and after each halving. */
  private final List<Long> errors = new ArrayList<>(List.of(0L));

  private KeyBudget budget = new KeyBudget(Long.MAX_VALUE);
  private long maxKeys = Long.MAX_VALUE;
  private long bytes;
  private long dropped;

  /** A value has a {@code cost} in bytes of the heap, which covers its row and later its event. */
  HeavyKeys(ToIntFunction<Value> cost, Function<Value, Key> spelling) {
    this.cost = cost;
    this.spelling = spelling;
  }

  /** A table of keys as they are shared. It is to be drained, so none is held twice. */
  public static HeavyKeys ofKeys() {
    return new HeavyKeys(
        value -> 120 + (value.ipVersion == 6 ? 16 : 2 * value.text.length()),
        value ->
            switch (value.ipVersion) {
              case 4 -> Key.ipv4((int) value.low);
              case 6 -> Key.ipv6(value.high, value.low);
              default -> value.text.isEmpty() ? Key.of(value.low) : Key.parse(value.text);
            });
  }

  /** Halves the table whenever it has more keys than this, whatever room there is. */
  public void limitKeys(long most) {
    maxKeys = most;
  }

  void chargeTo(KeyBudget shared) {
    budget = shared;
  }

  /** As {@link #add(Value, long)}, in a table {@link #ofKeys}. */
  public void add(Key key, long amount) {
    Value value = new Value();
    BigInteger number = key.value();
    value.ipVersion = key.kind() == Key.Kind.IPV4 ? 4 : key.kind() == Key.Kind.IPV6 ? 6 : 0;
    if (value.ipVersion != 0 || (key.kind() == Key.Kind.INTEGER && number.bitLength() < 64)) {
      value.high = number.shiftRight(64).longValue();
      value.low = number.longValue();
    } else {
      value.text = key.toString();
    }
    add(value, amount);
  }

  /**
   * Adds to a value's weight.
   *
   * @throws ArithmeticException if the weight passes 2^62
   */
  void add(Value value, long amount) {
    int before = rows.size();
    int row = rows.row(value, errors.size() - 1);
    rows.setWeight(row, Accumulator.sum(rows.weight(row), amount));
    if (rows.size() > before) {
      int more = cost.applyAsInt(value);
      bytes += more;
      budget.charge(more);
      if (rows.size() > maxKeys || rows.isFull()) {
        halve();
      }
    }
  }

  private long ceiling(int row) {
    return LongMath.saturatedAdd(rows.weight(row), errors.get(rows.tag(row)));
  }

  /** Keeps the heavier half of a table that is not empty, and of tied keys the older. */
  synchronized void halve() {
    long[] ceilings = new long[rows.size()];
    PrimitiveIterator.OfInt all = rows.rows().iterator();
    Arrays.setAll(ceilings, unused -> ceiling(all.nextInt()));
    Arrays.sort(ceilings);
    int going = ceilings.length - ceilings.length / 2;
    long error = ceilings[going - 1];
    long[] tiesKept = {
      Arrays.stream(ceilings, going, ceilings.length).filter(c -> c == error).count()
    };
    rows.retain(row -> ceiling(row) > error || (ceiling(row) == error && tiesKept[0]-- > 0));
    long left = rows.rows().mapToLong(row -> cost.applyAsInt(rows.value(row))).sum();
    errors.add(error);
    dropped += going;
    budget.release(bytes - left, going);
    bytes = left;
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
            "%s had too many values, so the lightest (%s) were dropped. No key that weighs more than %s is missing, and no weight is lower by more. To keep more, raise -Xmx, and max-keys in a continuous feed."
                .formatted(of, dropped, error()));
  }

  /** The weights so far. */
  synchronized Input events() {
    ImmutableMap.Builder<Key, Long> events = ImmutableMap.builderWithExpectedSize(rows.size());
    rows.rows().forEach(row -> events.put(spelling.apply(rows.value(row)), rows.weight(row)));
    return Input.events(events.buildOrThrow());
  }

  /** Empties the table into the events that are {@code wanted}, so that none is held twice. */
  public synchronized Input drain(Predicate<Key> wanted) {
    ImmutableMap.Builder<Key, Long> events = ImmutableMap.builderWithExpectedSize(rows.size());
    rows.drain(
        row -> {
          Key key = spelling.apply(rows.value(row));
          if (wanted.test(key)) {
            events.put(key, rows.weight(row));
          }
        });
    budget.release(bytes, 0);
    bytes = 0;
    return Input.events(events.buildOrThrow());
  }

  int size() {
    return rows.size();
  }
}
