package org.sepia.inputpeer.internal.feed;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;

/** Says how much of an input is beyond a job's bounds, and which bounds would hold it. */
public final class Clipping {
  private Clipping() {}

  /** A clause for each bound that cuts into it. */
  static List<String> of(Bounds bounds, Input input) {
    return input.kind() == Input.Kind.VECTOR ? ofVector(bounds, input) : ofEvents(bounds, input);
  }

  private static List<String> ofVector(Bounds bounds, Input input) {
    Input capped = bounds.clip(input);
    long[] before = input.values();
    long[] after = capped.values();
    long changed =
        IntStream.range(0, before.length)
            .filter(
                i ->
                    BigDecimal.valueOf(before[i], input.decimals())
                            .compareTo(BigDecimal.valueOf(after[i], capped.decimals()))
                        != 0)
            .count();
    if (changed == 0) {
      return List.of();
    }
    List<String> needed = new ArrayList<>();
    if (IntStream.range(0, before.length)
        .anyMatch(i -> isAbove(before[i], input, bounds.max(i), bounds))) {
      needed.add(
          "max-value = " + BigDecimal.valueOf(input.max(), input.decimals()).toPlainString());
    }
    if (IntStream.range(0, before.length)
        .anyMatch(i -> isAbove(-before[i], input, -bounds.min(i), bounds))) {
      needed.add(
          "min-value = " + BigDecimal.valueOf(Longs.min(before), input.decimals()).toPlainString());
    }
    if (input.decimals() > bounds.decimals()) {
      needed.add("decimals = " + input.decimals());
    }
    return List.of(
        "%s of %s values are changed, and %s would hold them"
            .formatted(changed, before.length, String.join(" with ", needed)));
  }

  private static boolean isAbove(long value, Input input, long limit, Bounds bounds) {
    return BigDecimal.valueOf(value, input.decimals())
            .compareTo(BigDecimal.valueOf(limit, bounds.decimals()))
        > 0;
  }

  private static List<String> ofEvents(Bounds bounds, Input input) {
    List<String> clauses = new ArrayList<>();
    Set<Key> foreign = Sets.filter(input.events().keySet(), key -> !bounds.keyFormat().admits(key));
    int admitted = input.size() - foreign.size();
    if (admitted < input.size()) {
      clauses.add(
          "%s of %s keys are of another kind or too long, and %s would hold them"
              .formatted(
                  input.size() - admitted, input.size(), widening(bounds.keyFormat(), foreign)));
    }
    if (admitted > bounds.length()) {
      clauses.add(
          "%s of %s keys are left out, and max-events = %<s would hold them"
              .formatted(admitted - bounds.length(), admitted));
    }
    if (input.max() > bounds.max()) {
      long capped =
          input.events().values().stream().filter(weight -> weight > bounds.max()).count();
      clauses.add(
          "%s of %s weights are capped, and max-weight = %s would hold them"
              .formatted(capped, input.size(), input.max()));
    }
    return clauses;
  }

  /** The terms under which a job would take these keys too. */
  public static String widening(KeyFormat format, Iterable<Key> keys) {
    KeyFormat needed = KeyFormat.fitting(keys);
    String kinds =
        Sets.union(format.kinds(), needed.kinds()).stream()
            .map(kind -> '"' + Ascii.toLowerCase(kind.name()).replace('_', '-') + '"')
            .collect(Collectors.joining(", ", "key-kinds = [", "]"));
    return kinds + " with key-bits = " + Math.max(format.valueBits(), needed.valueBits());
  }
}
