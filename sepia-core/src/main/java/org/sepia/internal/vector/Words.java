package org.sepia.internal.vector;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkElementIndex;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.bits.Circuit;
import org.sepia.internal.bits.NumberFunctions;
import org.sepia.internal.bits.Quicksort;
import org.sepia.internal.bits.Slices;
import org.sepia.internal.bits.Transposition;
import org.sepia.internal.engine.Checks;
import org.sepia.mpc.Engine;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;

/** Secret words, on the gates of either back end. */
final class Words implements SecretWords {
  private final Backend backend;
  private final long[][] bits;
  private final int length;
  private final long derivation;
  private final @Nullable Checks responsible;

  Words(Backend backend, long[][] bits, int length, long derivation) {
    this.backend = backend;
    this.bits = bits;
    this.length = length;
    this.derivation = derivation;
    responsible = backend.responsible();
  }

  static Words own(Backend backend, SecretWords words) {
    checkArgument(words.engine() == backend, "Words from another computation cannot be used.");
    return (Words) words;
  }

  static Words constant(Backend backend, int width, long[] values) {
    checkArgument(width >= 1, "Words need one bit at least, not %s.", width);
    for (long value : values) {
      checkArgument(
          value >= 0 && value >> Math.min(width, 63) == 0,
          "A public number does not fit %s bits.",
          width);
    }
    int k = backend.gates().field().stride();
    long[][] limbs = new long[Slices.words(width)][values.length * k];
    for (int i = 0; i < values.length; i++) {
      limbs[0][i * k] = values[i] & backend.gates().one();
    }
    return new Words(
        backend,
        new Transposition(k).toBits(limbs, width),
        values.length,
        Derivation.of("words" + width, values));
  }

  static Words concat(Backend backend, List<SecretWords> parts) {
    checkArgument(!parts.isEmpty(), "There is nothing to concatenate.");
    List<Words> all = parts.stream().map(part -> own(backend, part)).toList();
    if (all.size() == 1) {
      return all.get(0);
    }
    int length = all.stream().mapToInt(Words::length).reduce(0, Math::addExact);
    int k = all.get(0).planes();
    long[][] bits =
        new long[all.stream().mapToInt(Words::width).max().orElseThrow()][Slices.words(length) * k];
    int at = 0;
    for (Words part : all) {
      for (int bit = 0; bit < part.width(); bit++) {
        Slices.copy(part.bits[bit], 0, bits[bit], at, part.length, k);
      }
      at += part.length;
    }
    return new Words(
        backend,
        bits,
        length,
        Derivation.of("concat", all.stream().mapToLong(Words::derivation).toArray()));
  }

  long[][] shares() {
    return bits;
  }

  /** As {@link AbstractVector#derivation}. */
  long derivation() {
    backend.checkUse(responsible);
    return derivation;
  }

  private int planes() {
    return backend.gates().field().stride();
  }

  private Words local(long[][] other, int count, String operation, long... operands) {
    return new Words(
        backend, other, count, Derivation.of(operation, Derivation.of("", operands), derivation()));
  }

  /** What a circuit makes of these words, with a public number as its only other operand. */
  Words map(String operation, long operand, BiFunction<Circuit, long[][], long[][]> circuit) {
    return after(
        circuit.apply(new Circuit(backend.gates(), length), bits), length, operation, operand);
  }

  private Words after(long[][] other, int count, String operation, long operand) {
    return local(other, count, operation, operand, backend.position());
  }

  /** A circuit on two numbers. */
  @FunctionalInterface
  private interface Binary {
    long[][] apply(Circuit circuit, long[][] x, long[][] y);
  }

  private Words zip(String operation, SecretWords other, Binary binary) {
    Words y = own(backend, other);
    return spread(y)
        .map(
            operation,
            y.derivation(),
            (circuit, x) -> binary.apply(circuit, x, y.spread(this).bits));
  }

  /** These words at the other's length. */
  private Words spread(Words other) {
    if (length == other.length || other.length == 1) {
      return this;
    }
    checkArgument(length == 1, "The operands have %s and %s elements.", length, other.length);
    long[][] spread = new long[bits.length][];
    Arrays.setAll(spread, bit -> Slices.spread(bits[bit], other.length, planes()));
    return local(spread, other.length, "spread");
  }

  @Override
  public int width() {
    return bits.length;
  }

  @Override
  public int length() {
    return length;
  }

  @Override
  public Engine engine() {
    return backend;
  }

  @Override
  public long[] open() {
    checkArgument(width() < Long.SIZE, "Words of %s bits must be opened in parts.", width());
    backend.agree(derivation(), length);
    return new Transposition(1).toRows(backend.gates().open(bits, length), length)[0];
  }

  @Override
  public SecretWords at(int... positions) {
    for (int position : positions) {
      checkElementIndex(position, length, "A position");
    }
    Transposition rows = new Transposition(planes());
    return local(
        rows.toBits(rows.toRows(bits, length), width(), positions, positions.length),
        positions.length,
        "at",
        Derivation.of(positions));
  }

  @Override
  public SecretWords slice(int from, int to) {
    checkArgument(
        from >= 0 && from <= to && to <= length,
        "A vector of %s has no slice from %s to %s.",
        length,
        from,
        to);
    return to - from == length
        ? this
        : local(Slices.slice(bits, from, to, planes()), to - from, "slice", from, to);
  }

  @Override
  public Words bits(int from, int to) {
    checkArgument(from < to, "There are no bits from %s to %s.", from, to);
    long[][] some =
        from >= 0 && to <= width()
            ? Arrays.copyOfRange(bits, from, to)
            : new Circuit(backend.gates(), length).window(bits, from, to - from);
    return local(some, length, "bits", from, to);
  }

  @Override
  public Words join(SecretWords high) {
    Words y = own(backend, high).spread(this);
    return local(
        Circuit.join(spread(y).bits, y.bits),
        y.length == 1 ? length : y.length,
        "join",
        y.derivation());
  }

  @Override
  public SecretWords not() {
    Circuit circuit = new Circuit(backend.gates(), length);
    return local(circuit.flip(bits, circuit.one()), length, "not");
  }

  @Override
  public SecretWords xor(SecretWords other) {
    Words sum = zip("xor", other, Circuit::xor);
    return new Words(
        backend, sum.bits, sum.length, derivation() + own(backend, other).derivation());
  }

  @Override
  public SecretWords and(SecretWords other) {
    return zip("and", other, Circuit::and);
  }

  @Override
  public SecretWords or(SecretWords other) {
    return zip("or", other, Circuit::or);
  }

  @Override
  public SecretWords select(SecretWords ifTrue, SecretWords ifFalse) {
    checkArgument(width() == 1, "A choice is made by words of one bit, not of %s.", width());
    return join(ifTrue)
        .zip(
            "select",
            ifFalse,
            (circuit, x, y) -> circuit.select(x[0], Arrays.copyOfRange(x, 1, x.length), y));
  }

  @Override
  public SecretWords isZero() {
    return map("isZero", 0, (circuit, x) -> new long[][] {circuit.not(circuit.any(x))});
  }

  @Override
  public SecretWords equal(SecretWords other) {
    return zip("equal", other, (circuit, x, y) -> new long[][] {circuit.equal(x, y)});
  }

  @Override
  public SecretWords lessThan(SecretWords other) {
    return zip("lessThan", other, (circuit, x, y) -> new long[][] {circuit.lessThan(x, y)});
  }

  @Override
  public SecretWords plus(SecretWords other) {
    return zip("plus", other, Circuit::add);
  }

  @Override
  public SecretWords minus(SecretWords other) {
    backend.forbid(() -> lessThan(other), "minus would give a negative word");
    return zip("minus", other, Circuit::subtract).bits(0, width());
  }

  @Override
  public Words divide(SecretWords divisor, int width) {
    checkArgument(width >= 1, "A quotient needs one bit at least, not %s.", width);
    backend.forbid(divisor::isZero, "divide takes no divisor of 0");
    backend.forbid(
        () -> bits(width, width + width()).lessThan(divisor).not(),
        "divide overflows " + width + " bits");
    return zip(
        "divide" + width,
        divisor,
        (circuit, x, y) -> new NumberFunctions(circuit).divide(x, y, width));
  }

  @Override
  public SecretWords log2(int fractionBits) {
    NumberFunctions.checkFractionBits(fractionBits);
    return map(
        "log2", fractionBits, (circuit, x) -> new NumberFunctions(circuit).log2(x, fractionBits));
  }

  private void checkRuns(int size) {
    checkArgument(
        size >= 1 && length % size == 0,
        "A vector of %s does not divide into runs of %s.",
        length,
        size);
  }

  @Override
  public SecretWords shuffle(int size) {
    checkRuns(size);
    Transposition rows = new Transposition(planes());
    long[][] limbs = backend.gates().shuffle(rows.toRows(bits, length), length, size);
    return after(rows.toBits(limbs, width()), length, "shuffle", size);
  }

  @Override
  public SecretWords sort(int keyWidth, int size) {
    return sorted(keyWidth, size, length);
  }

  @Override
  public SecretWords smallest(int keyWidth, int count) {
    checkArgument(
        count >= 0 && count <= length,
        "A vector of %s has no %s smallest elements.",
        length,
        count);
    return sorted(keyWidth, Math.max(1, length), count);
  }

  private SecretWords sorted(int keyWidth, int size, int keep) {
    checkRuns(size);
    checkArgument(
        keyWidth >= 1 && keyWidth <= width(),
        "Words of %s bits have no key of %s.",
        width(),
        keyWidth);
    backend.agree(Derivation.of("sort", derivation(), keyWidth, size, keep), length);
    return after(
        Quicksort.sort(backend.gates(), bits, keyWidth, length, size, keep), keep, "sort", size);
  }

  @Override
  public SecretVector toField(Field field) {
    if (width() >= field.bits()) {
      backend.forbid(
          () -> backend.words(field.bits(), field.modulus() - 1).lessThan(this),
          "toField overflows " + field);
    }
    return backend.toField(this, field, 0);
  }

  /** The words as two's complement, in a field that holds them. */
  SecretVector toSigned(Field field) {
    // With the sign inverted they are unsigned, and too large by its weight.
    Words raised = bits(0, width() - 1).join(bits(width() - 1, width()).not());
    return backend.toField(raised, field, 1L << (width() - 1));
  }

  /** Shows the first values in the cleartext back end, and never a share. */
  @Override
  public String toString() {
    return backend instanceof ClearBackend && width() < Long.SIZE
        ? "cleartext"
            + Arrays.toString(slice(0, Math.min(length, 20)).open())
            + " in "
            + width()
            + " bits"
        : "SecretWords[" + length + " of " + width() + " bits]";
  }
}
