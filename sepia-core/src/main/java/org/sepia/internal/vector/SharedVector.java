package org.sepia.internal.vector;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.IntMath;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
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
final class SharedVector extends DerivedOperations {
  /** The fewest elements worth a core of their own in an operation of one round. */
  static final int GRAIN = 1 << 17;

  private final Session session;
  private final Kernels kernels;

  SharedVector(SharedBackend backend, Field field, long[] shares) {
    super(backend, field, shares);
    this.session = backend.session();
    this.kernels = session.kernels(field);
  }

  @Override
  SecretVector with(long[] shares) {
    return backend.wrap(field, shares);
  }

  @Override
  void require(long max, String operation) {
    // Shares say nothing about the values.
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
  public SecretVector plus(SecretVector other) {
    return with(kernels.add(data, like(other).data, blank()));
  }

  @Override
  public SecretVector plus(long constant) {
    return with(kernels.add(data, kernels.modulus().reduce(constant), blank()));
  }

  @Override
  public SecretVector plus(long[] constants) {
    long[] sum = reduced(constants);
    return with(kernels.add(data, sum, sum));
  }

  @Override
  public SecretVector minus(SecretVector other) {
    return with(kernels.subtract(data, like(other).data, blank()));
  }

  @Override
  public SecretVector times(long constant) {
    return with(kernels.multiply(data, kernels.modulus().reduce(constant), blank()));
  }

  @Override
  public SecretVector times(long[] constants) {
    long[] product = reduced(constants);
    return with(kernels.multiply(data, product, product));
  }

  @Override
  public SecretVector times(SecretVector other) {
    return reduce(data.length, new Products(kernels).plus(data, like(other).data));
  }

  /** The sharings of degree t of these local products. */
  SecretVector reduce(int length, Row.Source products) {
    long[] result = new long[length];
    session
        .lane()
        .inParts(
            length,
            GRAIN,
            (lane, from, to) -> lane.multiply(field, List.of(new Row(products, result, from, to))));
    return with(result);
  }

  @Override
  public SecretVector sums(int size) {
    long[] sums = new long[runs(size)];
    Arrays.setAll(sums, run -> kernels.sum(data, run * size, size));
    return with(sums);
  }

  @Override
  public SecretVector prefixSums() {
    long[] sums = blank();
    kernels.runningSums(0, data, 0, sums, sums.length);
    return with(kernels.add(sums, data, sums));
  }

  @Override
  public SecretVector dots(SecretVector other, int size) {
    long[] right = like(other).data;
    return reduce(
        runs(size),
        (position, count, block) -> {
          for (int i = 0; i < count; i++) {
            int start = (position + i) * size;
            block[i] = kernels.scaledDot(data, start, right, start, size);
          }
        });
  }

  @Override
  public SecretVector pow(long exponent) {
    checkArgument(exponent >= 0, "The exponent %s is negative.", exponent);
    return exponent == 0
        ? with(blank()).plus(1)
        : each(field, BATCH, (lane, x) -> Power.raise(lane, field, x, exponent));
  }

  @Override
  public SecretVector lookup(long... table) {
    checkTable(table);
    Lookup lookup = new Lookup(field, table);
    return each(
        field,
        4 * BATCH / Math.max(4, IntMath.sqrt(table.length, RoundingMode.CEILING)),
        (lane, x) -> {
          long[] values = x.clone();
          lookup.apply(lane, values);
          return values;
        });
  }

  @Override
  public SecretVector isOdd() {
    return each(
        field, MASK_BATCH, (lane, x) -> new MaskFactory(lane, field).take(x.length).isOdd(x));
  }

  @Override
  public SecretVector convert(Field target) {
    checkConversion(target);
    return target.equals(field)
        ? this
        : each(target, BATCH, (lane, x) -> Conversion.convert(lane, field, x, target));
  }

  /** Runs a circuit, which must leave its argument as it is, on each batch. */
  private SecretVector each(Field result, int size, BiFunction<Lane, long[], long[]> circuit) {
    return batched(
        result,
        size,
        (from, to) ->
            backend.wrap(result, circuit.apply(session.lane(), backend.own(slice(from, to)).data)));
  }

  @Override
  public SecretBits bits(int width) {
    checkWidth(width);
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
    SecretVector wrapped = with(masks.exceed(c));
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
      r.add(with(masks.bit(place)));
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
