package org.sepia.privacypeer.internal.consensus;

import io.microraft.RaftEndpoint;
import org.jspecify.annotations.Nullable;

/** A member, as MicroRaft names it. */
record RaftMember(String name) implements RaftEndpoint {
  static @Nullable String nameOf(@Nullable RaftEndpoint endpoint) {
    return endpoint == null ? null : endpoint.getId().toString();
  }

  @Override
  public Object getId() {
    return name;
  }
}
