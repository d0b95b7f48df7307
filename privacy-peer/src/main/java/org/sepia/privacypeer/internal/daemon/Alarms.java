package org.sepia.privacypeer.internal.daemon;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.sepia.daemon.internal.status.AlarmText;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.BatchId;
import org.sepia.net.internal.message.PeerMessage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a failed check known: in the log, the metrics and the health, and to every input peer. */
final class Alarms {
  /** What is added to the reason why a job has no result. */
  static final String REASON =
      " ALARM: a check between the privacy peers failed, so one of them cheats or is faulty.";

  private static final Logger LOG = LoggerFactory.getLogger(Alarms.class);
  private static final Duration SHOWN = Duration.ofDays(1);

  private Alarms() {}

  /**
   * Once for a batch. The witness is this peer, or another that says so, which may be the cheat.
   */
  static void raise(Batch batch, PeerContext context, String witness) {
    if (!context.journal().hasAlarm(batch)) {
      context.journal().raiseAlarm(batch, context.now());
      context.metrics().alarms().inc();
      LOG.error(
          "ALARM: {} reports that a check between the privacy peers failed in the {}. One of them cheats or is faulty, and the check does not say which.",
          witness,
          batch);
      batch
          .edition()
          .inputPeers()
          .forEach(
              member ->
                  context.environment().messages().send(member, new PeerMessage.Alarm(batch.id())));
    }
  }

  /** For a member that may have missed it. */
  static void repeat(Batch batch, PeerContext context, String member) {
    if (context.journal().hasAlarm(batch)) {
      context.environment().messages().send(member, new PeerMessage.Alarm(batch.id()));
    }
  }

  static Optional<String> problem(PeerContext context) {
    List<BatchId> recent = context.journal().alarms(context.now().minus(SHOWN));
    return recent.stream()
        .findFirst()
        .map(latest -> AlarmText.problem(recent.size(), latest.toString()));
  }
}
