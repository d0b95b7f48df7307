package org.sepia.internal.sharing;

import static com.google.common.base.Preconditions.checkArgument;

/** Which thresholds t go with m privacy peers. A product has degree 2t, so 2t + 1 must be there. */
public final class Threshold {
  /** The most privacy peers. */
  public static final int MAX_PRIVACY_PEERS = 64;

  /** The highest threshold under active security, whose work grows with C(3t + 1, t). */
  public static final int MAX_ACTIVE = 3;

  private Threshold() {}

  /** The highest threshold that so many privacy peers allow. */
  public static int highest(int privacyPeers) {
    return (privacyPeers - 1) / 2;
  }

  /** Throws {@link IllegalArgumentException} unless the two go together. */
  public static void check(int privacyPeers, int threshold) {
    checkArgument(
        privacyPeers >= 3 && privacyPeers <= MAX_PRIVACY_PEERS,
        "There must be 3 to %s privacy peers, not %s.",
        MAX_PRIVACY_PEERS,
        privacyPeers);
    checkArgument(
        threshold >= 1 && threshold <= highest(privacyPeers),
        "With %s privacy peers the threshold must be from 1 to %s, not %s.",
        privacyPeers,
        highest(privacyPeers),
        threshold);
  }

  /** The highest threshold that so many privacy peers allow under active security. */
  public static int highestActive(int privacyPeers) {
    return Math.min(MAX_ACTIVE, (privacyPeers - 1) / 3);
  }

  /** How many privacy peers compute together under active security. */
  public static int activeCommittee(int threshold) {
    return 3 * threshold + 1;
  }

  /** Throws {@link IllegalArgumentException} unless the two allow active security. */
  public static void checkActive(int privacyPeers, int threshold) {
    checkArgument(
        threshold >= 1 && threshold <= MAX_ACTIVE,
        "Active security needs a threshold from 1 to %s, not %s.",
        MAX_ACTIVE,
        threshold);
    checkArgument(
        privacyPeers >= activeCommittee(threshold),
        "Active security with threshold %s needs %s privacy peers, and there are %s.",
        threshold,
        activeCommittee(threshold),
        privacyPeers);
  }
}
