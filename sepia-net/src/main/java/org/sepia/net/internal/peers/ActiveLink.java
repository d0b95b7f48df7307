package org.sepia.net.internal.peers;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.net.internal.link.Admission;
import org.sepia.net.internal.link.Link;
import org.sepia.net.internal.wire.EditionNotice;
import org.sepia.net.internal.wire.MessageBodies;
import org.sepia.net.internal.wire.ProposalKind;
import org.sepia.net.internal.wire.WireMessage;

/** One link of a daemon or a probe: its outbox, and the exchange of clocks and editions. */
@SuppressWarnings("FutureReturnValueIgnored") // a failed write surfaces as a closed link
final class ActiveLink {
  final Link link;
  final RemoteState remote;
  private final Admission admission;
  private final Clock clock;
  private final Outbox outbox = new Outbox();
  private boolean hasAsked;
  private byte[] notified = {};

  ActiveLink(Link link, Admission admission, Clock clock) {
    this.link = link;
    this.admission = admission;
    this.clock = clock;
    this.remote = new RemoteState(link.peer().name());
    remote.heard(link.greeting(), clock.instant());
  }

  /** Whether the other end only wants to see how the link fares. */
  boolean isProbe() {
    return link.greeting().probe();
  }

  /** Whether the body was queued. */
  boolean send(WireMessage.Announcement announcement, byte[] body) {
    boolean room = outbox.offer(announcement);
    if (room) {
      link.send(announcement, body).thenRun(() -> outbox.written(announcement));
    }
    return room;
  }

  @CanIgnoreReturnValue
  boolean send(ProposalKind kind, byte[] body) {
    return send(new WireMessage.AboutProposals(kind, body.length), body);
  }

  /** A probe may make one offer or request, which bounds what waits to be sent to it. */
  boolean mayAsk() {
    boolean may = isProbe() && !hasAsked;
    hasAsked = true;
    return may;
  }

  /** Sends notices unless they are those last sent. For one thread. */
  void notify(List<EditionNotice> notices) {
    byte[] body = EditionNotice.encode(notices);
    if (remote.knowsProposals()
        && !Arrays.equals(body, notified)
        && send(ProposalKind.NOTICES, body)) {
      notified = body;
    }
  }

  void introduce(boolean editionsChanged) {
    link.sendAhead(admission.greeting());
    if (editionsChanged) {
      remote.editionsChanged();
      tellTerms();
    }
  }

  void heard(WireMessage.Introduction introduction) {
    remote.heard(introduction, clock.instant());
    tellTerms();
  }

  void tellTerms() {
    for (Edition edition : remote.toTell(editions())) {
      byte[] body = MessageBodies.encodeTerms(edition.terms());
      if (body.length <= MessageBodies.MAX_TERMS_BYTES) {
        var unused = send(new WireMessage.Terms(edition.number(), body.length), body);
      }
    }
  }

  /** Who reads the announced terms; nobody, unless their edition is in dispute. */
  @Nullable Consumer<byte[]> announced(WireMessage.Terms terms) {
    for (Edition mine : remote.disputed(editions())) {
      if (mine.number() == terms.edition()) {
        return body -> remote.heardTerms(mine, MessageBodies.decodeTerms(body));
      }
    }
    return null;
  }

  private Editions editions() {
    return admission.trust().editions();
  }
}
