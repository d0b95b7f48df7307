package org.sepia.privacypeer.internal.daemon;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.net.internal.message.PeerMessage;
import org.sepia.privacypeer.internal.agreement.Availability;
import org.sepia.privacypeer.internal.agreement.PeerStatus;

/** The exchange of statuses about one batch. */
final class StatusExchange {
  private static final Duration REPEAT = Duration.ofSeconds(1);
  private static final Duration REPEAT_IN_QUEUE = Duration.ofSeconds(8);

  /** A peer whose link is alive but who has said nothing for so long is stuck, and left out. */
  private static final Duration STALE = Duration.ofSeconds(20);

  private record Heard(CoordinationBody.Update update, Instant time) {}

  private final Batch batch;
  private final PeerContext context;
  private final Map<String, Heard> heard = new HashMap<>();
  private @Nullable PeerStatus told;
  private Instant toldAt = Instant.MIN;
  private long sequence;

  StatusExchange(Batch batch, PeerContext context) {
    this.batch = batch;
    this.context = context;
  }

  void hear(String member, CoordinationBody.Update update) {
    Heard last = heard.get(member);
    if (last == null
        || last.update().status().incarnation() != update.status().incarnation()
        || last.update().sequence() < update.sequence()) {
      heard.put(member, new Heard(update, context.now()));
    }
  }

  void forget(String member) {
    heard.remove(member);
  }

  /**
   * Tells the others, if it is news or time to repeat it. Submissions are no news until it closes.
   */
  void tell(PeerStatus own, boolean urgent) {
    Instant now = context.now();
    boolean news =
        !own.equals(told) && (own.closed() || told == null || !own.links().equals(told.links()));
    if (news
        || Duration.between(toldAt, now).abs().compareTo(urgent ? REPEAT : REPEAT_IN_QUEUE) >= 0) {
      PeerMessage coordination = new CoordinationBody.Update(++sequence, own).about(batch.id());
      own.links().forEach(member -> context.environment().messages().send(member, coordination));
      told = own;
      toldAt = now;
    }
  }

  Availability availability(PeerStatus own) {
    Instant oldest = context.now().minus(STALE);
    Map<String, PeerStatus> statuses = new HashMap<>(Map.of(context.self(), own));
    heard.forEach(
        (member, last) -> {
          if (last.time().isAfter(oldest)) {
            statuses.put(member, last.update().status());
          }
        });
    return new Availability(batch.edition(), context.self(), statuses);
  }
}
