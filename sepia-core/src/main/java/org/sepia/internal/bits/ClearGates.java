package org.sepia.internal.bits;

import java.util.Arrays;
import java.util.List;
import org.sepia.internal.field.BinaryField;
import org.sepia.internal.sharing.KeyStream;

/** Gates on the bits themselves, for the cleartext back end. */
public final class ClearGates implements Gates {
  private final KeyStream random = KeyStream.fresh();

  @Override
  public BinaryField field() {
    return BinaryField.BITS;
  }

  @Override
  public long one() {
    return -1;
  }

  @Override
  public long[][] evaluate(List<Gate> gates) {
    long[][] outputs = new long[gates.size()][gates.get(0).a.length];
    for (int k = 0; k < outputs.length; k++) {
      Gate g = gates.get(k);
      Arrays.setAll(outputs[k], i -> ((g.a[i] ^ g.b[i]) & (g.c[i] ^ g.d[i])) ^ g.e[i]);
    }
    return outputs;
  }

  @Override
  public long[][] open(long[][] bits, int length) {
    return Slices.slice(bits, 0, length, 1);
  }

  @Override
  public long[][] shuffle(long[][] limbs, int rows, int run) {
    int[] order = random.permutation(rows, run);
    return Arrays.stream(limbs)
        .map(limb -> Arrays.stream(order).mapToLong(row -> limb[row]).toArray())
        .toArray(long[][]::new);
  }
}
