package org.sepia.protocols;

import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Column;

/**
 * A way to add up events by key without showing which rows belong together. Each input peer has s
 * rows, one peer after another: its padding first, then its events in ascending order of key.
 */
sealed interface Grouping permits PairwiseGrouping, SortedGrouping {
  /** What a round is reckoned to cost, in multiplications: between a LAN's and a WAN's. */
  double ROUND = 20_000;

  /** The field of the keys. */
  Field field();

  /** The base in which a grouped table holds its keys. */
  long base();

  /** The columns in which an input peer shares its keys. */
  List<Column> keyColumns();

  /** The values of those columns; a slot of padding is null, and is shared as key 0. */
  List<long[]> share(@Nullable BigInteger[] keys);

  /** The keys' limbs, from those columns. */
  List<SecretVector> limbs(List<SecretVector> keyColumns);

  /** Equally many values for each input peer, all 0 unless it reports some key twice. */
  SecretVector repeats(List<SecretVector> keyColumns, SecretVector present);

  /**
   * A table in which each key has one row with its totals. In all other rows the amounts are 0.
   *
   * @param amounts what each row adds, the first being 1 for an event and 0 for padding
   */
  Table group(List<SecretVector> keyColumns, List<SecretVector> amounts);

  /** A rough cost in multiplications, to choose a method by. */
  double cost();

  /** The most words held at once, with so many amounts in a row. */
  long words(int amounts);
}
