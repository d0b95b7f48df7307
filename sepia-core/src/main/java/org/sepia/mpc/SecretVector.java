package org.sepia.mpc;

/**
 * One privacy peer's shares of a vector of field elements. Immutable. Operations work position by
 * position unless they say otherwise, and operands must have the same field and length.
 *
 * <p>A comparison gives 1 for true and 0 for false, still secret. <b>No operation opens anything
 * that depends on a secret, except {@link #open}.</b> Those that say "opens masked values" open a
 * secret plus a fresh, uniformly random element, which is itself uniformly random.
 *
 * <p>Costs are for each element; rounds do not grow with the length until a vector is so long that
 * it is worked on in batches, to bound memory. "Local" means no multiplication and no round. The
 * prime p has l bits, p - 1 has k one-bits, and t is the threshold. A <i>mask</i> is one {@link
 * Engine#randomBitwise} number with a comparison against it: about (t + 1.3) l multiplications in
 * log l + 9 rounds where p is just under a power of two, and at worst twice the multiplications.
 *
 * <p>Shares cannot be checked against a precondition, and breaking one gives a wrong answer in
 * silence. {@code Cluster.cleartext()} checks them all, and overflow too.
 *
 * <p>SEPIA implements this interface, and adds to it; other code only calls it.
 */
public interface SecretVector {
  /** The field of the elements. */
  Field field();

  /** The number of elements, which is public. */
  int length();

  /** The engine that these shares belong to. */
  Engine engine();

  /** <b>Reveals the elements</b> to every privacy peer, as numbers from 0 to p - 1. One round. */
  long[] open();

  /** The elements at these positions, which may repeat. Local. */
  SecretVector at(int... positions);

  /** The elements from {@code from} up to but not including {@code to}. Local. */
  SecretVector slice(int from, int to);

  /** The whole vector so many times over. Local. */
  SecretVector repeat(int times);

  /**
   * The same elements, declared to be residues: arithmetic on them is meant to wrap around at p,
   * and the cleartext back end does not report it as overflow. Local.
   */
  SecretVector wrapping();

  /** The sum. Local. */
  SecretVector plus(SecretVector other);

  /** Adds a public number to each element. Local. */
  SecretVector plus(long constant);

  /** Adds a public vector. Local. */
  SecretVector plus(long[] constants);

  /** The difference; a negative one, -x, is the element p - x. Local. */
  SecretVector minus(SecretVector other);

  /** Multiplies each element by a public number. Local. */
  SecretVector times(long constant);

  /** Multiplies by a public vector. Local. */
  SecretVector times(long[] constants);

  /** The product. One multiplication, one round. */
  SecretVector times(SecretVector other);

  /** The sum of all elements, as a vector of one. Local. */
  SecretVector sum();

  /** The sum of each run of {@code size} elements; the size must divide the length. Local. */
  SecretVector sums(int size);

  /** At each position, the sum of the elements up to and including it. Local. */
  SecretVector prefixSums();

  /** The inner product, as a vector of one. One multiplication in all, one round. */
  SecretVector dot(SecretVector other);

  /**
   * The inner product of each run of {@code size} elements; the size must divide the length. One
   * multiplication for each run, one round.
   */
  SecretVector dots(SecretVector other, int size);

  /** The product of all n elements, as a vector of one. n - 1 multiplications, log n rounds. */
  SecretVector product();

  /**
   * The power with a public exponent of 0 or more. For an exponent of b bits, j of them ones: b + j
   * - 2 multiplications in at most b rounds.
   */
  SecretVector pow(long exponent);

  /**
   * {@code table[x]} for each element x, which must be below the table's length n; n is at most p
   * and at most 4,097. Any function of a small number: under 2 sqrt(n) multiplications, in about
   * log n + 1 rounds.
   */
  SecretVector lookup(long... table);

  /** Whether x = 0, by Fermat's little theorem. l + k - 2 multiplications, at most l rounds. */
  SecretVector isZero();

  /** Whether x = y, for any elements. Costs as {@link #isZero}. */
  SecretVector equal(SecretVector other);

  /** Whether x equals a public number from 0 to p - 1. Costs as {@link #isZero}. */
  SecretVector equal(long constant);

  /**
   * Whether x is from {@code low} to {@code high}, both included, for any x. The range must lie in
   * the field and span at most 4,096 values. {@code high - low} multiplications in log of that many
   * rounds, then {@link #isZero}.
   */
  SecretVector shortRange(long low, long high);

  /** The least significant bit of any element. One mask; opens masked values. */
  SecretVector isOdd();

  /** Whether x &lt; y, for any elements. Three masks, side by side; opens masked values. */
  SecretVector lessThan(SecretVector other);

  /** Whether any x is below a public number from 0 to p - 1. Two masks; opens masked values. */
  SecretVector lessThan(long constant);

  /** As {@link #lessThan(long)}, with a public number for each element. */
  SecretVector lessThan(long[] constants);

  /** Whether x &lt; y, where both must be below p / 2. One mask; opens masked values. */
  SecretVector lessThanBounded(SecretVector other);

  /** As {@link #lessThanBounded(SecretVector)}, against a public number below p / 2. */
  SecretVector lessThanBounded(long constant);

  /** The smaller of x and y, where both must be below p / 2. One mask; opens masked values. */
  SecretVector min(SecretVector other);

  /** The larger of x and y, where both must be below p / 2. One mask; opens masked values. */
  SecretVector max(SecretVector other);

  /** The smallest element, as a vector of one. Precondition and cost as {@link #argmax}. */
  SecretVector min();

  /** The largest element, as a vector of one. Precondition and cost as {@link #argmax}. */
  SecretVector max();

  /**
   * The position of the first largest element, as a vector of one. There must be 1 to p elements,
   * all below p / 2. A tournament: n - 1 masks in log n stages; opens masked values.
   */
  SecretVector argmax();

  /** For each element, which must be 0 or 1, the other value. Local. */
  SecretVector not();

  /** AND of elements that must be 0 or 1. One multiplication, one round. */
  SecretVector and(SecretVector other);

  /** OR of elements that must be 0 or 1. One multiplication, one round. */
  SecretVector or(SecretVector other);

  /** XOR of elements that must be 0 or 1. One multiplication, one round. */
  SecretVector xor(SecretVector other);

  /**
   * {@code ifTrue} where this element is 1 and {@code ifFalse} where it is 0; it must be one of the
   * two. One multiplication, one round.
   */
  SecretVector select(SecretVector ifTrue, SecretVector ifFalse);

  /**
   * The lowest bits of any element; the width is from 1 to l. One mask, then 2 width
   * multiplications in width + 1 rounds; opens masked values.
   */
  SecretBits bits(int width);

  /**
   * The same numbers in another field, whose prime must exceed t (t + 1). Each must be below p / (t
   * + 1), and below the other prime unless this vector is {@link #wrapping}. At most 2t
   * multiplications in 2 log t + 3 rounds.
   */
  SecretVector convert(Field target);
}
