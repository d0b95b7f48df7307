package org.sepia.internal.window;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import java.util.Map;
import java.util.Set;

/**
 * What an active committee has made of a roster's submissions. All but the shares are the same at
 * every honest member that gets this far.
 *
 * @param shares this member's verified shares of the accepted ones, in the roster's order. Those
 *     that {@link StoredShares#areRepaired} replace what it held, for good.
 * @param disqualified the input peers that are at fault, each with the check it failed
 * @param absent those left out through nobody's provable fault: too few members' shares agree
 */
public record AdmittedInputs(
    Map<String, StoredShares> shares, Map<String, String> disqualified, Set<String> absent) {
  /** Copies the collections. */
  public AdmittedInputs {
    shares = ImmutableMap.copyOf(shares);
    disqualified = ImmutableMap.copyOf(disqualified);
    absent = ImmutableSet.copyOf(absent);
  }
}
