package org.sepia.net.internal.peers;

import com.google.common.hash.HashCode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.sepia.net.internal.wire.EditionNotice;

/**
 * How another member's clock and editions compare with this one's.
 *
 * @param skewMillis how far its clock is ahead, less the time that a message takes
 * @param latestFormat the latest format of the federation file that it reads
 * @param held the digests of its editions, by number
 * @param disputed the editions that both hold with different terms
 * @param conflicts a sentence for each of those
 * @param gaps a sentence if one holds a later edition than the other
 * @param notices what it last said of proposals and of who is behind, if it is a privacy peer
 */
public record Comparison(
    long skewMillis,
    int latestFormat,
    Map<Integer, HashCode> held,
    List<Integer> disputed,
    List<String> conflicts,
    List<String> gaps,
    List<EditionNotice> notices) {
  /** The skew that is worth a warning: far above any delay, far below a usual deadline. */
  public static final Duration TOLERANCE = Duration.ofSeconds(2);

  public boolean hasSkew() {
    return Math.abs(skewMillis) > TOLERANCE.toMillis();
  }
}
