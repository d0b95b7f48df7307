package org.sepia.mpc;

/**
 * One privacy peer's shares of a vector of field elements. Immutable. Operations work position by
 * position unless they say otherwise. Operands must have the same field and length, but one of a
 * single element stands for that element at every position.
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
 * <p>A <i>signed</i> value is from -p / 2 to p / 2, where -x is the element p - x; {@link
 * Field#forComparison} holds those up to its maximum. A <i>sign</i> is a test on {@link
 * SecretWords}: about t l ANDs and t multiplications, in about log l + 2 log t + 6 rounds, or l
 * more for 65,536 elements at once. It opens nothing.
 *
 * <p>Before anything is opened, the privacy peers take one round to check that they all derived it
 * from the same public values, except in a job of format 1.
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

  /** <b>Reveals the elements</b> to every privacy peer, as numbers from 0 to p - 1. Two rounds. */
  long[] open();

  /** As {@link #open}, of signed values. */
  long[] openSigned();

  /** The elements at these positions, which may repeat. Local. */
  SecretVector at(int... positions);

  /** The elements from {@code from} up to but not including {@code to}. Local. */
  SecretVector slice(int from, int to);

  /** The whole vector so many times over. Local. */
  SecretVector repeat(int times);

  /** The transpose of a matrix of so many rows; both are held row after row. Local. */
  SecretVector transpose(int rows);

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

  /**
   * The product of this matrix, of {@code inner} columns, and another of as many rows; all are held
   * row after row. One multiplication for each element of the result, one round.
   */
  SecretVector matrixProduct(SecretVector other, int inner);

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

  /**
   * Whether x &lt; y, where both must be below p / 2. One sign; but one mask, which opens masked
   * values, in a job of format 1 or while there are {@linkplain Engine#prepareComparisons prepared}
   * ones.
   */
  SecretVector lessThanBounded(SecretVector other);

  /** As {@link #lessThanBounded(SecretVector)}, against a public number below p / 2. */
  SecretVector lessThanBounded(long constant);

  /** The smaller of x and y, where both must be below p / 2. One {@link #lessThanBounded}. */
  SecretVector min(SecretVector other);

  /** The larger of x and y, where both must be below p / 2. One {@link #lessThanBounded}. */
  SecretVector max(SecretVector other);

  /** The smallest element, as a vector of one. Precondition and cost as {@link #argmax}. */
  SecretVector min();

  /** The largest element, as a vector of one. Precondition and cost as {@link #argmax}. */
  SecretVector max();

  /**
   * The position of the first largest element, as a vector of one. There must be 1 to p elements,
   * all below p / 2. A tournament: n - 1 times {@link #lessThanBounded}, in log n stages.
   */
  SecretVector argmax();

  /** The position of the first smallest element. Precondition and cost as {@link #argmax}. */
  SecretVector argmin();

  /**
   * For each element x, which must be below {@code size}, a run of that size that is 1 at position
   * x and 0 elsewhere. One {@link #toWords}, then log(size) ANDs and t multiplications for each
   * result.
   */
  SecretVector oneHot(int size);

  /** Whether a signed value is below 0. Costs as {@link #lessThanBounded}. */
  SecretVector isNegative();

  /** The absolute value of a signed one. {@link #isNegative} and one multiplication. */
  SecretVector abs();

  /** x 2^places, for 0 to 62 places. Local. */
  SecretVector shiftLeft(int places);

  /**
   * A signed x / 2^places, rounded down. {@link #toWords} and {@link SecretWords#toField} of l
   * bits; opens masked values.
   */
  SecretVector shiftRight(int places);

  /**
   * A signed x divided by a positive public number, rounded down. As {@link #shiftRight}, and about
   * l^2 / 2 ANDs in 2 log l + 6 rounds.
   */
  SecretVector divide(long divisor);

  /**
   * A signed x divided by a y from 1 to p / 2, rounded down. As {@link #shiftRight}, and one {@link
   * SecretWords#divide} of l bits.
   */
  SecretVector divide(SecretVector divisor);

  /** Signed values as fixed-point numbers with 0 to 40 fraction bits. Local. */
  SecretFixed fixed(int fractionBits);

  /**
   * Signed values divided by a positive number, such as 100 for two decimal places, as fixed-point
   * numbers, rounded down. One {@link #divide(long)}, unless the number divides 2^f.
   */
  SecretFixed fixed(int fractionBits, long denominator);

  /**
   * The elements as words of 1 to 64 bits, which they must fit unless this vector is {@link
   * #wrapping}. About t l + (t + 1) width ANDs, in the rounds of two signs; opens nothing.
   */
  SecretWords toWords(int width);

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
   * multiplications in width + 1 rounds; opens masked values. To be sorted or compared by those
   * bits, the elements must have no higher ones, unless this vector is {@link #wrapping}.
   */
  SecretBits bits(int width);

  /**
   * The same numbers in another field, whose prime must exceed t (t + 1), and each number unless
   * this vector is {@link #wrapping}. One sign.
   *
   * <p>In a job of format 1, each must also be below p / (t + 1), and it takes at most 2t
   * multiplications in 2 log t + 3 rounds.
   */
  SecretVector convert(Field target);
}
