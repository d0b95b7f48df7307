package org.sepia.protocols;

import static com.google.common.base.Preconditions.checkArgument;
import static org.sepia.protocols.WordEvents.bitsOf;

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
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretBits;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Column;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.ResultType;

/** Events as elements of prime fields, in exactly s slots: format 1's way, and the paper's. */
final class FieldEvents implements Events {

  /** Reporters are added up as bit masks, this many to an element if the field allows no more. */
  private static final int MASK_BITS = 24;

  private final Job job;
  private final Grouping grouping;
  private final Set<Amount> shown;
  private final long minWeight;
  private final boolean weighted;
  private final Field field;
  private final int masks;

  /** For a job's events, of which a reported key needs the least weight, if there is one. */
  FieldEvents(Job job, Grouping grouping, Set<Amount> shown, OptionalLong minWeight) {
    this.job = job;
    this.grouping = grouping;
    this.shown = shown;
    this.minWeight = minWeight.orElse(0);
    this.weighted = minWeight.isPresent() || shown.contains(Amount.WEIGHT);
    boolean reporters = shown.contains(Amount.REPORTERS);
    long compared = minWeight.orElse((long) job.inputPeers() * job.bounds().length());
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

  /** The method for a job that does not ask for one; empty if that is words. */
  static Optional<Grouping> usualGrouping(Job job) {
    Grouping pairwise = new PairwiseGrouping(job);
    SortedGrouping sorted = new SortedGrouping(job);
    if (job.format() == 1) {
      return Optional.of(pairwise.cost() < sorted.cost() ? pairwise : sorted);
    }
    // From eleven privacy peers on, a few events are compared in far fewer rounds than a shuffle
    // takes.
    return job.threshold() >= 5 && pairwise.cost() < 2 * sorted.turns() * Grouping.ROUND
        ? Optional.of(pairwise)
        : Optional.empty();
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

  @Override
  public List<Column> columns() {
    int slots = job.bounds().length();
    List<Column> columns = new ArrayList<>(List.of(new Column(field, slots, 1)));
    if (weighted) {
      columns.add(new Column(field, slots, job.bounds().max()));
    }
    columns.addAll(grouping.keyColumns());
    return columns;
  }

  @Override
  public long memory() {
    return Long.BYTES * grouping.words(firstKeyColumn() + masks);
  }

  @Override
  public List<long[]> share(Input input) {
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
  @Override
  public List<SecretVector> violations(Inputs inputs) {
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
  private List<String> reporters(List<Long> amounts, List<String> inputPeers) {
    int first = amounts.size() - masks;
    return IntStream.range(0, inputPeers.size())
        .filter(peer -> ((amounts.get(first + peer / maskBits()) >> (peer % maskBits())) & 1) == 1)
        .mapToObj(inputPeers::get)
        .toList();
  }

  private SecretVector reported(Table totals, long minPeers, int inputPeers) {
    SecretVector enough = Counts.atLeast(totals.reports(), minPeers, inputPeers);
    return minWeight > 0
        ? enough.and(totals.amounts().get(1).lessThanBounded(minWeight).not())
        : enough;
  }

  @Override
  public long[] openReported(Inputs inputs, long minPeers) {
    Table totals = totals(inputs);
    List<SecretVector> amounts = new ArrayList<>(totals.amounts());
    if (weighted && !shown.contains(Amount.WEIGHT)) {
      amounts.remove(1);
    }
    if (!shown.contains(Amount.PEERS)) {
      amounts.remove(0);
    }
    return new Table(totals.key(), amounts).openFlagged(reported(totals, minPeers, inputs.count()));
  }

  @Override
  public long[] countReported(Inputs inputs, long minPeers) {
    return reported(totals(inputs), minPeers, inputs.count()).sum().open();
  }

  /**
   * The totals are sorted again, by weight. The grouping must have left them in the keys' order.
   */
  @Override
  public long[] openHeaviest(Inputs inputs, long most) {
    Table totals = totals(inputs);
    if (!new SortedGrouping(job).isShort()) {
      // Ties would go to the lowest fingerprints, which would show how many keys are tied.
      totals = totals.with(inputs.engine().shuffle(totals.columns()));
    }
    SecretVector weight = totals.amounts().get(1);
    SecretVector reported = Counts.atLeast(totals.reports(), 1, inputs.count());

    // Descending by weight, and at weight 0 the reported keys before the empty rows.
    List<SecretVector> order = new ArrayList<>(List.of(reported));
    order.addAll(weight.bits(bitsOf(job.maxTotal())).bits());
    order.replaceAll(SecretVector::not);
    Table table = new Table(totals.key(), List.of(reported, weight));
    Table ranked = table.with(inputs.engine().sort(SecretBits.of(order), table.columns()));

    int k = (int) Math.min(most, ranked.rows());
    int found = (int) Math.min(k, ranked.reports().slice(0, k).sum().open()[0]);
    return new Table(ranked.key(), ranked.amounts().subList(1, 2))
        .open(IntStream.range(0, found).toArray());
  }

  @Override
  public Stream<ResultType.Row> read(long[] opened, List<String> inputPeers) {
    int limbs = limbs();
    int weight = limbs + (shown.contains(Amount.PEERS) ? 1 : 0);
    int width = weight + (shown.contains(Amount.WEIGHT) ? 1 : 0) + masks;
    return Lists.partition(Longs.asList(opened), width).stream()
        .map(
            cells ->
                new ResultType.Row(
                    job.bounds()
                        .keyFormat()
                        .decode(
                            Limbs.join(Longs.toArray(cells.subList(0, limbs)), grouping.base())),
                    shown.contains(Amount.PEERS) ? cells.get(limbs).intValue() : null,
                    shown.contains(Amount.WEIGHT) ? cells.get(weight) : null,
                    shown.contains(Amount.REPORTERS) ? reporters(cells, inputPeers) : null));
  }
}
