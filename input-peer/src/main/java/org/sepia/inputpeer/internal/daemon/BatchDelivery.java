package org.sepia.inputpeer.internal.daemon;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.sepia.daemon.internal.Daemon;
import org.sepia.daemon.internal.status.StateLock;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.net.internal.link.SessionListener;

/**
 * Sees one journalled batch through, for a caller that is not the daemon. It watches the journal,
 * and runs a node on it whenever no other process or thread does.
 */
public final class BatchDelivery {
  private static final Duration POLL = Duration.ofMillis(50);

  /**
   * How long the last privacy peers are waited for once enough have the shares, and a second more
   * for each megabyte: without the shares they could not replace a peer that fails.
   */
  private static final Duration STRAGGLERS = Duration.ofSeconds(3);

  private final PeerSetup setup;
  private final InputJournal journal;
  private final Clock clock;

  public BatchDelivery(PeerSetup setup, InputJournal journal, Clock clock) {
    this.setup = setup;
    this.journal = journal;
    this.clock = clock;
  }

  /**
   * Returns when the receipts are in, or with {@code results} when the batch has ended, or when the
   * time is up or the thread is interrupted.
   *
   * @param timeout null for 10 s past the deadline, or with {@code results} past the shares' expiry
   */
  public Delivery deliver(Batch batch, boolean results, @Nullable Duration timeout) {
    Instant giveUp =
        timeout != null
            ? clock.instant().plus(timeout)
            : Comparators.max(results ? batch.expiry() : batch.deadline(), clock.instant())
                .plusSeconds(10);
    Daemon daemon = null;
    boolean interrupted = false;
    try {
      while (true) {
        Delivery delivery = Delivery.of(journal, batch);
        Instant now = clock.instant();
        if (delivery.ended()
            || (!results && delivery.isAnswered())
            || !now.isBefore(giveUp)
            || interrupted) {
          return delivery;
        }
        if (!results && delivery.hasQuorum()) {
          giveUp = Comparators.min(giveUp, now.plus(STRAGGLERS).plusSeconds(batch.size() >> 20));
        }
        if (daemon == null && !StateLock.isHeld(setup.file().state())) {
          daemon = start();
        }
        Uninterruptibles.sleepUninterruptibly(POLL);
        interrupted =
            Thread.interrupted(); // cleared until the end, or it would close file channels
      }
    } finally {
      if (daemon != null) {
        daemon.close();
      }
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private @Nullable Daemon start() {
    try {
      return Daemon.start(
          setup.file(), clock, SessionListener.NONE, world -> InputNodes.sender(setup, world));
    } catch (ConfigException e) {
      if (StateLock.isHeld(setup.file().state())) {
        return null; // another was quicker
      }
      throw e;
    }
  }
}
