package org.sepia.capture.internal.exports;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;
import org.sepia.capture.internal.BadInputException;

/** How often each {@link ExportProblem} has happened. Any thread may add and read. */
public final class ExportProblemCounts {
  private final AtomicLongArray counts = new AtomicLongArray(ExportProblem.values().length);

  public void add(ExportProblem problem) {
    add(problem, 1);
  }

  public void add(ExportProblem problem, long count) {
    counts.addAndGet(problem.slot(), count);
  }

  public long count(ExportProblem problem) {
    return counts.get(problem.slot());
  }

  /** What arrived and could not be used. A set or a datagram counts once, whatever it held. */
  public long skipped() {
    return Arrays.stream(ExportProblem.values())
        .filter(each -> each.skipped)
        .mapToLong(this::count)
        .sum();
  }

  /** Every count, zeros included, by a name fit for a metric's label. */
  public Map<String, Long> byName() {
    Map<String, Long> named = new LinkedHashMap<>();
    for (ExportProblem problem : ExportProblem.values()) {
      named.put(problem.toString(), count(problem));
    }
    return named;
  }

  /** A sentence for each that has happened at the named source. */
  public List<String> warnings(String name) {
    return Arrays.stream(ExportProblem.values())
        .filter(each -> count(each) > 0)
        .map(
            each ->
                BadInputException.escape(name + ": " + each.description + ": " + count(each) + "."))
        .toList();
  }
}
