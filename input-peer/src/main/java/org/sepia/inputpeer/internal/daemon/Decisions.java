package org.sepia.inputpeer.internal.daemon;

import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** What a member has decided, as it stands. Only the node's thread asks. */
@FunctionalInterface
public interface Decisions extends Supplier<Map<String, String>> {
  /** As {@link PeerFile#decisions}. */
  @Override
  Map<String, String> get();

  /** The privacy peers that get no shares. */
  default Set<String> distrusted() {
    return Set.of();
  }
}
