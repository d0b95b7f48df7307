package org.sepia.mpc;

import java.util.List;
import java.util.function.Supplier;

/**
 * One privacy peer's part in a computation: where secrets other than inputs come from, and the
 * operations that span several vectors. Costs are for each element, in the terms of {@link
 * SecretVector}. SEPIA implements this interface, and adds to it; other code only calls it.
 */
public interface Engine {
  /** The most privacy peers that may collude, t. */
  int threshold();

  /** What this privacy peer has spent so far. */
  Cost cost();

  /** Public values as a secret vector. Local; opens nothing. */
  SecretVector constant(Field field, long... values);

  /** Public numbers as secret words, which they must fit. Local; opens nothing. */
  SecretWords words(int width, long... values);

  /** Words one after another, as wide as the widest; there must be one vector at least. Local. */
  SecretWords concatWords(List<SecretWords> parts);

  /** Vectors of one field, one after another; there must be one at least. Local; opens nothing. */
  SecretVector concat(List<SecretVector> parts);

  /**
   * The sum of {@code left[k] * right[k]} over k, position by position. All vectors must have the
   * same field and length. One multiplication and one round, however many terms; opens nothing.
   */
  SecretVector sumOfProducts(List<SecretVector> left, List<SecretVector> right);

  /** Uniformly random elements that nobody knows. One round, no multiplication; opens nothing. */
  SecretVector random(Field field, int length);

  /**
   * Uniformly random bits that nobody knows, each the XOR of t + 1 peers' bits. One multiplication
   * and two rounds at t = 1, three and four at t = 4; opens nothing.
   */
  SecretVector randomBits(Field field, int length);

  /**
   * Uniformly random field elements that nobody knows, bit by bit. Costs l random bits and a check
   * that the number is below p; about 2^l / p tries are made for each. Opens which tries were
   * discarded, which depends on no input.
   */
  SecretBits randomBitwise(Field field, int length);

  /**
   * Uniformly random elements that all privacy peers know and none chose. Two rounds whatever the
   * length; opens only their seed.
   */
  long[] publicRandom(Field field, int length);

  /**
   * Makes random masks now for later comparisons in this field, which then take fewer rounds.
   * {@link SecretVector#lessThanBounded}, {@link SecretVector#isOdd} and {@link SecretVector#bits}
   * use one mask for each element, {@link SecretVector#lessThan(SecretVector)} three. A mask takes
   * about 12l bytes until it is used, and is used once. Costs and opens as {@link #randomBitwise}.
   */
  void prepareComparisons(Field field, int masks);

  /**
   * The rows of a table in a uniformly random order that nobody knows. The columns must have one
   * length, and may be in different fields. Opens nothing. Up to t = 6 it takes C(2t + 1, t) + 1
   * rounds, in each of which one peer sends one element for each cell: 4 rounds at t = 1, 127 at t
   * = 4. Above that, (t + 1) log^2(n) / 4 multiplications for each cell of n rows.
   */
  List<SecretVector> shuffle(List<SecretVector> columns);

  /**
   * The rows of a table in ascending order of their keys; equal keys keep their order. The keys'
   * prime must exceed the number of rows, and the columns may be in any fields. To get the keys
   * back, add them as a column. For every three key bits: five multiplications, five cells shuffled
   * and one element opened, in two shuffles and four more rounds. What is opened are uniformly
   * random permutations.
   */
  List<SecretVector> sort(SecretBits keys, List<SecretVector> columns);

  /**
   * Runs independent computations side by side, so that they share rounds: the rounds counted are
   * those of the longest. This is the only way to use secrets from more than one thread. Prepared
   * masks are divided equally among them. At most 256 at once; put more in one longer vector.
   */
  <T> List<T> together(List<? extends Supplier<? extends T>> computations);

  /** Runs two independent computations side by side; see {@link #together(List)}. */
  default <T> List<T> together(Supplier<? extends T> first, Supplier<? extends T> second) {
    return together(List.<Supplier<? extends T>>of(first, second));
  }
}
