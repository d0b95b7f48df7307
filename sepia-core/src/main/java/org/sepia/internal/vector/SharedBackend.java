package org.sepia.internal.vector;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.IntMath;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.bits.FieldConversion;
import org.sepia.internal.bits.SharedGates;
import org.sepia.internal.check.CoreLimits;
import org.sepia.internal.circuit.MaskFactory;
import org.sepia.internal.circuit.Products;
import org.sepia.internal.circuit.Randomness;
import org.sepia.internal.engine.Checks;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Session;
import org.sepia.internal.order.RadixSort;
import org.sepia.internal.order.Shuffle;
import org.sepia.internal.sharing.Threshold;
import org.sepia.mpc.Cost;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretBits;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;

/** The engine of a real computation: vectors of shares, and rounds on a session. */
public final class SharedBackend extends Backend {
  /** The fewest elements worth a core of their own, as a fraction of a batch. */
  private static final int PARTS_OF_A_BATCH = 4;

  /** The most numbers, one for each element and group, in one batch of an active conversion. */
  private static final int ACTIVE_TERMS = 1 << 19;

  /** Such a number, the shares of its bits, and their copies in the adder. */
  private static final int TERM_BYTES = 64;

  private final Session session;
  private final SharedGates gates;
  private final int format;

  /** The engine of the latest format, where the session's last member is the last privacy peer. */
  public SharedBackend(Session session) {
    this(session, session.committee().lastPoint(), CoreLimits.LATEST_FORMAT);
  }

  /** The engine for a job of a format, whose inputs were shared among so many privacy peers. */
  public SharedBackend(Session session, int privacyPeers, int format) {
    checkArgument(format > 1 || !session.committee().active(), "Active security needs format 2.");
    this.session = session;
    this.gates = new SharedGates(session, privacyPeers);
    this.format = format;
  }

  @Override
  public SharedGates gates() {
    return gates;
  }

  @Override
  boolean isFormatOne() {
    return format == 1;
  }

  @Override
  boolean comparesByMasks(Field field) {
    return isFormatOne() || session.lane().stock().size(field) > 0;
  }

  @Override
  long position() {
    return session.lane().position();
  }

  @Override
  void agree(long derivation, int length) {
    if (!isFormatOne() && length > 0) {
      session.lane().agree(derivation);
    }
  }

  /** Fails unless all privacy peers derived these vectors in the same way. */
  public void agree(List<SecretVector> vectors) {
    agree(derivation(vectors), vectors.size());
  }

  @Override
  void forbid(Supplier<SecretWords> flags, String sentence) {
    // Shares say nothing about the values.
  }

  @Override
  @Nullable Checks responsible() {
    return isActive() ? session.lane().active().checks().responsible() : null;
  }

  @Override
  void checkUse(@Nullable Checks responsible) {
    if (responsible != null) {
      session.lane().active().checks().requireCovering(responsible);
    }
  }

  private boolean isActive() {
    return session.committee().active();
  }

  /** An active conversion keeps a number for each group. */
  @Override
  int conversionBatch() {
    return isActive()
        ? Integer.highestOneBit(ACTIVE_TERMS / session.lane().active().groups().count())
        : super.conversionBatch();
  }

  /** The bytes that an active committee needs to convert so many elements, in two lanes at once. */
  public static long activeMemory(int threshold, long elements) {
    long groups = IntMath.binomial(Threshold.activeCommittee(threshold), threshold);
    return TERM_BYTES * Math.min(2L * ACTIVE_TERMS, groups * elements);
  }

  boolean convertsInBatches(int length) {
    return isActive() && length > conversionBatch();
  }

  <T> List<T> conversionBatches(int length, BiFunction<Integer, Integer, T> piece) {
    List<T> pieces = new ArrayList<>();
    for (long from = 0; from < length; from += conversionBatch()) {
      pieces.add(piece.apply((int) from, (int) Math.min(length, from + conversionBatch())));
    }
    return pieces;
  }

  FieldConversion conversion(int length) {
    return new FieldConversion(session.lane(), gates, length);
  }

  @Override
  SecretVector toField(Words words, Field field, long less) {
    if (convertsInBatches(words.length())) {
      return concat(
          conversionBatches(
              words.length(), (from, to) -> toField((Words) words.slice(from, to), field, less)));
    }
    if (FieldConversion.opensMasked(words.width())) {
      agree(words.derivation(), words.length());
    }
    long[] shares = conversion(words.length()).toField(words.shares(), session.kernels(field));
    SecretVector number = after(field, shares, words.derivation());
    return less == 0 ? number : number.plus(-less);
  }

  /** Shares that the step just taken made of an operand with this derivation. */
  SecretVector after(Field field, long[] shares, long operand) {
    return derived(field, shares, Derivation.of("step", operand, position()));
  }

  /** The session. */
  public Session session() {
    return session;
  }

  @Override
  SecretVector derived(Field field, long[] shares, long derivation) {
    return new SharedVector(this, field, shares, derivation);
  }

  /** A vector's shares, which must not be changed. */
  public long[] shares(SecretVector vector) {
    return own(vector).data;
  }

  @Override
  public int threshold() {
    return session.committee().threshold();
  }

  @Override
  public Cost cost() {
    return session.cost();
  }

  @Override
  public SecretVector sumOfProducts(List<SecretVector> left, List<SecretVector> right) {
    checkTerms(left, right);
    SharedVector first = (SharedVector) left.get(0);
    Products products = new Products(session.kernels(first.field));
    long derivation = 0;
    for (int k = 0; k < left.size(); k++) {
      derivation += ((SharedVector) left.get(k)).product(own(right.get(k)));
      products.plus(shares(left.get(k)), shares(right.get(k)));
    }
    return first.reduce(first.length(), products, derivation);
  }

  @Override
  public SecretVector random(Field field, int length) {
    return after(field, Randomness.elements(session.lane(), field, length), 0);
  }

  @Override
  public SecretVector randomBits(Field field, int length) {
    Batch batch =
        (from, to) -> {
          long[][] bits = new long[1][to - from];
          Randomness.fill(session.lane(), field, bits);
          return List.of(after(field, bits[0], 0));
        };
    return batched(field, 1, length, 8 * DerivedOperations.BATCH, batch).get(0);
  }

  @Override
  public SecretBits randomBitwise(Field field, int length) {
    Batch batch =
        (from, to) -> {
          long[][] bits = new MaskFactory(session.lane(), field).bitsBelowP(to - from);
          return IntStream.range(0, bits.length)
              .mapToObj(place -> after(field, bits[place], place))
              .toList();
        };
    return SecretBits.of(batched(field, field.bits(), length, DerivedOperations.MASK_BATCH, batch));
  }

  @Override
  public long[] publicRandom(Field field, int length) {
    return Randomness.coins(session.lane()).elements(field, length);
  }

  @Override
  public void prepareComparisons(Field field, int masks) {
    checkArgument(masks >= 0, "Cannot prepare %s masks.", masks);
    inBatches(
        masks,
        DerivedOperations.MASK_BATCH,
        (lane, from, to) -> new MaskFactory(lane, field).prepare(to - from));
  }

  @Override
  public List<SecretVector> shuffle(List<SecretVector> columns) {
    return apply(shuffles(columns).get(), columns);
  }

  private Supplier<Shuffle> shuffles(List<SecretVector> columns) {
    return Shuffle.supply(session.lane(), rows(columns), rows(columns));
  }

  @Override
  public List<SecretVector> sort(SecretBits keys, List<SecretVector> columns) {
    checkSort(keys, columns);
    Field field = keys.bit(0).field();
    agree(keys.bits());
    Supplier<Shuffle> shuffles = shuffles(columns);
    RadixSort sort = new RadixSort(session.lane(), field, rows(columns));
    List<SecretVector> table = new ArrayList<>(columns);
    table.add(wrap(field, sort.ranks(keys.bits().stream().map(this::shares).toList(), shuffles)));
    List<SecretVector> shuffled = apply(shuffles.get(), table);
    int[] places = sort.openPlaces(shares(shuffled.get(columns.size())));
    return shuffled.subList(0, columns.size()).stream()
        .map(
            column ->
                after(
                    column.field(),
                    RadixSort.place(shares(column), places),
                    own(column).derivation()))
        .toList();
  }

  /** Shuffles the columns of each field together, and the fields side by side. */
  private List<SecretVector> apply(Shuffle shuffle, List<SecretVector> columns) {
    Map<Field, List<long[]>> byField = new LinkedHashMap<>();
    columns.forEach(c -> byField.computeIfAbsent(c.field(), f -> new ArrayList<>()).add(shares(c)));
    List<Supplier<long[][]>> groups = new ArrayList<>();
    byField.forEach(
        (field, group) ->
            groups.add(
                () ->
                    shuffle.apply(
                        session.lane(), session.kernels(field), group.toArray(long[][]::new))));
    List<Field> fields = List.copyOf(byField.keySet());
    List<long[][]> shuffled = fork(groups);
    int[] taken = new int[fields.size()];
    List<SecretVector> result = new ArrayList<>();
    for (SecretVector column : columns) {
      int group = fields.indexOf(column.field());
      long operand = Derivation.of("column", own(column).derivation(), result.size());
      result.add(after(column.field(), shuffled.get(group)[taken[group]++], operand));
    }
    return List.copyOf(result);
  }

  @Override
  <T> List<T> fork(List<? extends Supplier<? extends T>> computations) {
    return session.lane().fork(computations);
  }

  @Override
  List<SecretVector> batched(Field field, int outputs, int length, int size, Batch batch) {
    if (length > 0 && length <= size && !session.lane().splits(length, size / PARTS_OF_A_BATCH)) {
      return batch.run(0, length);
    }
    long[][] results = new long[outputs][length];
    AtomicLongArray derivations = new AtomicLongArray(outputs);
    inBatches(
        length,
        size,
        (lane, from, to) -> {
          List<SecretVector> pieces = batch.run(from, to);
          for (int k = 0; k < outputs; k++) {
            System.arraycopy(shares(pieces.get(k)), 0, results[k], from, to - from);
            derivations.addAndGet(k, own(pieces.get(k)).derivation());
          }
        });
    return IntStream.range(0, outputs)
        .mapToObj(k -> derived(field, results[k], derivations.get(k)))
        .toList();
  }

  private void inBatches(int length, int size, Lane.Part batch) {
    session
        .lane()
        .inParts(
            length,
            size / PARTS_OF_A_BATCH,
            (lane, from, to) -> {
              for (long start = from; start < to; start += size) {
                batch.run(lane, (int) start, (int) Math.min(start + size, to));
              }
            });
  }
}
