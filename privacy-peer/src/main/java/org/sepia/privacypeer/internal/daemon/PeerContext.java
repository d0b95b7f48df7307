package org.sepia.privacypeer.internal.daemon;

import java.time.Instant;
import java.util.Set;
import java.util.function.Consumer;
import org.sepia.daemon.internal.NodeEnvironment;
import org.sepia.daemon.internal.store.ShareStore;
import org.sepia.federation.internal.edition.Batch;

/**
 * What all of a privacy peer's batches share.
 *
 * @param beforeVoting is told of a batch before the peer first votes on it
 * @param started when this run of the daemon began, which also tells it from other runs
 * @param linked the members to which there is a link just now
 */
record PeerContext(
    NodeEnvironment environment,
    PrivacyJournal journal,
    Consumer<Batch> beforeVoting,
    ShareStore files,
    AssignmentExecutor executor,
    Instant started,
    Set<String> linked,
    PrivacyMetrics metrics) {
  String self() {
    return environment.self();
  }

  Instant now() {
    return environment.clock().instant();
  }

  long incarnation() {
    return started.toEpochMilli();
  }
}
