package org.sepia.net.internal.link;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import com.google.common.hash.HashCode;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.sepia.federation.internal.edition.Membership;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.internal.check.CoreLimits;
import org.sepia.net.internal.wire.WireException;
import org.sepia.net.internal.wire.WireMessage;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whom an {@link Endpoint} links with: those whom its editions list, as they change. Any thread may
 * ask, and none waits.
 */
public class Admission {
  private static final Logger LOG = LoggerFactory.getLogger(Admission.class);

  private static final Duration SHORTEST_SILENCE = Duration.ofSeconds(5);

  /** Strangers can knock at any rate, and must not fill the log. */
  private static final Duration BETWEEN_WARNINGS = Duration.ofSeconds(10);

  private final Member self;
  private final List<Identity> identities;
  private final Clock clock;
  private final Duration longestSilence;
  private final boolean probe;
  private volatile Membership trust;
  private Instant lastWarning = Instant.EPOCH;
  private long refusals;

  public Admission(
      String name,
      List<Identity> identities,
      Membership trust,
      Clock clock,
      Duration longestSilence,
      boolean probe) {
    this.self =
        Stream.concat(
                trust.entries(name).stream(),
                trust.editions().all().stream()
                    .flatMap(edition -> Membership.members(edition).stream()))
            .filter(member -> member.name().equals(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "%s is not a member in %s; correct the name, or install the edition that adds it."
                            .formatted(name, trust.editions().latest())));
    this.identities = List.copyOf(identities);
    this.trust = trust;
    this.clock = clock;
    this.longestSilence = longestSilence;
    this.probe = probe;
  }

  /** Input peers dial, and of two privacy peers the one whose name sorts later. */
  public static boolean dials(Member from, Member to) {
    return to instanceof Member.PrivacyPeer
        && (from instanceof Member.InputPeer || from.name().compareTo(to.name()) > 0);
  }

  public Membership trust() {
    return trust;
  }

  public void follow(Membership next) {
    trust = next;
  }

  public Member self() {
    return self;
  }

  /** Keys that no edition here lists come last: the other side may hold an edition that does. */
  public List<Identity> identities() {
    List<X509Certificate> listed = certificates(self);
    return identities.stream()
        .sorted(
            Comparator.comparing(
                key -> listed.indexOf(key.certificate()), Integer::compareUnsigned))
        .toList();
  }

  Optional<Member> member(Certificate certificate) {
    return trust.member(certificate);
  }

  /** Those to ask a listener for, in case it has several. */
  List<X509Certificate> certificates(Member member) {
    return trust.entries(member.name()).stream().map(Member::certificate).distinct().toList();
  }

  /** The first message to send. A test overrides it to stand in for release 1.0.0. */
  public WireMessage.Introduction greeting() {
    Map<Integer, HashCode> held = new TreeMap<>();
    Lists.reverse(trust.editions().all()).stream()
        .limit(WireMessage.Introduction.MAX_EDITIONS)
        .forEach(edition -> held.put(edition.number(), edition.digest()));
    return new WireMessage.Introduction(clock.instant(), probe, held)
        .reading(CoreLimits.LATEST_FORMAT);
  }

  /** The other end's first message. Throws a {@link WireException} if there is to be no link. */
  WireMessage.Introduction check(Member peer, boolean dialler, WireMessage greeting) {
    if (!(greeting instanceof WireMessage.Introduction introduction)) {
      throw new WireException("did not begin by introducing itself");
    } else if (dialler && !introduction.probe() && !dials(peer, self)) {
      throw new WireException("is a privacy peer that must wait to be dialled");
    }
    return introduction;
  }

  /** Whether the peer's role lets it send this here. */
  boolean allows(Member peer, WireMessage message) {
    if (message instanceof WireMessage.Envelope envelope) {
      return envelope.kind().goes(peer, self);
    } else if (message instanceof WireMessage.AboutProposals about) {
      return about.kind().goes(peer, self);
    } else if (message instanceof WireMessage.OfSession) {
      return peer instanceof Member.PrivacyPeer && self instanceof Member.PrivacyPeer;
    }
    return message instanceof WireMessage.Chunk
        || message instanceof WireMessage.Introduction
        || message instanceof WireMessage.Terms;
  }

  /** A quarter of a window, so that a hung peer leaves time to try again without it. */
  Duration silence() {
    Duration quarter = trust.current().timing().window().dividedBy(4);
    return Comparators.min(longestSilence, Comparators.max(SHORTEST_SILENCE, quarter));
  }

  /** Hears why an incoming connection did not become a link. */
  synchronized void refused(String sentence) {
    refusals++;
    Instant now = clock.instant();
    if (Duration.between(lastWarning, now).abs().compareTo(BETWEEN_WARNINGS) >= 0) {
      lastWarning = now;
      LOG.warn("{}", sentence);
    }
  }

  public synchronized long refusals() {
    return refusals;
  }
}
