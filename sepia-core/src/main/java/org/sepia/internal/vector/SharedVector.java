package org.sepia.internal.vector;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.IntMath;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntUnaryOperator;
import org.sepia.internal.circuit.Conversion;
import org.sepia.internal.circuit.Lookup;
import org.sepia.internal.circuit.MaskFactory;
import org.sepia.internal.circuit.Masks;
import org.sepia.internal.circuit.Power;
import org.sepia.internal.circuit.Products;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Row;
import org.sepia.internal.engine.Session;
import org.sepia.internal.field.Kernels;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretBits;
import org.sepia.mpc.SecretVector;

/** A vector of Shamir shares. */
final class SharedVector extends NumberOperations {
  /** The fewest elements worth a core of their own in an operation of one round. */
  static final int GRAIN = 1 << 17;

  /** The derivation of a vector of ones, so that constants can be added in any order or at once. */
  private static final long EACH_ONE = Derivation.of("ones") | 1;

  private final SharedBackend shared;
  private final Session session;
  private final Kernels kernels;

  SharedVector(SharedBackend backend, Field field, long[] shares, long derivation) {
    super(backend, field, shares, derivation);
    this.shared = backend;
    this.session = backend.session();
    this.kernels = session.kernels(field);
  }

  private SecretVector with(long[] shares) {
    return backend.wrap(field, shares);
  }

  @Override
  public void require(long max, String operation) {
    // Shares say nothing about the values.
  }

  @Override
  void requireSigned(String operation) {}

  @Override
  void requireUnlessWrapping(long max, String operation) {}

  /** It keeps its derivation, since it may join a sum before or after that is spread. */
  @Override
  SecretVector spreadTo(int length) {
    return backend.derived(field, backend.own(repeat(length)).data, derivation());
  }

  private long[] blank() {
    return new long[data.length];
  }

  private long[] reduced(long[] constants) {
    checkLength(constants.length);
    long[] elements = blank();
    Arrays.setAll(elements, i -> kernels.modulus().reduce(constants[i]));
    return elements;
  }

  @Override
  public long[] open() {
    backend.agree(derivation(), data.length);
    long[] values = blank();
    session
        .lane()
        .inParts(
            data.length,
            GRAIN,
            (lane, from, to) ->
                lane.open(field, List.of(new Row(Row.copying(data), values, from, to))));
    return values;
  }

  @Override
  public SecretVector wrapping() {
    return this;
  }

  @Override
  SecretVector add(AbstractVector other) {
    return backend.derived(
        field, kernels.add(data, other.data, blank()), derivation() + other.derivation());
  }

  @Override
  public SecretVector plus(long constant) {
    long element = kernels.modulus().reduce(constant);
    return backend.derived(
        field, kernels.add(data, element, blank()), derivation() + constant * EACH_ONE);
  }

  @Override
  public SecretVector plus(long[] constants) {
    long[] sum = reduced(constants);
    return backend.derived(
        field, kernels.add(data, sum, sum), derivation() + Derivation.of("plus", constants));
  }

  @Override
  SecretVector subtract(AbstractVector other) {
    return backend.derived(
        field, kernels.subtract(data, other.data, blank()), derivation() - other.derivation());
  }

  @Override
  public SecretVector times(long constant) {
    // Not a product of the hashes: an even constant would lose bits of one.
    return with(
        kernels.multiply(data, kernels.modulus().reduce(constant), blank()), "times", constant);
  }

  @Override
  public SecretVector times(long[] constants) {
    long[] product = reduced(constants);
    return with(
        kernels.multiply(data, product, product), "times", Derivation.of("each", constants));
  }

  @Override
  SecretVector multiply(AbstractVector other) {
    return reduce(data.length, new Products(kernels).plus(data, other.data), product(other));
  }

  /** The derivation of a local product, whose factors may come in either order. */
  long product(AbstractVector other) {
    return Derivation.of(
        "product",
        Math.min(derivation(), other.derivation()),
        Math.max(derivation(), other.derivation()));
  }

  /** The sharings of degree t of these local products. */
  SecretVector reduce(int length, Row.Source products, long ofProducts) {
    long[] result = new long[length];
    session
        .lane()
        .inParts(
            length,
            GRAIN,
            (lane, from, to) -> lane.multiply(field, List.of(new Row(products, result, from, to))));
    return shared.after(field, result, ofProducts);
  }

  @Override
  public SecretVector sums(int size) {
    long[] sums = new long[runs(size)];
    Arrays.setAll(sums, run -> kernels.sum(data, run * size, size));
    return with(sums, "sums", size);
  }

  @Override
  public SecretVector prefixSums() {
    long[] sums = blank();
    kernels.runningSums(0, data, 0, sums, sums.length);
    return with(kernels.add(sums, data, sums), "prefixSums", 0);
  }

  @Override
  SecretVector innerProducts(
      AbstractVector other,
      int size,
      int count,
      IntUnaryOperator ownRun,
      IntUnaryOperator otherRun) {
    return reduce(
        count,
        (position, some, block) -> {
          for (int i = 0; i < some; i++) {
            block[i] =
                kernels.scaledDot(
                    data,
                    ownRun.applyAsInt(position + i) * size,
                    other.data,
                    otherRun.applyAsInt(position + i) * size,
                    size);
          }
        },
        product(other) + size);
  }

  @Override
  public SecretVector pow(long exponent) {
    checkArgument(exponent >= 0, "The exponent %s is negative.", exponent);
    return exponent == 0
        ? with(blank()).plus(1)
        : each(field, BATCH, exponent, (lane, x) -> Power.raise(lane, field, x, exponent));
  }

  @Override
  public SecretVector lookup(long... table) {
    checkTable(table);
    Lookup lookup = new Lookup(field, table);
    return each(
        field,
        4 * BATCH / Math.max(4, IntMath.sqrt(table.length, RoundingMode.CEILING)),
        Derivation.of("lookup", table),
        (lane, x) -> {
          long[] values = x.clone();
          lookup.apply(lane, values);
          return values;
        });
  }

  @Override
  public SecretVector isOdd() {
    backend.agree(derivation(), data.length);
    return each(
        field, MASK_BATCH, 0, (lane, x) -> new MaskFactory(lane, field).take(x.length).isOdd(x));
  }

  @Override
  public SecretVector convert(Field target) {
    checkConversion(target);
    if (target.equals(field)) {
      return this;
    }
    return backend.isFormatOne()
        ? each(target, BATCH, 0, (lane, x) -> Conversion.convert(lane, field, x, target))
        : each(
            target,
            backend.conversionBatch(),
            0,
            (lane, x) -> shared.conversion(x.length).convert(kernels, x, session.kernels(target)));
  }

  @Override
  SecretVector isAboveHalf() {
    long[][] negative = {shared.conversion(data.length).isNegative(kernels, data)};
    return shared.after(
        field, shared.conversion(data.length).toField(negative, kernels), derivation());
  }

  @Override
  Words words(long less, int width) {
    if (shared.convertsInBatches(data.length)) {
      return Words.concat(
          backend,
          shared.conversionBatches(
              data.length, (from, to) -> ((SharedVector) slice(from, to)).words(less, width)));
    }
    long[][] bits = shared.conversion(data.length).toBits(kernels, data, less, width);
    return new Words(
        backend, bits, data.length, Derivation.of("words", derivation(), less, backend.position()));
  }

  /** Runs a circuit, which must leave its argument as it is, on each batch. */
  private SecretVector each(
      Field result, int size, long operand, BiFunction<Lane, long[], long[]> circuit) {
    return batched(
        result,
        size,
        (from, to) ->
            shared.after(
                result,
                circuit.apply(session.lane(), backend.own(slice(from, to)).data),
                Derivation.of("each", derivation(), operand)));
  }

  @Override
  public SecretBits bits(int width) {
    checkWidth(width);
    backend.agree(derivation(), data.length);
    return SecretBits.of(
        backend.batched(
            field,
            width,
            data.length,
            MASK_BATCH,
            (from, to) -> decompose(Arrays.copyOfRange(data, from, to), width)));
  }

  /** x is m - r, where m is the opened c, or c + p if masking wrapped: subtract bit by bit. */
  private List<SecretVector> decompose(long[] x, int width) {
    int n = x.length;
    Masks masks = new MaskFactory(session.lane(), field).take(n);
    long[] c = masks.openMasked(x);
    SecretVector wrapped = shared.after(field, masks.exceed(c), derivation());
    List<SecretVector> m = new ArrayList<>();
    List<SecretVector> r = new ArrayList<>();
    for (int place = 0; place < width; place++) {
      long[] plain = new long[n];
      long[] change = new long[n];
      for (int i = 0; i < n; i++) {
        plain[i] = (c[i] >> place) & 1;
        change[i] = (((c[i] + field.modulus()) >> place) & 1) - plain[i];
      }
      m.add(wrapped.times(change).plus(plain));
      r.add(shared.after(field, masks.bit(place), place));
    }
    SecretVector products = backend.concat(m).times(backend.concat(r));
    List<SecretVector> bits = new ArrayList<>();
    SecretVector borrow = with(new long[n]);
    for (int place = 0; place < width; place++) {
      SecretVector both = products.slice(place * n, (place + 1) * n);
      SecretVector onlyR = r.get(place).minus(both);
      SecretVector differ = m.get(place).minus(both).plus(onlyR);
      SecretVector absorbed = place == 0 ? borrow : differ.times(borrow);
      SecretVector passedOn = borrow.minus(absorbed);
      bits.add(differ.minus(absorbed).plus(passedOn));
      borrow = onlyR.plus(passedOn);
    }
    return bits;
  }

  /** Never shows a share. */
  @Override
  public String toString() {
    return "SecretVector[" + data.length + " in " + field + "]";
  }
}
