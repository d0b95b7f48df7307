package org.sepia.federation.internal.feature;

import static org.sepia.federation.internal.feature.FeatureShape.integers;
import static org.sepia.federation.internal.feature.FeatureShape.labelled;
import static org.sepia.federation.internal.feature.FeatureShape.text;

import com.google.common.base.Ascii;
import java.util.Arrays;
import java.util.List;

/**
 * What traffic can be summarised by. Members add up bins by position, and jobs' digests cover their
 * default bounds, so a shape never changes.
 */
@SuppressWarnings("ImmutableEnumChecker") // a shape holds unmodifiable collections
public enum Attribute {
  VOLUME(
      Records.FLOWS,
      FeatureShape.counters(
          "flows packets bytes", "total tcp_in tcp_out udp_in udp_out icmp_in icmp_out")),
  SRC_PORT(Records.FLOWS, integers(16)),
  DST_PORT(Records.FLOWS, integers(16)),
  PROTOCOL(Records.FLOWS, integers(8)),
  SRC_AS(Records.FLOWS, integers(32)),
  DST_AS(Records.FLOWS, integers(32)),
  SRC_IP(Records.FLOWS, FeatureShape.ADDRESSES),
  DST_IP(Records.FLOWS, FeatureShape.ADDRESSES),
  APPLICATION(Records.FLOWS, FeatureShape.labelledByJob(32)),
  SIGNATURE(Records.ALERTS, text(64)),
  DOMAIN(Records.QUERIES, text(253), 2),
  OBJECT(Records.REQUESTS, FeatureShape.anyKey(256), 2),
  TLS_VERSION(Records.HANDSHAKES, labelled("ssl3 tls1.0 tls1.1 tls1.2 tls1.3 other")),
  TLS_CIPHER(
      Records.HANDSHAKES,
      labelled(
          "aes-128-gcm aes-256-gcm chacha20-poly1305 aes-ccm aes-128-cbc aes-256-cbc 3des des rc4 export null other")),
  TLS_GROUP(
      Records.HANDSHAKES,
      labelled(
          "x25519mlkem768 other-post-quantum x25519 x448 secp256r1 secp384r1 secp521r1 dh-2048-or-more dh-under-2048 other none resumed incomplete")),
  TLS_KEY(
      Records.HANDSHAKES,
      ofCertificate(
          "rsa-under-2048 rsa-2048 rsa-3072 rsa-4096-or-more ec-under-256 ec-256 ec-384 ec-521 eddsa dsa other")),
  TLS_SIGNATURE(
      Records.HANDSHAKES,
      ofCertificate(
          "rsa-md5 rsa-sha1 rsa-sha256 rsa-sha384 rsa-sha512 rsa-pss ecdsa-sha1 ecdsa-sha256 ecdsa-sha384 ecdsa-sha512 eddsa dsa other")),
  TLS_VALIDITY(Records.HANDSHAKES, ofCertificate("valid expired not-yet-valid")),
  TLS_LIFETIME(
      Records.HANDSHAKES,
      ofCertificate(
          "up-to-47-days up-to-100-days up-to-200-days up-to-398-days up-to-825-days longer")),
  TLS_CHAIN(
      Records.HANDSHAKES,
      ofCertificate(
          "trusted bad-signature not-a-ca self-signed untrusted-root unknown-issuer expired not-yet-valid other")),
  TLS_CHAIN_LENGTH(Records.HANDSHAKES, ofCertificate("length-0 length-1 length-2 length-3 longer")),
  TLS_HOST(Records.HANDSHAKES, ofCertificate("match common-name-only mismatch no-name")),
  TLS_GRADE(Records.HANDSHAKES, ofCertificate("good acceptable poor invalid")),
  TLS_FINGERPRINT(Records.HANDSHAKES, text("sha256:".length() + 64)),
  TLS_PUBLIC_KEY(Records.HANDSHAKES, text("sha256:".length() + 64), 2);

  /** The records that have an attribute. The other sorts have most of a flow's too. */
  public enum Records {
    FLOWS,
    ALERTS,
    QUERIES,
    REQUESTS,
    HANDSHAKES
  }

  final Records records;
  final FeatureShape shape;
  private final int firstFormat;

  Attribute(Records records, FeatureShape shape) {
    this(records, shape, 1);
  }

  Attribute(Records records, FeatureShape shape, int firstFormat) {
    this.firstFormat = firstFormat;
    this.records = records;
    this.shape = shape;
  }

  /** The labels, then the reasons why there may be no certificate to judge. */
  private static FeatureShape ofCertificate(String labels) {
    return labelled(labels + " hidden-tls13 hidden-resumed none incomplete unreadable");
  }

  public static List<String> names() {
    return Arrays.stream(values()).map(Attribute::toString).toList();
  }

  public boolean isAddress() {
    return shape.equals(FeatureShape.ADDRESSES);
  }

  /** The first format of the federation file whose jobs may name it. */
  public int firstFormat() {
    return firstFormat;
  }

  /** As a job or {@code --feature} spells it. */
  @Override
  public String toString() {
    return Ascii.toLowerCase(name()).replace('_', '-');
  }
}
