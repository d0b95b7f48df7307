package org.sepia.inputpeer;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.Optional;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.daemon.Asker;
import org.sepia.inputpeer.internal.daemon.BatchDelivery;
import org.sepia.inputpeer.internal.daemon.Delivery;
import org.sepia.inputpeer.internal.daemon.ManualSubmission;
import org.sepia.inputpeer.internal.daemon.PeerSetup;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.mpc.ComputationException;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.ResultStore;

/**
 * A member's input peer, for a program that has the data in memory. It does what {@code sepia
 * submit} does, under the same approvals, never-share list and journal, whether or not {@code sepia
 * input-peer} is running on the same folder.
 *
 * <pre>{@code
 * InputPeer peer = InputPeer.of(Path.of("peer.toml"));
 * peer.submit("mail", window, Input.vector(900, 100));
 * String json = peer.awaitResult("mail", window);
 * }</pre>
 *
 * <p>It holds nothing open between calls, reads the peer's files afresh for each, and may be used
 * from any thread. A call throws {@link IllegalArgumentException} if those files are wrong, and
 * {@link java.io.UncheckedIOException} if the journal cannot be written. An interrupt ends its wait
 * as if the time were up.
 */
public final class InputPeer {
  private final Path peerFile;
  private final Clock clock = Clock.systemUTC();

  private InputPeer(Path peerFile) {
    this.peerFile = peerFile;
  }

  /** The input peer of a file that {@code sepia keygen} wrote, or of the folder that holds it. */
  public static InputPeer of(Path peerFile) {
    return new InputPeer(peerFile);
  }

  /**
   * Shares one window of a data source with every job over it, and returns once enough privacy
   * peers hold the shares. A window that is still running is sent when it ends. If the window was
   * submitted before, its first shares are sent again and this input is not used. For jobs with a
   * longer period or questions the input is kept, and {@code sepia input-peer} shares it when they
   * are due.
   *
   * @param data as the federation file names it. Its jobs must have no {@code feature}, or one such
   *     as {@code src-ip} whose addresses are the keys of the events. Keys are respelled unless a
   *     job has {@code exact-keys}
   * @param window the window's start
   * @throws IllegalArgumentException if there is no such data source or window, a job is not
   *     approved, or the input does not fit one; nothing has been shared then
   * @throws ComputationException if too few privacy peers have taken the shares 10 s after the
   *     deadline
   */
  public void submit(String data, Instant window, Input input) {
    PeerSetup setup = new PeerSetup(PeerFile.read(peerFile));
    PeerFile file = setup.file();
    Batch batch =
        ManualSubmission.batch(
            EditionArchive.view(file), file.name(), data, window, clock.instant());
    try (InputJournal journal = InputJournal.open(file.state())) {
      journal.expire(clock.instant());
      if (!journal.isSubmitted(batch)) {
        ManualSubmission.submit(journal, file, batch, setup.take(batch, input), clock.instant());
      }
      if (!journal.isSubmitted(batch)) {
        return;
      }
      Optional<String> shortfall =
          new BatchDelivery(setup, journal, clock)
              .deliver(batch, false, null)
              .shortfall(file.name(), false);
      if (shortfall.isPresent()) {
        throw new ComputationException(shortfall.get());
      }
    }
  }

  /**
   * Waits for a job's result in a window that this peer has submitted, until the shares expire.
   *
   * @param window the window's start
   * @return the JSON object of the result's file, whose {@code result} is the protocol's
   * @throws IllegalArgumentException if there is no such job, or the window was not submitted
   * @throws ComputationException if the job has no result, with the reason
   */
  public String awaitResult(String job, Instant window) {
    PeerSetup setup = new PeerSetup(PeerFile.read(peerFile));
    PeerFile file = setup.file();
    Editions editions = EditionArchive.view(file);
    JobTerms terms =
        editions
            .at(window)
            .flatMap(edition -> edition.job(job))
            .orElseThrow(
                () ->
                    new IllegalArgumentException("There is no job " + job + " at " + window + "."));
    Batch batch =
        terms.scope().isEachWindow()
            ? ManualSubmission.batch(editions, file.name(), terms.data(), window, clock.instant())
            : ManualSubmission.period(editions, file.name(), job, window, clock.instant());
    try (InputJournal journal = InputJournal.open(file.state())) {
      checkArgument(journal.isSubmitted(batch), "The %s was not submitted.", batch);
      Delivery delivery = new BatchDelivery(setup, journal, clock).deliver(batch, true, null);
      ResultStore.Entry entry =
          delivery.entries().stream()
              .filter(ending -> ending.job().equals(job))
              .findAny()
              .orElseThrow(() -> new ComputationException("The " + batch + " has not ended yet."));
      if (entry.reason() != null) {
        throw new ComputationException("The job " + job + " has no result: " + entry.reason());
      }
      return journal.results().document(entry);
    }
  }

  /**
   * Asks which of some keys the other members have seen, as {@code sepia ask} does, and waits for
   * the answer.
   *
   * @return the JSON object that {@code sepia ask --json} prints
   * @throws IllegalArgumentException if there is no such job or it is not approved, or the question
   *     is over its size or this member's quota; nothing has been shared then
   * @throws ComputationException if there is no answer, with the reason
   */
  public String ask(String job, Collection<Key> keys) {
    Asker asker = new Asker(new PeerSetup(PeerFile.read(peerFile)), job, clock);
    return Json.line(asker.ask(asker.take(keys), null)).strip();
  }
}
