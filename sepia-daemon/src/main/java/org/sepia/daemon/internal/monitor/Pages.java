package org.sepia.daemon.internal.monitor;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * What a role serves beside health and metrics. These pages may hold private values, so the monitor
 * gives them to this host alone, wherever it listens.
 */
@FunctionalInterface
public interface Pages extends AutoCloseable {
  Pages NONE = path -> Optional.empty();

  /** The page of a path, if there is one. The monitor's only thread calls, and must not wait. */
  Optional<CompletableFuture<Page>> get(String path);

  @Override
  default void close() {}
}
