package org.sepia.internal.circuit;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Kernels;
import org.sepia.mpc.Field;

/** Square-and-multiply from the exponent's low end, so that both can share a round. */
public final class Power {
  private Power() {}

  /** Each element to a positive power. */
  public static long[] raise(Lane lane, Field field, long[] x, long exponent) {
    Kernels kernels = lane.session().kernels(field);
    long[] square = x.clone();
    long[] result = null;
    for (long rest = exponent; rest != 0; rest >>= 1) {
      List<Row> rows = new ArrayList<>();
      if ((rest & 1) != 0) {
        if (result == null) {
          result = rest == 1 ? square : square.clone();
        } else {
          rows.add(Products.row(kernels, result, square, result));
        }
      }
      if (rest > 1) {
        rows.add(Products.row(kernels, square, square, square));
      }
      lane.multiply(field, rows);
    }
    return requireNonNull(result);
  }
}
