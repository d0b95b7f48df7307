package org.sepia.mpc;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.ArrayList;
import java.util.List;
import org.sepia.internal.check.Preconditioned;

/**
 * A vector of secret numbers held bit by bit: one {@link SecretVector} of zeros and ones for each
 * binary digit. The numbers can be wider than the field. No operation here opens anything.
 */
public final class SecretBits {
  private final List<SecretVector> bits;

  private SecretBits(List<SecretVector> bits) {
    this.bits = bits;
  }

  /** The numbers with these bits, least significant first. Every element must be 0 or 1. Local. */
  public static SecretBits of(List<SecretVector> bits) {
    checkArgument(!bits.isEmpty(), "A bitwise number needs at least one bit.");
    for (SecretVector bit : bits) {
      checkArgument(
          bit.field().equals(bits.get(0).field()) && bit.length() == bits.get(0).length(),
          "The bits of a number must have one field and length, unlike %s and %s.",
          bits.get(0),
          bit);
      if (bit instanceof Preconditioned checked) {
        checked.require(1, "SecretBits.of");
      }
    }
    return new SecretBits(List.copyOf(bits));
  }

  /** The number of bits, w. */
  public int width() {
    return bits.size();
  }

  /** One bit of every number; 0 is the least significant. Local. */
  public SecretVector bit(int index) {
    return bits.get(index);
  }

  /** All the bits, least significant first. Local. */
  public List<SecretVector> bits() {
    return bits;
  }

  /** The numbers as field elements, which they must fit. Local. */
  public SecretVector value() {
    SecretVector value = bit(width() - 1);
    for (int i = width() - 2; i >= 0; i--) {
      value = value.plus(value).plus(bit(i));
    }
    return value;
  }

  /**
   * The paper's prefix-OR: each bit becomes 1 if it or any more significant bit is 1. w - 1
   * multiplications in as many rounds.
   */
  public SecretBits prefixOr() {
    SecretVector[] result = bits.toArray(SecretVector[]::new);
    for (int i = width() - 2; i >= 0; i--) {
      result[i] = result[i + 1].or(result[i]);
    }
    return new SecretBits(List.of(result));
  }

  /**
   * Whether x &lt; y, for numbers of the same width: y's bit at the first place where they differ.
   * 2w multiplications in w + 1 rounds.
   */
  public SecretVector lessThan(SecretBits other) {
    checkArgument(
        other.width() == width(), "Cannot compare %s bits with %s.", width(), other.width());
    for (SecretBits number : List.of(this, other)) {
      if (number.bit(width() - 1) instanceof Preconditioned top) {
        top.requireWhole("lessThan");
      }
    }
    Engine engine = bit(0).engine();
    int length = bit(0).length();
    SecretVector differ = engine.concat(bits).xor(engine.concat(other.bits));
    List<SecretVector> places = new ArrayList<>();
    for (int i = 0; i < width(); i++) {
      places.add(differ.slice(i * length, (i + 1) * length));
    }
    SecretBits seen = new SecretBits(places).prefixOr();
    List<SecretVector> first = new ArrayList<>(seen.bits);
    for (int i = 0; i < width() - 1; i++) {
      first.set(i, seen.bit(i).minus(seen.bit(i + 1)));
    }
    return engine.sumOfProducts(first, other.bits);
  }

  @Override
  public String toString() {
    return "SecretBits[" + width() + " bits of " + bit(0) + "]";
  }
}
