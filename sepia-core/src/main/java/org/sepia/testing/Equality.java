package org.sepia.testing;

import com.google.common.collect.Iterables;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Equality by content. An array's own is identity, and so is that of whatever holds one. */
final class Equality {
  private Equality() {}

  static boolean same(@Nullable Object a, @Nullable Object b) {
    if (Objects.deepEquals(a, b)) {
      return true;
    } else if (a instanceof Object[] x && b instanceof Object[] y) {
      return x.length == y.length && IntStream.range(0, x.length).allMatch(i -> same(x[i], y[i]));
    } else if (a instanceof Set<?> x && b instanceof Set<?> y) {
      return sameInAnyOrder(x, y);
    } else if (a instanceof Collection<?> x && b instanceof Collection<?> y) {
      return same(x.toArray(), y.toArray());
    } else if (a instanceof Map<?, ?> x && b instanceof Map<?, ?> y) {
      return sameInAnyOrder(x.entrySet(), y.entrySet());
    } else if (a instanceof Map.Entry<?, ?> x && b instanceof Map.Entry<?, ?> y) {
      return same(x.getKey(), y.getKey()) && same(x.getValue(), y.getValue());
    } else if (a instanceof Optional<?> x && b instanceof Optional<?> y) {
      return same(x.orElse(null), y.orElse(null));
    }
    return a instanceof Record
        && b instanceof Record
        && a.getClass().equals(b.getClass())
        && Arrays.stream(a.getClass().getDeclaredFields())
            .filter(field -> !Modifier.isStatic(field.getModifiers()))
            .allMatch(field -> sameComponent(field, a, b));
  }

  private static boolean sameInAnyOrder(Set<?> a, Set<?> b) {
    List<?> unmatched = new ArrayList<>(b);
    for (Object element : a) {
      int match = Iterables.indexOf(unmatched, other -> same(element, other));
      if (match < 0) {
        return false;
      }
      unmatched.remove(match);
    }
    return unmatched.isEmpty();
  }

  private static boolean sameComponent(Field field, Object a, Object b) {
    try {
      field.setAccessible(true); // a test's record is seldom public
      return same(field.get(a), field.get(b));
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
