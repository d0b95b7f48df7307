package org.sepia.protocols;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Longs;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.mpc.Engine;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;
import org.sepia.protocol.Column;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.ResultType;

/**
 * Events as secret words in {@link Buckets}. Each bucket is sorted, so that the events with one key
 * are neighbours, and each run is added up. Nothing is opened but the outcomes of sorting a random
 * permutation, and the result.
 */
final class WordEvents implements Events {
  static final Field FIELD = Field.holding(1L << 60);
  private static final int RANDOM_TIE_BITS = 48;

  private final Job job;
  private final Set<Amount> shown;
  private final long minWeight;
  private final boolean weighted;
  private final boolean opensAll;

  private final Buckets buckets;
  private final BucketSlots slots;
  private final OpenedRows result;

  /**
   * For a job's events, of which a reported key needs the least weight, and so many may be opened.
   */
  WordEvents(Job job, Set<Amount> shown, long minWeight, long mostOpened) {
    this.job = job;
    this.shown = shown;
    this.minWeight = minWeight;
    // A weight that is only tested need not be shared beyond the threshold.
    long maxWeight =
        shown.contains(Amount.WEIGHT)
            ? job.bounds().max()
            : Math.min(job.bounds().max(), minWeight);
    weighted = maxWeight > 0;
    opensAll = mostOpened >= (long) job.inputPeers() * job.bounds().length();

    buckets = new Buckets(job);
    result = new OpenedRows(job, shown, buckets);
    slots =
        new BucketSlots(
            job,
            buckets,
            maxWeight,
            buckets.capacity(),
            job.bounds().keyFormat().bits() + bitsOf(maxWeight) + bitsOf(job.inputPeers()));
    checkArgument(
        Math.min(mostOpened, (long) job.inputPeers() * job.bounds().length()) * result.limbs()
            <= MAX_CELLS,
        "With keys of this width, a result can have at most %s of them. Lower max-events.",
        MAX_CELLS / result.limbs());
  }

  static int bitsOf(long max) {
    return Long.SIZE - Long.numberOfLeadingZeros(max | 1);
  }

  @Override
  public List<Column> columns() {
    return slots.columns();
  }

  /** The result counts too where one input peer can make it as large as it likes. */
  @Override
  public long memory() {
    long outcome = 3L * Long.BYTES * result.limbs() * job.inputPeers() * job.bounds().length();
    return opensAll ? 2 * slots.memory() + outcome : slots.memory();
  }

  @Override
  public List<long[]> share(Input input) {
    return slots.share(input);
  }

  @Override
  public boolean clips(Input input, List<long[]> shared) {
    return slots.events(shared) < input.size();
  }

  @Override
  public List<SecretVector> violations(Inputs inputs) {
    return slots.violations(inputs);
  }

  /**
   * A batch's rows, with each bucket's in the order of their codes.
   *
   * @param code with the bucket below the rest, where the key has its low bits
   * @param peer the number of the row's input peer, if reporters are shown
   */
  private record Sorted(
      SecretWords code, @Nullable SecretWords weight, @Nullable SecretWords peer) {
    SecretWords key() {
      return code.bits(0, code.width() - 1);
    }
  }

  private Sorted sorted(Inputs inputs, int first) {
    Engine engine = inputs.engine();

    int peerBits = shown.contains(Amount.REPORTERS) ? bitsOf(inputs.count() - 1) : 0;
    Supplier<SecretWords> peers =
        Suppliers.memoize(
            () ->
                BucketSlots.numbered(
                    engine, peerBits, IntStream.range(0, inputs.count()), buckets.capacity()));
    List<SecretWords> parts = new ArrayList<>();
    for (int bucket = first; bucket < first + slots.batch(); bucket++) {
      SecretWords part = slots.codes(inputs, bucket, 1);
      part = weighted ? slots.weights(inputs, bucket).join(part) : part;
      parts.add(peerBits > 0 ? peers.get().join(part) : part);
    }
    SecretWords rows = engine.concatWords(parts);
    int codeFrom = rows.width() - slots.codeBits();
    rows = slots.sort(rows, rows.length() / slots.batch());
    return new Sorted(
        slots.withBuckets(rows.bits(codeFrom, rows.width()), first),
        weighted ? rows.bits(peerBits, codeFrom) : null,
        peerBits > 0 ? rows.bits(0, peerBits) : null);
  }

  static SecretWords atLeast(SecretWords x, long least) {
    return x.lessThan(x.engine().words(bitsOf(least), least)).not();
  }

  /**
   * Flags the last row of each key that is reported enough, or if amounts are shown all its rows.
   */
  private SecretWords reported(Sorted rows, int inputPeers, long minPeers) {
    SecretWords code = rows.code();
    List<SecretWords> amounts = new ArrayList<>();
    if (minPeers > 1 || !shown.isEmpty()) {
      amounts.add(code.bits(code.width() - 1, code.width()));
    }
    if (minWeight > 0) {
      // For the test, a weight counts only up to the threshold.
      SecretWords weight = requireNonNull(rows.weight());
      int width = bitsOf(minWeight);
      amounts.add(
          weight.width() <= width
              ? weight
              : weight
                  .bits(width, weight.width())
                  .isZero()
                  .select(weight.bits(0, width), code.engine().words(width, minWeight)));
    }
    RunTotals totals = new RunTotals(code, inputPeers, amounts);
    SecretWords flags =
        minPeers > 1 ? totals.isLast().and(atLeast(totals.total(0), minPeers)) : totals.isLast();
    flags = minWeight > 0 ? flags.and(atLeast(totals.total(amounts.size() - 1), minWeight)) : flags;
    return shown.isEmpty() ? flags : totals.toRuns(flags);
  }

  /**
   * The rows are shuffled first, since a flag's position would show how many smaller keys there
   * are. Then the flags show only how many rows of the result each bucket has. Of those rows the
   * key is opened, and any reporter; so the rows of one key are as many as its reports.
   */
  @Override
  public long[] openReported(Inputs inputs, long minPeers) {
    List<long[]> opened =
        slots.overBatches(
            inputs.engine(),
            first -> {
              Sorted sorted = sorted(inputs, first);
              SecretWords visible =
                  sorted.peer() == null ? sorted.key() : sorted.key().join(sorted.peer());
              SecretWords rows = reported(sorted, inputs.count(), minPeers).join(visible);
              rows =
                  shown.contains(Amount.WEIGHT) ? rows.join(requireNonNull(sorted.weight())) : rows;
              rows = rows.shuffle(inputs.count() * buckets.capacity());
              long[] flags = rows.bits(0, 1).open();
              rows = rows.at(IntStream.range(0, flags.length).filter(i -> flags[i] == 1).toArray());
              return List.of(
                  result.cells(result.byKey(rows.bits(1, rows.width()), visible.width())));
            },
            (a, b) -> Stream.concat(a.stream(), b.stream()).toList());
    return Longs.concat(opened.toArray(long[][]::new));
  }

  @Override
  public long[] countReported(Inputs inputs, long minPeers) {
    Field field = Field.holding((long) job.inputPeers() * buckets.count() * buckets.capacity());
    return slots
        .overBatches(
            inputs.engine(),
            first -> reported(sorted(inputs, first), inputs.count(), minPeers).toField(field).sum(),
            SecretVector::plus)
        .open();
  }

  /**
   * Rows rank by weight and then by their key's rest, which leaves open only the order of keys with
   * one weight and rest: at most one from each bucket. So that many more are kept, and the one such
   * group that matters is put in order at the end. Its rest is that of the result's last key.
   */
  @Override
  public long[] openHeaviest(Inputs inputs, long k) {
    Engine engine = inputs.engine();
    int keyBits = job.bounds().keyFormat().bits();
    // A privacy peer that cheats could have random ties drawn again, and see more than k keys.
    boolean randomTies = slots.hasLongKeys() && !job.isActive();
    int rankBits = (randomTies ? RANDOM_TIE_BITS : keyBits) + result.width(Amount.WEIGHT) + 1;
    long kept = k + (randomTies ? 0 : buckets.count() - 1);
    UnaryOperator<SecretWords> best =
        rows -> rows.smallest(rankBits, (int) Math.min(kept, rows.length()));
    SecretWords ranked =
        slots.overBatches(
            engine,
            first -> {
              Sorted rows = sorted(inputs, first);
              RunTotals totals =
                  new RunTotals(
                      rows.code(), inputs.count(), List.of(requireNonNull(rows.weight())));
              SecretWords key = rows.key();
              SecretWords tie =
                  randomTies
                      ? key.join(engine.random(FIELD, key.length()).toWords(RANDOM_TIE_BITS))
                      : key;
              return best.apply(
                  tie.join(
                      totals
                          .total(0)
                          .bits(0, result.width(Amount.WEIGHT))
                          .join(totals.isLast())
                          .not()));
            },
            (a, b) -> best.apply(engine.concatWords(List.of(a, b))));
    int top = ranked.width() - 1;
    // The rows are in order, so their flags show only how many keys the result has.
    int found =
        (int)
            Arrays.stream(
                    ranked.bits(top, top + 1).slice(0, (int) Math.min(k, ranked.length())).open())
                .filter(empty -> empty == 0)
                .count();
    if (found > 0 && found < ranked.length() && buckets.bits() > 0 && !randomTies) {
      BigInteger rest =
          OpenedRows.numbers(ranked.bits(buckets.bits(), keyBits).slice(found - 1, found)).get(0);
      SecretWords offset = engine.words(buckets.bits(), buckets.offset(rest));
      ranked = ranked.xor(offset).sort(rankBits, ranked.length()).xor(offset);
    }
    return result.cells(
        OpenedRows.numbers(
            ranked
                .bits(0, keyBits)
                .join(ranked.bits(top - result.width(Amount.WEIGHT), top).not())
                .slice(0, found)));
  }

  @Override
  public Stream<ResultType.Row> read(long[] opened, List<String> inputPeers) {
    return result.read(opened, inputPeers);
  }
}
