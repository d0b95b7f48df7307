package org.sepia.cli;

import java.util.Locale;
import org.sepia.internal.sharing.Threshold;

/** The values of {@code --security}. */
enum Security {
  PASSIVE,
  ACTIVE;

  int fewestPrivacyPeers() {
    return this == ACTIVE ? Threshold.activeCommittee(1) : 3;
  }

  int highestThreshold(int privacyPeers) {
    return this == ACTIVE ? Threshold.highestActive(privacyPeers) : Threshold.highest(privacyPeers);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
