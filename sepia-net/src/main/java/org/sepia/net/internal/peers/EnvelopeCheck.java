package org.sepia.net.internal.peers;

import java.time.Instant;
import java.util.Optional;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.net.internal.wire.MessageKind;
import org.sepia.net.internal.wire.WireException;
import org.sepia.net.internal.wire.WireMessage;

/** Judges an envelope before any memory is set aside for its body. */
final class EnvelopeCheck {
  /** A quarter of the heap: the body and the outcomes copied from it are held at once. */
  private static final long LONGEST_ENDING = Runtime.getRuntime().maxMemory() / 4;

  private EnvelopeCheck() {}

  /**
   * Why the body is to be skipped, if it is. The two ends may hold different editions for a while,
   * so that is nobody's fault.
   *
   * @throws WireException if the size cannot be right
   */
  static Optional<String> objection(
      WireMessage.Envelope envelope, String from, String to, Editions editions) {
    if (envelope.kind() == MessageKind.ENDING && envelope.size() > LONGEST_ENDING) {
      throw new WireException(
          "announced results of %d bytes, too many for the heap here".formatted(envelope.size()));
    } else if (envelope.kind() != MessageKind.SUBMISSION) {
      return Optional.empty();
    }
    BatchId id = envelope.batch();
    Batch batch = editions.find(id).orElse(null);
    if (batch == null) {
      return Optional.of(
          editions
                  .at(JobGroup.isOfWindows(id.data()) ? id.start() : Instant.MAX)
                  .map(
                      edition ->
                          edition.digest().equals(id.edition())
                              ? "%s finds no %s in edition %d".formatted(to, id, edition.number())
                              : "%s has edition %d for %s, and %s other terms"
                                  .formatted(to, edition.number(), id, from))
                  .orElse("%s holds no edition that is in effect for %s".formatted(to, id))
              + "; 'sepia doctor' shows where the federation files differ.");
    } else if (!batch.edition().inputPeers().contains(from)) {
      return Optional.of(
          "%s is not an input peer in %s, which governs %s.".formatted(from, batch.edition(), id));
    } else if (envelope.size() != batch.size(to)) {
      throw new WireException(
          "announced %d bytes of shares for %s, which takes %d"
              .formatted(envelope.size(), id, batch.size(to)));
    }
    return Optional.empty();
  }
}
