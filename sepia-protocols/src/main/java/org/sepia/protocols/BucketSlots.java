package org.sepia.protocols;

import com.google.common.math.IntMath;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.sepia.mpc.Engine;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;
import org.sepia.protocol.Column;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;

/**
 * Events as columns of words, bucket after bucket. A slot's <i>code</i> is the rest of its key,
 * below a bit that says whether it holds an event. Within a bucket the padding comes first, and
 * then the events in ascending order.
 *
 * <p>The privacy peers work on a <i>batch</i> of buckets at a time, in a few lanes side by side, so
 * their memory does not grow with the job.
 */
final class BucketSlots {
  /** Codes, and opened rows, are cut into numbers of so many bits. */
  static final int LIMB_BITS = 60;

  private static final int LANES = 2;
  private static final long BATCH_BYTES = 96 << 20;

  private final Job job;
  private final Buckets buckets;
  private final long maxWeight;
  private final int limbs;
  private final long bucketBytes;
  private final int batch;

  /**
   * With weights capped at a number, or none if it is 0, where an input gives a bucket so many
   * rows, which grow to so many bits.
   */
  BucketSlots(Job job, Buckets buckets, long maxWeight, int rowsEach, int rowBits) {
    this.job = job;
    this.buckets = buckets;
    this.maxWeight = maxWeight;
    limbs = IntMath.divide(codeBits(), LIMB_BITS, RoundingMode.CEILING);
    int t = job.threshold();
    long planes = IntMath.log2(job.privacyPeers(), RoundingMode.CEILING);
    // The sort's indices, a permutation for each turn in a shuffle, and some copies of the row.
    long rowBytes =
        32
            + Integer.BYTES * (t > 6 ? 8 : IntMath.binomial(2 * t, t))
            + (planes + 1) * (rowBits + 64) / 2;
    long rows = (long) job.inputPeers() * rowsEach;
    bucketBytes = rowBytes * rows;
    batch =
        (int)
            Long.highestOneBit(
                Longs.constrainToRange(
                    BATCH_BYTES / bucketBytes, 1, Math.max(1, buckets.count() / LANES)));
  }

  int codeBits() {
    return buckets.restBits() + 1;
  }

  long memory() {
    return lanes() * bucketBytes * batch;
  }

  private int lanes() {
    return Math.min(LANES, buckets.count());
  }

  /** The codes' limbs, and then any weights. */
  List<Column> columns() {
    int slots = buckets.count() * buckets.capacity();
    List<Column> columns = new ArrayList<>();
    for (int low = 0; low < codeBits(); low += LIMB_BITS) {
      columns.add(Column.words(slots, (1L << Math.min(LIMB_BITS, codeBits() - low)) - 1));
    }
    if (maxWeight > 0) {
      columns.add(Column.words(slots, maxWeight));
    }
    return columns;
  }

  List<long[]> share(Input input) {
    long[][] values = new long[limbs + 1][buckets.count() * buckets.capacity()];
    int[] loads = fill(values, input.events().entrySet());
    if (Ints.max(loads) > buckets.capacity()) {
      loads = fill(values, buckets.heaviestFirst(input));
    }
    for (int bucket = 0; bucket < loads.length; bucket++) {
      int end = (bucket + 1) * buckets.capacity();
      sortSlots(values, end - Math.min(loads[bucket], buckets.capacity()), end);
    }
    return List.of(values).subList(0, maxWeight > 0 ? limbs + 1 : limbs);
  }

  /**
   * The events in what {@link #share} gave, which are fewer than the input's if a bucket
   * overflowed.
   */
  long events(List<long[]> shared) {
    return Arrays.stream(shared.get(limbs - 1)).filter(code -> code != 0).count();
  }

  /** Fills each bucket from its end while there is room, and returns how many events each had. */
  private int[] fill(long[][] values, Iterable<Map.Entry<Key, Long>> events) {
    int[] loads = new int[buckets.count()];
    buckets.forEach(
        events,
        (bucket, rest, weight) -> {
          if (++loads[bucket] <= buckets.capacity()) {
            int slot = (bucket + 1) * buckets.capacity() - loads[bucket];
            for (int limb = 0; limb < limbs; limb++) {
              values[limb][slot] =
                  rest.shiftRight(limb * LIMB_BITS).longValue() & ((1L << LIMB_BITS) - 1);
            }
            values[limbs - 1][slot] |= 1L << (buckets.restBits() % LIMB_BITS);
            values[limbs][slot] = Math.min(weight, maxWeight);
          }
        });
    return loads;
  }

  /** Puts some slots in ascending order of their codes. */
  private void sortSlots(long[][] values, int from, int to) {
    if (limbs == 1 && maxWeight == 0) {
      Arrays.sort(values[0], from, to); // several times faster, where there is nothing else to move
      return;
    }
    Integer[] order = new Integer[to - from];
    Arrays.setAll(order, i -> from + i);
    Arrays.sort(
        order,
        (a, b) -> {
          int limb = limbs - 1;
          while (limb > 0 && values[limb][a] == values[limb][b]) {
            limb--;
          }
          return Long.compare(values[limb][a], values[limb][b]);
        });
    long[] sorted = new long[order.length];
    for (long[] column : values) {
      Arrays.setAll(sorted, i -> column[order[i]]);
      System.arraycopy(sorted, 0, column, from, sorted.length);
    }
  }

  /** The codes in so many buckets from one on: all of one input peer's, and then the next one's. */
  SecretWords codes(Inputs inputs, int first, int count) {
    return IntStream.range(0, limbs)
        .mapToObj(limb -> column(inputs, limb, first, count))
        .reduce(SecretWords::join)
        .orElseThrow();
  }

  /** The weights in a bucket, in the order of {@link #codes}. */
  SecretWords weights(Inputs inputs, int bucket) {
    return column(inputs, limbs, bucket, 1);
  }

  private SecretWords column(Inputs inputs, int column, int first, int count) {
    return inputs.words(column, first * buckets.capacity(), (first + count) * buckets.capacity());
  }

  boolean hasLongKeys() {
    return job.bounds().keyFormat().bits() > SortedGrouping.MAX_SHORT_BITS;
  }

  /**
   * A batch's rows, whose highest bits are codes, with equal codes of each run of this size next to
   * each other in the order in which they came.
   *
   * <p>Long keys are sorted by a fingerprint that is drawn after they were shared. Neighbours are
   * still compared on the whole key, so distinct keys never merge; a collision, with probability
   * under 2^-40, could only split a key's run in two.
   */
  SecretWords sort(SecretWords rows, int size) {
    if (!hasLongKeys()) {
      return rows.sort(codeBits(), size);
    }
    SecretWords fingerprint =
        fingerprint(rows.bits(rows.width() - codeBits(), rows.width()), rows.length() / batch);
    return rows.join(fingerprint).sort(fingerprint.width(), size).bits(0, rows.width());
  }

  /**
   * The product with a random Toeplitz matrix: two codes agree in each bit with probability 1/2.
   */
  private SecretWords fingerprint(SecretWords codes, int size) {
    // A cheat can have the coins drawn again, in up to 64 attempts.
    int width = (job.isActive() ? 46 : 40) + 2 * WordEvents.bitsOf(size) + buckets.bits();
    long[] coins = codes.engine().publicRandom(WordEvents.FIELD, codes.width() + width - 1);
    SecretWords padded = codes.bits(1 - width, codes.width() + width - 1);
    SecretWords sum = padded.bits(0, width).xor(padded.bits(0, width));
    for (int place = 0; place < coins.length; place++) {
      sum = coins[place] % 2 == 1 ? sum.xor(padded.bits(place, place + width)) : sum;
    }
    return sum;
  }

  /**
   * The codes of a batch, as many from each bucket, with its number where a key has its low bits.
   */
  SecretWords withBuckets(SecretWords codes, int first) {
    return buckets.bits() == 0
        ? codes
        : numbered(
                codes.engine(),
                buckets.bits(),
                IntStream.range(first, first + batch),
                codes.length() / batch)
            .join(codes);
  }

  /** So many elements of each number in turn. */
  static SecretWords numbered(Engine engine, int width, IntStream numbers, int each) {
    SecretWords zeros = engine.words(1, new long[each]);
    return engine.concatWords(
        numbers.mapToObj(number -> zeros.xor(engine.words(width, number))).toList());
  }

  /** The buckets in a batch. */
  int batch() {
    return batch;
  }

  /**
   * What a function makes of each batch, by its first bucket, merged in the order of the batches.
   */
  <T> T overBatches(Engine engine, IntFunction<T> ofBatch, BinaryOperator<T> merge) {
    int share = buckets.count() / lanes();
    List<Supplier<T>> lanes = new ArrayList<>();
    for (int lane = 0; lane < lanes(); lane++) {
      int start = lane * share;
      lanes.add(
          () -> {
            T merged = ofBatch.apply(start);
            for (int first = start + batch; first < start + share; first += batch) {
              merged = merge.apply(merged, ofBatch.apply(first));
            }
            return merged;
          });
    }
    return lanes.size() == 1
        ? lanes.get(0).get()
        : engine.together(lanes).stream().reduce(merge).orElseThrow();
  }

  /**
   * For each slot of a batch, over all batches: whether a code was out of order, and the events.
   */
  private record Tally(SecretWords faults, SecretWords events) {}

  /**
   * Codes in strictly ascending order are distinct, so after an event must come a larger one. What
   * padding holds does not matter: its code is no event's.
   */
  List<SecretVector> violations(Inputs inputs) {
    Engine engine = inputs.engine();
    int slots = batch * buckets.capacity();
    int rows = slots * inputs.count();
    SecretWords ofBucket =
        engine.concatWords(
            List.of(engine.words(1, new long[buckets.capacity() - 1]).not(), engine.words(1, 0)));
    SecretWords hasNext = engine.concatWords(Collections.nCopies(batch * inputs.count(), ofBucket));
    Tally tally =
        overBatches(
            engine,
            first -> {
              SecretWords codes = codes(inputs, first, batch);
              SecretWords next =
                  engine.concatWords(List.of(codes.slice(1, rows), codes.slice(0, 1)));
              SecretWords present = codes.bits(codeBits() - 1, codeBits());
              return new Tally(codes.lessThan(next).not().and(present), present);
            },
            (a, b) -> {
              SecretWords events = a.events().plus(b.events());
              return new Tally(
                  a.faults().or(b.faults()),
                  events.bits(0, Math.min(events.width(), buckets.bits() + 1)));
            });
    Field field = Field.forComparison((long) buckets.count() * buckets.capacity());
    List<Supplier<SecretVector>> checks = new ArrayList<>();
    checks.add(() -> tally.faults().and(hasNext).toField(field).sums(slots));
    if (buckets.count() > 1) {
      checks.add(
          () ->
              tally
                  .events()
                  .toField(field)
                  .sums(slots)
                  .times(-1)
                  .plus(Math.min(job.bounds().length(), field.modulus() / 2))
                  .isNegative());
    }
    return engine.together(checks);
  }
}
