package org.sepia.internal.circuit;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.field.BinaryField;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.sharing.KeyStream;

/**
 * Some holders, one at least of whom is hidden from any t members, who each know a number and share
 * it. Random bits and conversions are made of that. In a passive session they are t + 1 members,
 * and in an active one all the groups. An array by holder is empty where this member is not the
 * holder.
 */
public sealed interface Holders permits MemberHolders, GroupHolders {
  /** The holders whose turn it is on a lane. */
  static Holders next(Lane lane) {
    return lane.isActive() ? new GroupHolders(lane) : new MemberHolders(lane);
  }

  /** How many there are. */
  int count();

  /** Whether this member is, or is in, a holder. */
  boolean includeSelf(int holder);

  /** Randomness that only one of this member's holders knows. */
  KeyStream random(int holder);

  /** For each of these sharings, by holder, the additive terms of its secrets. */
  List<long[][]> terms(Arithmetic field, List<long[]> sharings);

  /** Shares of the sum of the holders' numbers, each below 2^62. */
  long[] shareSum(Kernels field, long[][] numbers, int length);

  /** Shares of each holder's plain bits, of so many words each, in arrays that are all distinct. */
  List<long[][]> shareEach(BinaryField field, IntFunction<long[][]> bits, int width, int words);

  /** Fills each array with shares of the XOR of the zeros and ones that its sources give. */
  void shareXor(Kernels field, List<IntFunction<Row.Source>> bits, long[][] into);

  /** An array by holder. */
  default long[][] each(IntFunction<long[]> own) {
    long[][] all = new long[count()][];
    Arrays.setAll(all, holder -> includeSelf(holder) ? own.apply(holder) : new long[0]);
    return all;
  }
}
