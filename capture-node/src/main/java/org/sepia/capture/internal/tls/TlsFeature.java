package org.sepia.capture.internal.tls;

import com.google.common.base.Splitter;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The properties of a handshake that a job can count. Members add up their bins by position, so the
 * labels and their order are part of a job's meaning. Every handshake falls into one bin of each.
 */
@SuppressWarnings("ImmutableEnumChecker") // the functions hold no state
public enum TlsFeature {
  VERSION("ssl3 tls1.0 tls1.1 tls1.2 tls1.3 other", Handshake::versionName),
  CIPHER(
      "aes-128-gcm aes-256-gcm chacha20-poly1305 aes-ccm aes-128-cbc aes-256-cbc 3des des rc4 export null other",
      handshake -> handshake.suite().cipher()),
  GROUP(
      "x25519mlkem768 other-post-quantum x25519 x448 secp256r1 secp384r1 secp521r1 dh-2048-or-more dh-under-2048 other none resumed incomplete",
      Groups::label),
  KEY(
      certified(
          "rsa-under-2048 rsa-2048 rsa-3072 rsa-4096-or-more ec-under-256 ec-256 ec-384 ec-521 eddsa dsa other"),
      ofChain(chain -> key(chain.leaf()))),
  SIGNATURE(
      certified(
          "rsa-md5 rsa-sha1 rsa-sha256 rsa-sha384 rsa-sha512 rsa-pss ecdsa-sha1 ecdsa-sha256 ecdsa-sha384 ecdsa-sha512 eddsa dsa other"),
      ofChain(chain -> signature(chain.leaf().signature()))),
  VALIDITY(certified("valid expired not-yet-valid"), ofChain(Chain::validity)),
  LIFETIME(
      certified("up-to-47-days up-to-100-days up-to-200-days up-to-398-days up-to-825-days longer"),
      ofChain(chain -> lifetime(chain.leaf().days()))),
  CHAIN(
      certified(
          "trusted bad-signature not-a-ca self-signed untrusted-root unknown-issuer expired not-yet-valid other"),
      ofChain(chain -> chain.errors().isEmpty() ? "trusted" : chain.errors().get(0).toString())),
  CHAIN_LENGTH(
      certified("length-0 length-1 length-2 length-3 longer"),
      ofChain(chain -> chain.intermediates() > 3 ? "longer" : "length-" + chain.intermediates())),
  HOST(
      certified("match common-name-only mismatch no-name"),
      ofChain(chain -> chain.host().toString())),
  GRADE(certified("good acceptable poor invalid"), ofChain(Chain::grade)),
  /** Has events only, and only of the handshakes with a visible certificate. */
  FINGERPRINT(
      "",
      handshake ->
          handshake.chain() == null ? "" : "sha256:" + handshake.chain().leaf().fingerprint());

  private final List<String> labels;
  private final Function<Handshake, String> property;

  TlsFeature(String labels, Function<Handshake, String> property) {
    this.labels = Splitter.on(' ').omitEmptyStrings().splitToList(labels);
    this.property = property;
  }

  public static Optional<TlsFeature> named(String name) {
    return Arrays.stream(values()).filter(feature -> feature.toString().equals(name)).findAny();
  }

  /** The names of its bins, or none if it has no vector. */
  public List<String> labels() {
    return labels;
  }

  /** The handshake's label or fingerprint, or the empty string if it has no fingerprint. */
  public String of(Handshake handshake) {
    String value = property.apply(handshake);
    return labels.isEmpty() || labels.contains(value) ? value : "other";
  }

  /** A value as long as any that it has. */
  public String longest() {
    return labels.stream()
        .max(Comparator.comparingInt(String::length))
        .orElse("sha256:" + "0".repeat(64));
  }

  @Override
  public String toString() {
    return "tls-" + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static String certified(String labels) {
    return labels + " hidden-tls13 hidden-resumed none incomplete unreadable";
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
