package org.sepia.protocols;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import com.google.common.primitives.Longs;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Column;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;

/**
 * What the protocols on events have in common. Each input peer shares exactly s slots, whatever it
 * has seen: a bit that says whether the slot holds an event, its weight, and its key. The privacy
 * peers add them up by key.
 */
final class Events {
  /** The most cells in the table of all input peers' slots, all of which a result may hold. */
  private static final int MAX_CELLS = 1 << 26;

  /** Reporters are added up as bit masks, this many to an element if the field allows no more. */
  private static final int MASK_BITS = 24;

  /** What is added up for each key, beside the number of reports. */
  enum Amount {
    WEIGHT,
    REPORTERS
  }

  private final Job job;
  private final Grouping grouping;
  private final boolean weighted;
  private final Field field;
  private final int masks;

  /** For a job's events, where amounts are compared with numbers up to {@code compared}. */
  Events(Job job, Grouping grouping, Set<Amount> amounts, long compared) {

    this.job = job;
    this.grouping = grouping;
    this.weighted = amounts.contains(Amount.WEIGHT);
    boolean reporters = amounts.contains(Amount.REPORTERS);
    field =
        Field.forComparison(
            Longs.max(
                compared,
                weighted ? job.maxTotal() : job.inputPeers(),
                reporters ? 1L << Math.min(job.inputPeers(), MASK_BITS) : 0,
                job.threshold() * (job.threshold() + 1L)));
    masks = reporters ? IntMath.divide(job.inputPeers(), maskBits(), RoundingMode.CEILING) : 0;
    int maxRows = MAX_CELLS / (limbs() + firstKeyColumn() + masks);
    checkArgument(
        (long) job.inputPeers() * job.bounds().length() <= maxRows,
        "With keys of this width, all input peers together can have at most %s events. Lower max-events.",
        maxRows);
  }

  /** The method that is cheaper for a job; both give the same answers. */
  static Grouping cheaperGrouping(Job job) {
    Grouping pairwise = new PairwiseGrouping(job);
    Grouping sorted = new SortedGrouping(job);
    return pairwise.cost() < sorted.cost() ? pairwise : sorted;
  }

  /** The field of the amounts. */
  Field field() {
    return field;
  }

  private int limbs() {
    return Limbs.count(job.bounds().keyFormat().bits(), grouping.base());
  }

  private int maskBits() {
    return field.bits() - 1;
  }

  private int firstKeyColumn() {
    return weighted ? 2 : 1;
  }

  List<Column> columns() {
    int slots = job.bounds().length();
    List<Column> columns = new ArrayList<>(List.of(new Column(field, slots, 1)));
    if (weighted) {
      columns.add(new Column(field, slots, job.bounds().max()));
    }
    columns.addAll(grouping.keyColumns());
    return columns;
  }

  long memory() {
    return Long.BYTES * grouping.words(firstKeyColumn() + masks);
  }

  List<long[]> share(Input input) {
    int slots = job.bounds().length();
    long[] present = new long[slots];
    long[] weights = new long[slots];
    BigInteger[] keys = new BigInteger[slots];
    int slot = slots - input.size();
    for (Map.Entry<Key, Long> event : ImmutableSortedMap.copyOf(input.events()).entrySet()) {
      present[slot] = 1;
      weights[slot] = event.getValue();
      keys[slot++] = job.bounds().keyFormat().encode(event.getKey());
    }
    List<long[]> values = new ArrayList<>(weighted ? List.of(present, weights) : List.of(present));
    values.addAll(grouping.share(keys));
    return values;
  }

  private List<SecretVector> keyColumns(Inputs inputs) {
    return IntStream.range(0, grouping.keyColumns().size())
        .mapToObj(k -> inputs.column(firstKeyColumn() + k))
        .toList();
  }

  /** No key twice, and nothing hidden in the padding. */
  List<SecretVector> violations(Inputs inputs) {
    List<SecretVector> keys = keyColumns(inputs);
    SecretVector present = inputs.column(0).convert(grouping.field());
    List<Supplier<SecretVector>> checks = new ArrayList<>();
    checks.add(() -> grouping.repeats(keys, present));
    checks.add(() -> present.not().times(Limbs.zeroIfAllZero(grouping.limbs(keys))));
    if (weighted) {
      checks.add(() -> inputs.column(0).not().times(inputs.column(1)));
    }
    return inputs.engine().together(checks);
  }

  /** One row for each key: its reports, its weight and its reporters, as far as they are wanted. */
  Table totals(Inputs inputs) {
    SecretVector present = inputs.column(0);
    List<SecretVector> amounts = new ArrayList<>(List.of(present));
    if (weighted) {
      amounts.add(inputs.column(1));
    }
    int slots = job.bounds().length();
    for (int mask = 0; mask < masks; mask++) {
      long[] bits = new long[present.length()];
      for (int bit = 0, peer = mask * maskBits();
          bit < maskBits() && peer < inputs.count();
          peer++) {
        Arrays.fill(bits, peer * slots, (peer + 1) * slots, 1L << bit++);
      }
      amounts.add(present.times(bits));
    }
    return grouping.group(keyColumns(inputs), amounts);
  }

  /** The names in the reporter masks that end a row's amounts. */
  List<String> reporters(List<Long> amounts, List<String> inputPeers) {
    int first = amounts.size() - masks;
    return IntStream.range(0, inputPeers.size())
        .filter(peer -> ((amounts.get(first + peer / maskBits()) >> (peer % maskBits())) & 1) == 1)
        .mapToObj(inputPeers::get)
        .toList();
  }

  /** How many reporter masks end a row's amounts. */
  int masks() {
    return masks;
  }

  /** Reads what {@link Table#open} gave, for rows of a key and so many amounts. */
  <T> Stream<T> read(long[] opened, int amounts, BiFunction<Key, List<Long>, T> row) {
    KeyFormat format = job.bounds().keyFormat();
    int limbs = limbs();
    return Lists.partition(Longs.asList(opened), limbs + amounts).stream()
        .map(
            cells ->
                row.apply(
                    format.decode(
                        Limbs.join(Longs.toArray(cells.subList(0, limbs)), grouping.base())),
                    cells.subList(limbs, cells.size())));
  }
}
