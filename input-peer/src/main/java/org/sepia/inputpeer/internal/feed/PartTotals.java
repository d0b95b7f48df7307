package org.sepia.inputpeer.internal.feed;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.sepia.inputpeer.internal.summary.Accumulator;
import org.sepia.inputpeer.internal.summary.HeavyKeys;
import org.sepia.inputpeer.internal.summary.KeyBudget;
import org.sepia.protocol.Input;

/** The running sum of the collectors' readings of one window, so that one is held at a time. */
final class PartTotals {
  private final KeyBudget budget;
  private final Map<String, long[]> vectors = new HashMap<>();
  private final Map<String, HeavyKeys> tables = new TreeMap<>();
  private final List<String> warnings = new ArrayList<>();
  private final Map<String, String> unmet = new HashMap<>();
  private long withheld;

  /** With so many bytes for keys. */
  PartTotals(long memory) {
    budget = new KeyBudget(memory);
  }

  /**
   * Adds a part.
   *
   * @throws ArithmeticException if a total passes 2^62
   */
  void add(Reading part) {
    part.inputs().forEach(this::add);
    warnings.addAll(part.warnings());
    unmet.putAll(part.unmet());
    withheld = Accumulator.sum(withheld, part.withheld());
  }

  private void add(String job, Input input) {
    if (input.kind() == Input.Kind.VECTOR) {
      long[] more = input.values();
      long[] sums = vectors.computeIfAbsent(job, name -> new long[more.length]);
      Arrays.setAll(sums, i -> Accumulator.sum(sums[i], more[i]));
    } else {
      HeavyKeys table = tables.computeIfAbsent(job, name -> HeavyKeys.ofKeys());
      budget.cover(List.copyOf(tables.values()));
      input.events().forEach(table::add);
    }
  }

  /** Of the jobs that every part has. Nothing is added after this. */
  Reading finish() {
    Map<String, Input> inputs = new HashMap<>();
    Set<String> shed = new HashSet<>();
    vectors.forEach((job, sums) -> inputs.put(job, Input.vector(sums)));
    tables.forEach(
        (job, table) -> {
          inputs.put(job, table.drain(key -> true));
          table
              .loss("The parts' sum for " + job)
              .ifPresent(
                  sentence -> {
                    warnings.add(sentence);
                    shed.add(job);
                  });
        });
    return new Reading(inputs, withheld, warnings, shed).leavingOut(unmet);
  }
}
