package org.sepia.internal.circuit;

import com.google.common.math.IntMath;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.field.Modulus;
import org.sepia.internal.field.Modulus.Factor;
import org.sepia.mpc.Field;

/**
 * Any function of a small secret number, as the polynomial through its table.
 *
 * <p>The polynomial is evaluated by Paterson and Stockmeyer's method. With the small powers x ...
 * x^k and the large powers x^k, x^2k, ..., it is c0 + the sum over j of x^jk (a linear combination
 * of the small powers). That sum of products costs one multiplication, so degree d costs about 2
 * sqrt(d) in all.
 */
public final class Lookup {
  private final Field field;
  private final Kernels kernels;
  private final long constant;
  private final int small;

  /** For each large power, the coefficients of the small ones. */
  private final Factor[][] groups;

  /** The function with these values at 0, 1, 2, ...; there are at most p of them. */
  public Lookup(Field field, long... table) {
    this.field = field;
    this.kernels = new Kernels(field);
    Modulus modulus = kernels.modulus();
    long[] coefficients = interpolate(modulus, table);
    int degree = Math.max(1, table.length - 1);
    constant = coefficients[0];
    small = IntMath.sqrt(degree, RoundingMode.FLOOR);
    groups = new Factor[IntMath.divide(degree, small, RoundingMode.CEILING)][];
    for (int j = 0; j < groups.length; j++) {
      long[] group = Arrays.copyOfRange(coefficients, j * small + 1, (j + 1) * small + 1);
      if (j == 0 && groups.length > 1) {
        // This group is multiplied by no large power, so it takes the products' scale here.
        kernels.multiply(group, modulus.invert(modulus.productScale()), group);
      }
      groups[j] = modulus.factors(group);
    }
  }

  /** Coefficients, lowest first, from Newton's divided differences at 0, 1, 2, .... */
  private static long[] interpolate(Modulus modulus, long[] table) {
    int n = table.length;
    long[] c = Arrays.stream(table).map(modulus::reduce).toArray();
    for (int order = 1; order < n; order++) {
      long inverse = modulus.invert(order);
      for (int i = n - 1; i >= order; i--) {
        c[i] = modulus.multiply(modulus.subtract(c[i], c[i - 1]), inverse);
      }
    }
    for (int node = n - 2; node >= 1; node--) {
      for (int i = node; i < n - 1; i++) {
        c[i] = modulus.subtract(c[i], modulus.multiply(node, c[i + 1]));
      }
    }
    return c;
  }

  /** Replaces each element of each array by the function's value there. */
  public void apply(Lane lane, long[]... arrays) {
    if (groups.length == 1) {
      for (long[] x : arrays) {
        kernels.scale(groups[0][0], x, 0, x, 0, x.length);
      }
    } else {
      long[][][] smallPowers = powers(lane, arrays, small);
      long[][] bases = new long[arrays.length][];
      Arrays.setAll(bases, i -> smallPowers[i][small - 1]);
      long[][][] largePowers = powers(lane, bases, groups.length - 1);
      long[] inner = new long[Row.BLOCK];
      List<Row> rows = new ArrayList<>();
      for (int i = 0; i < arrays.length; i++) {
        rows.add(new Row(polynomial(smallPowers[i], largePowers[i], inner), arrays[i]));
      }
      lane.multiply(field, rows);
    }
    for (int i = 0; constant != 0 && i < arrays.length; i++) {
      kernels.add(arrays[i], constant, arrays[i]);
    }
  }

  private Row.Source polynomial(long[][] smallPowers, long[][] largePowers, long[] inner) {
    return (position, count, block) -> {
      kernels.combine(groups[0], smallPowers, position, block, 0, count);
      for (int j = 1; j < groups.length; j++) {
        kernels.combine(groups[j], smallPowers, position, inner, 0, count);
        kernels.addScaledProducts(inner, 0, largePowers[j - 1], position, block, count);
      }
    };
  }

  /** For each array x, the powers x ... x^count; each round doubles how many are known. */
  private long[][][] powers(Lane lane, long[][] arrays, int count) {
    long[][][] powers = new long[arrays.length][count][];
    for (int i = 0; i < arrays.length; i++) {
      powers[i][0] = arrays[i];
    }
    for (int known = 1; known < count; known *= 2) {
      List<Row> rows = new ArrayList<>();
      for (long[][] x : powers) {
        for (int k = known; k < Math.min(2 * known, count); k++) {
          x[k] = new long[x[0].length];
          rows.add(Products.row(kernels, x[known - 1], x[k - known], x[k]));
        }
      }
      lane.multiply(field, rows);
    }
    return powers;
  }
}
