package org.sepia.federation.internal.edition;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * When a job is computed, and over whose and which data. Format 1 has none of these terms.
 *
 * @param every its period, or null for the federation's window
 * @param over how far its data looks back, or null for its period
 * @param without the input peers that it runs without, sorted
 * @param benign the keys and prefixes that no member submits, sorted
 * @param perDay the most questions from one member in 24 hours, or 0 if it answers none
 * @param keepsSameKeys whether too many keys are cut down by a keyed order, and not by weight
 * @param windows how many windows its period has
 */
public record JobScope(
    @Nullable Duration every,
    @Nullable Duration over,
    List<String> without,
    List<String> benign,
    @Nullable Replay replay,
    int perDay,
    boolean keepsSameKeys,
    int windows) {
  public static final JobScope EACH_WINDOW =
      new JobScope(null, null, List.of(), List.of(), null, 0, false, 1);

  /**
   * A past span over which the job is computed too, one period after another.
   *
   * @param at when the first period's turn begins
   * @param pace how long each turn is
   */
  public record Replay(Instant from, Instant until, Instant at, Duration pace) {}

  /** The same for data that comes a whole period at a time. */
  public JobScope inOnePiece() {
    return new JobScope(every, over, without, benign, replay, perDay, keepsSameKeys, 1);
  }

  /** Whether it takes each window's data as that comes, so that nothing is kept for it. */
  public boolean isEachWindow() {
    return every == null && over == null && without.isEmpty() && perDay == 0;
  }

  /** What stands for a list of benign keys in digests: the list, unless it is long. */
  @Nullable String benignSummary() {
    String all = String.join(", ", benign);
    if (all.length() > 200 || benign.stream().anyMatch(key -> key.contains(","))) {
      return "%s keys with the SHA-256 %s"
          .formatted(benign.size(), Hashing.sha256().hashString(String.join("\0", benign), UTF_8));
    }
    return all.isEmpty() ? null : all;
  }
}
