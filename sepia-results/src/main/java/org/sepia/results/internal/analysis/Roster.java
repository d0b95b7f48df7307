package org.sepia.results.internal.analysis;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who took part in a window, or why it has no result.
 *
 * @param inputs those whom the result covers; none if it failed
 * @param missing the other input peers, but for the disqualified; none if it failed
 * @param failure why there is no result, or null if there is one
 */
public record Roster(
    List<String> inputs,
    List<String> missing,
    List<String> disqualified,
    @Nullable String failure) {
  public boolean failed() {
    return failure != null;
  }

  /** The input peers of the window's edition; none if it failed. */
  public Set<String> members() {
    return Stream.of(inputs, missing, disqualified)
        .flatMap(List::stream)
        .collect(Collectors.toSet());
  }
}
