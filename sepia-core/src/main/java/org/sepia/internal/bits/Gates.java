package org.sepia.internal.bits;

import java.util.List;
import org.sepia.internal.field.BinaryField;

/**
 * What circuits on bits cannot do locally. A <i>bit</i> is an array with that bit of every element,
 * laid out as in {@link BinaryField}; a <i>number</i> is an array of bits, the lowest first.
 * Neither is changed once it is made, and what a bit's last word holds beyond its elements is
 * unspecified.
 */
public interface Gates {
  /** ((a XOR b) AND (c XOR d)) XOR e, which is one step of a carry, a comparison or a choice. */
  final class Gate {
    final long[] a;
    final long[] b;
    final long[] c;
    final long[] d;
    final long[] e;

    Gate(long[] a, long[] b, long[] c, long[] d, long[] e) {
      this.a = a;
      this.b = b;
      this.c = c;
      this.d = d;
      this.e = e;
    }
  }

  /** The field of the shares. */
  BinaryField field();

  /** The first word of this peer's share of 64 ones; the others are 0. */
  long one();

  /** The outputs of gates on bits of one length. One round. */
  long[][] evaluate(List<Gate> gates);

  /** Reveals so many elements of each bit, as plain words. One round. */
  long[][] open(long[][] bits, int length);

  /** The {@link Transposition rows}, in a secret, uniformly random order within each run. */
  long[][] shuffle(long[][] limbs, int rows, int run);
}
