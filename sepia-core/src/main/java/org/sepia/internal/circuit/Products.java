package org.sepia.internal.circuit;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.List;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Kernels;
import org.sepia.mpc.Field;

/** A sum of products of sharings, position by position: what one multiplication reduces. */
public final class Products implements Row.Source {
  private final Kernels kernels;
  private final List<long[]> left = new ArrayList<>();
  private final List<long[]> right = new ArrayList<>();

  /** The empty sum. */
  public Products(Kernels kernels) {
    this.kernels = kernels;
  }

  /** The row that writes {@code a b} into an array. */
  public static Row row(Kernels kernels, long[] a, long[] b, long[] into) {
    return new Row(new Products(kernels).plus(a, b), into);
  }

  /** Adds the term {@code a b}. */
  @CanIgnoreReturnValue
  public Products plus(long[] a, long[] b) {
    left.add(a);
    right.add(b);
    return this;
  }

  @Override
  public void fill(int position, int count, long[] block) {
    kernels.scaledProducts(left.get(0), position, right.get(0), position, block, count);
    for (int k = 1; k < left.size(); k++) {
      kernels.addScaledProducts(left.get(k), position, right.get(k), position, block, count);
    }
  }

  /** The product of all the factors, as a tree. Overwrites them. */
  static long[] ofAll(Lane lane, Field field, List<long[]> factors) {
    Kernels kernels = lane.session().kernels(field);
    List<long[]> level = factors;
    while (level.size() > 1) {
      int kept = (level.size() + 1) / 2;
      List<Row> rows = new ArrayList<>();
      for (int k = 0; kept + k < level.size(); k++) {
        rows.add(row(kernels, level.get(k), level.get(kept + k), level.get(k)));
      }
      lane.multiply(field, rows);
      level = level.subList(0, kept);
    }
    return level.get(0);
  }
}
