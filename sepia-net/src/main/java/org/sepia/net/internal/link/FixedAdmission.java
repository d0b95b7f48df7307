package org.sepia.net.internal.link;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.sepia.federation.internal.member.Federation;
import org.sepia.federation.internal.member.Identity;
import org.sepia.federation.internal.member.Member;
import org.sepia.net.internal.wire.Message;
import org.sepia.net.internal.wire.WireException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** For a run whose members all hold one federation, which never changes. */
final class FixedAdmission implements Admission {
  private static final Logger LOG = LoggerFactory.getLogger(FixedAdmission.class);

  private final Federation federation;
  private final Identity identity;
  private final Member self;
  private final Duration silence;

  /** A hash of what both ends must agree on before a share is sent: who gets which, and t. */
  private final HashCode committee;

  FixedAdmission(Federation federation, Identity identity, Duration silence) {
    this.federation = federation;
    this.identity = identity;
    this.self = Endpoint.memberOf(federation, identity);
    this.silence = silence;
    Hasher hasher = Hashing.sha256().newHasher().putInt(federation.threshold());
    for (Member peer : federation.privacyPeers()) {
      hasher.putInt(peer.name().length()).putUnencodedChars(peer.name());
      hasher.putBytes(peer.certificate().getPublicKey().getEncoded());
    }
    this.committee = hasher.hash();
  }

  @Override
  public Member self() {
    return self;
  }

  @Override
  public List<Identity> identities() {
    return List.of(identity);
  }

  @Override
  public Optional<Member> member(Certificate certificate) {
    return federation.member(certificate);
  }

  @Override
  public List<X509Certificate> certificates(Member listener) {
    return List.of();
  }

  @Override
  public Message greeting() {
    return new Message.Hello(committee);
  }

  @Override
  public void check(Member peer, boolean dialler, Message greeting) {
    if (!(greeting instanceof Message.Hello hello)) {
      throw new WireException("did not begin with a greeting");
    } else if (!hello.committee().equals(committee)) {
      throw new WireException("has other privacy peers or another threshold in its federation");
    } else if (dialler && !mayDial(peer)) {
      throw new WireException("is a privacy peer that must wait to be dialled");
    }
  }

  /** Of two privacy peers the later one dials, so that they have one link. */
  private boolean mayDial(Member member) {
    var privacyPeers = federation.privacyPeers();
    return !(member instanceof Member.PrivacyPeer other)
        || (self instanceof Member.PrivacyPeer listener
            && privacyPeers.indexOf(other) > privacyPeers.indexOf(listener));
  }

  @Override
  public boolean allows(Member peer, Message message) {
    if (peer instanceof Member.InputPeer) {
      return message instanceof Message.Submit || message instanceof Message.Chunk;
    } else if (self instanceof Member.PrivacyPeer) {
      return message instanceof Message.OfSession;
    }
    return message instanceof Message.Accepted
        || message instanceof Message.Refused
        || message instanceof Message.Report
        || message instanceof Message.Chunk
        || message instanceof Message.Failed;
  }

  @Override
  public Duration silence() {
    return silence;
  }

  @Override
  public void refused(String sentence) {
    LOG.warn("{}", sentence);
  }
}
