package org.sepia.net.internal.peers;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.member.Member;

/**
 * How things stand with one other member.
 *
 * @param since when it was last linked or unlinked
 * @param trouble why there is no link, with the remedy; null if there is one
 * @param comparison null if there is no link
 * @param openings how many links there have been
 * @param dropped the messages that found no link, or no room on it
 */
public record LinkState(
    Member member,
    Instant since,
    @Nullable String trouble,
    @Nullable Comparison comparison,
    long openings,
    long sent,
    long received,
    long dropped) {
  public boolean isLinked() {
    return comparison != null;
  }
}
