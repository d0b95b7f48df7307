package org.sepia.privacypeer.internal.daemon;

import java.time.Instant;
import java.util.Set;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.daemon.internal.store.ShareFiles;

/**
 * What all of a privacy peer's batches share.
 *
 * @param started when this run of the daemon began, which also tells it from other runs
 * @param linked the members to which there is a link just now
 */
record PeerContext(
    NodeEnvironment world,
    PrivacyJournal journal,
    RestoreDetector seal,
    ShareFiles files,
    AssignmentExecutor computer,
    Instant started,
    Set<String> linked,
    PrivacyMetrics gauges) {
  String self() {
    return world.self();
  }

  Instant now() {
    return world.clock().instant();
  }

  long incarnation() {
    return started.toEpochMilli();
  }
}
