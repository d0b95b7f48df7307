package org.sepia.results.internal.analysis;

import java.util.List;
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
}
