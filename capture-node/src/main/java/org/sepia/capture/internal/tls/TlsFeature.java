package org.sepia.capture.internal.tls;

import java.util.function.Function;
import java.util.stream.Stream;

/** The properties of a handshake that a job can count, each as a word. */
@SuppressWarnings("ImmutableEnumChecker") // the functions hold no state
public enum TlsFeature {
  VERSION(Handshake::versionName),
  CIPHER(handshake -> handshake.suite().cipher()),
  GROUP(Groups::label),
  KEY(ofChain(chain -> key(chain.leaf()))),
  SIGNATURE(ofChain(chain -> signature(chain.leaf().signature()))),
  VALIDITY(ofChain(Chain::validity)),
  LIFETIME(ofChain(chain -> lifetime(chain.leaf().days()))),
  CHAIN(ofChain(chain -> chain.errors().isEmpty() ? "trusted" : chain.errors().get(0).toString())),
  CHAIN_LENGTH(
      ofChain(chain -> chain.intermediates() > 3 ? "longer" : "length-" + chain.intermediates())),
  HOST(ofChain(chain -> chain.host().toString())),
  GRADE(ofChain(Chain::grade)),
  /** Empty unless the certificate is visible. */
  FINGERPRINT(
      handshake ->
          handshake.chain() == null ? "" : "sha256:" + handshake.chain().leaf().fingerprint()),
  /** Likewise. */
  PUBLIC_KEY(
      handshake ->
          handshake.chain() == null ? "" : "sha256:" + handshake.chain().leaf().keyFingerprint());

  private final Function<Handshake, String> property;

  TlsFeature(Function<Handshake, String> property) {
    this.property = property;
  }

  public String of(Handshake handshake) {
    return property.apply(handshake);
  }

  private static Function<Handshake, String> ofChain(Function<Chain, String> property) {
    return handshake ->
        handshake.chain() == null
            ? handshake.visibility().toString()
            : property.apply(handshake.chain());
  }

  private static String key(Leaf leaf) {
    int bits = leaf.keyBits();
    return switch (leaf.keyType()) {
      case "rsa" ->
          bits < 2048
              ? "rsa-under-2048"
              : bits >= 4096 ? "rsa-4096-or-more" : "rsa-" + bits / 1024 * 1024;
      case "ec" -> bits < 256 ? "ec-under-256" : "ec-" + bits;
      default -> leaf.keyType();
    };
  }

  private static String signature(String algorithm) {
    return algorithm.replaceFirst("^(rsa-pss|dsa)-.*", "$1").replaceFirst("^ed\\d+$", "eddsa");
  }

  private static String lifetime(long days) {
    return Stream.of(47, 100, 200, 398, 825)
        .filter(limit -> days <= limit)
        .findFirst()
        .map(limit -> "up-to-" + limit + "-days")
        .orElse("longer");
  }
}
