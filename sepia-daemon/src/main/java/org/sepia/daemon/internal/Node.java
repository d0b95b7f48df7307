package org.sepia.daemon.internal;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.sepia.net.internal.message.MessageListener;

/**
 * A peer's decisions, without a socket, a thread or a clock of its own. One thread makes all the
 * calls, so a simulation can make them instead and repeat a run exactly. No call waits for anything
 * but the local disk.
 */
public interface Node extends MessageListener, AutoCloseable {
  /** How often a daemon calls {@link #tick}. */
  Duration TICK = Duration.ofMillis(100);

  /** Does whatever has come due by the clock. */
  void tick();

  /** A few facts for {@code sepia status}, by snake_case name: strings, numbers, lists and maps. */
  Map<String, Object> status();

  /** What keeps it from doing its job just now, in sentences with a remedy. Empty if healthy. */
  List<String> problems();

  /** Lets go of the journal. It is on disk already, so a crash instead loses nothing. */
  @Override
  void close();
}
