package org.sepia.mpc;

/**
 * One privacy peer's shares of a vector of unsigned numbers of one width, shared bit by bit in a
 * binary field. Comparing, sorting and logic cost a small fraction of what they do in a prime
 * field, sums cost more, and a number can have any width. Immutable.
 *
 * <p>Operations work position by position. An operand of one element stands for that element at
 * every position, and the narrower of two is filled up with zeros. A comparison gives words of one
 * bit. A table is one wide vector: {@link #join} puts columns side by side, {@link #bits} takes
 * them apart.
 *
 * <p>Costs are for each element, where w is the width. An AND is one multiplication, and at three
 * privacy peers each sends one bit for it; they are made for 64 elements at a time. A <i>carry</i>
 * is w ANDs in w rounds for 65,536 elements or more, and for fewer under 3w ANDs in about log w + 2
 * rounds. <b>No operation opens anything that depends on a secret, except {@link #open}.</b>
 *
 * <p>SEPIA implements this interface, and adds to it; other code only calls it.
 */
public interface SecretWords {
  /** The bits of each number, w. */
  int width();

  /** The number of elements, which is public. */
  int length();

  /** The engine that these shares belong to. */
  Engine engine();

  /** <b>Reveals the numbers</b> to every privacy peer. The width must be under 64. Two rounds. */
  long[] open();

  /** The elements at these positions, which may repeat. Local. */
  SecretWords at(int... positions);

  /** The elements from {@code from} up to but not including {@code to}. Local. */
  SecretWords slice(int from, int to);

  /**
   * The bits from {@code from} up to but not including {@code to}, where 0 is the lowest. Places
   * below 0 or beyond the width hold zeros, so this also shifts and widens. Local.
   */
  SecretWords bits(int from, int to);

  /** These bits, and above them the other's. Local. */
  SecretWords join(SecretWords high);

  /** Every bit inverted. Local. */
  SecretWords not();

  /** The bitwise XOR. Local. */
  SecretWords xor(SecretWords other);

  /** The bitwise AND. w ANDs, one round. */
  SecretWords and(SecretWords other);

  /** The bitwise OR. w ANDs, one round. */
  SecretWords or(SecretWords other);

  /** {@code ifTrue} where this word of one bit is 1, and else {@code ifFalse}. As {@link #and}. */
  SecretWords select(SecretWords ifTrue, SecretWords ifFalse);

  /** Whether x = 0. w - 1 ANDs in log w rounds. */
  SecretWords isZero();

  /** Whether x = y. Costs as {@link #isZero}. */
  SecretWords equal(SecretWords other);

  /** Whether x &lt; y. One carry. */
  SecretWords lessThan(SecretWords other);

  /** The sum, which is one bit wider. One carry; for fewer than 65,536 elements, w log w ANDs. */
  SecretWords plus(SecretWords other);

  /** The difference, which must not be negative. Costs as {@link #plus}. */
  SecretWords minus(SecretWords other);

  /**
   * The quotient rounded down, which must be below 2^{@code width}; no divisor may be 0. For each
   * bit of the quotient, a sum and a choice as wide as the divisor.
   */
  SecretWords divide(SecretWords divisor, int width);

  /**
   * log2(x) times 2^f, off by less than 1; it is 0 for 0. f is from 0 to 40. About log w choices of
   * w bits, then f + 3 sums and choices of f + 11 bits.
   */
  SecretWords log2(int fractionBits);

  /**
   * The elements in a uniformly random order that nobody knows, each within its run of {@code
   * size}; the size must divide the length. Takes the rounds of {@link Engine#shuffle}, in each of
   * which one peer sends a word for every 64 bits of each element.
   */
  SecretWords shuffle(int size);

  /**
   * Each run of {@code size} elements in ascending order of their highest {@code keyWidth} bits;
   * equal keys keep their order. One shuffle, then 1.1 to 1.4 log(size) comparisons for each
   * element, of keyWidth + log(size) bits, in about 2 log(size) levels or for a few hundred
   * elements in two. Their outcomes are opened, and are those of a uniformly random permutation.
   */
  SecretWords sort(int keyWidth, int size);

  /**
   * The first {@code count} elements of what {@link #sort} gives for one run. Where they are few,
   * it takes two or three comparisons for each element.
   */
  SecretWords smallest(int keyWidth, int count);

  /**
   * The same numbers in a prime field, which they must fit. Up to three bits wide, about t
   * multiplications there for each bit; otherwise about t + 1 sums. Opens masked values.
   */
  SecretVector toField(Field field);
}
