package org.sepia.internal.vector;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkElementIndex;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.check.Preconditioned;
import org.sepia.internal.engine.Checks;
import org.sepia.mpc.Engine;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;

/** A vector's storage, the moves that work on any numbers, and the checks on operands. */
abstract class AbstractVector implements SecretVector, Preconditioned {
  private static final int MAX_TABLE = 4097;

  final Backend backend;
  final Field field;
  final long[] data;

  private final long derivation;
  private final @Nullable Checks responsible;

  AbstractVector(Backend backend, Field field, long[] data, long derivation) {
    this.derivation = derivation;
    this.backend = backend;
    this.field = field;
    this.data = data;
    responsible = backend.responsible();
  }

  /** See {@link Derivation}. Every operation asks for it, so this is where a use is noticed. */
  final long derivation() {
    backend.checkUse(responsible);
    return derivation;
  }

  /** A vector like this one around other numbers, which an operation made of it. */
  SecretVector with(long[] other, String operation, long operand) {
    return backend.derived(field, other, Derivation.of(operation, derivation(), operand));
  }

  /** The same elements, known to be numbers again rather than residues. */
  SecretVector exact() {
    return this;
  }

  @Override
  public final Field field() {
    return field;
  }

  @Override
  public final int length() {
    return data.length;
  }

  @Override
  public final Engine engine() {
    return backend;
  }

  @Override
  public final SecretVector at(int... positions) {
    long[] picked = new long[positions.length];
    for (int i = 0; i < picked.length; i++) {
      picked[i] = data[checkElementIndex(positions[i], data.length, "A position")];
    }
    return with(picked, "at", Derivation.of(positions));
  }

  @Override
  public final SecretVector slice(int from, int to) {
    checkArgument(
        from >= 0 && from <= to && to <= data.length,
        "A vector of %s has no slice from %s to %s.",
        data.length,
        from,
        to);
    return to - from == data.length
        ? this
        : with(Arrays.copyOfRange(data, from, to), "slice", Derivation.of("range", from, to));
  }

  @Override
  public final SecretVector repeat(int times) {
    checkArgument(
        times >= 0 && (long) times * data.length <= Integer.MAX_VALUE,
        "A vector of %s cannot be repeated %s times.",
        data.length,
        times);
    long[] repeated = new long[times * data.length];
    for (int k = 0; k < times; k++) {
      System.arraycopy(data, 0, repeated, k * data.length, data.length);
    }
    return with(repeated, "repeat", times);
  }

  @CanIgnoreReturnValue
  final AbstractVector inField(SecretVector other) {
    checkArgument(
        other.field().equals(field),
        "Secrets in %s and in %s cannot be mixed; convert one of them.",
        field,
        other.field());
    return backend.own(other);
  }

  /** The other operand, once it is known to have this one's field and length. */
  @CanIgnoreReturnValue
  final AbstractVector like(SecretVector other) {
    checkLength(other.length());
    return inField(other);
  }

  /** The single element at so many positions. */
  SecretVector spreadTo(int length) {
    return repeat(length);
  }

  /** This vector, repeated to the other's length if it has a single element. */
  final AbstractVector spread(SecretVector other) {
    return data.length == 1 && other.length() != 1 ? backend.own(spreadTo(other.length())) : this;
  }

  final void checkLength(int length) {
    checkArgument(
        length == data.length, "The operands have %s and %s elements.", data.length, length);
  }

  final int runs(int size) {
    checkArgument(
        size >= 1 && data.length % size == 0,
        "A vector of %s does not divide into runs of %s.",
        data.length,
        size);
    return data.length / size;
  }

  final void checkPublic(long constant, long max) {
    checkArgument(
        constant >= 0 && constant <= max,
        "This operation in %s takes a public number from 0 to %s, not %s.",
        field,
        max,
        constant);
  }

  final void checkTable(long[] table) {
    checkArgument(
        table.length >= 1 && table.length <= Math.min(MAX_TABLE, field.modulus()),
        "A table in %s cannot have %s entries.",
        field,
        table.length);
    require(table.length - 1, "lookup");
  }

  final void checkWidth(int width) {
    checkArgument(width >= 1 && width <= field.bits(), "%s has no %s bits.", field, width);
    require(field.modulus() - 1, "bits");
  }

  final void checkConversion(Field target) {
    int t = backend.threshold();
    checkArgument(
        target.modulus() > t * (t + 1L), "%s is too small to convert to at t = %s.", target, t);
    require((field.modulus() - 1) / (backend.isFormatOne() ? t + 1 : 1), "convert");
  }
}
