package org.sepia.net.internal.link;

import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.net.internal.wire.WireMessage;

/** Whom an {@link Endpoint} links with, and on what terms. Any thread may ask, and none waits. */
public interface Admission {
  /** The member that the endpoint speaks for. */
  Member self();

  /** Its keys, the preferred one first. */
  List<Identity> identities();

  /** The member with exactly this certificate, if it is trusted just now. */
  Optional<Member> member(Certificate certificate);

  /** The certificates to ask a listener for, in case it has several. May be empty. */
  List<X509Certificate> certificates(Member listener);

  /** The first message to send. */
  WireMessage greeting();

  /**
   * Judges the other end's first message.
   *
   * @param dialler whether the other end dialled
   * @throws WireException if there is to be no link
   */
  void check(Member peer, boolean dialler, WireMessage greeting);

  /** Whether the peer's role lets it send this here. */
  boolean allows(Member peer, WireMessage message);

  /** How long a peer may send nothing, not even a heartbeat, before it counts as dead. */
  Duration silence();

  /** Hears why an incoming connection did not become a link. */
  void refused(String sentence);
}
