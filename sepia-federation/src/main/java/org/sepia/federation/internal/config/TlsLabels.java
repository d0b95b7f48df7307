package org.sepia.federation.internal.config;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;

/** The bins of the TLS survey's features, as input peers fill them. */
final class TlsLabels {
  /** Why there is no certificate to judge. */
  private static final String UNSEEN = " hidden-tls13 hidden-resumed none incomplete unreadable";

  private static final int FINGERPRINT_LENGTH = "sha256:".length() + 64;

  static final Map<String, List<String>> BY_FEATURE =
      ImmutableMap.<String, List<String>>builder()
          .put("tls-version", words("ssl3 tls1.0 tls1.1 tls1.2 tls1.3 other"))
          .put(
              "tls-cipher",
              words(
                  "aes-128-gcm aes-256-gcm chacha20-poly1305 aes-ccm aes-128-cbc aes-256-cbc 3des des rc4 export null other"))
          .put(
              "tls-group",
              words(
                  "x25519mlkem768 other-post-quantum x25519 x448 secp256r1 secp384r1 secp521r1 dh-2048-or-more dh-under-2048 other none resumed incomplete"))
          .put(
              "tls-key",
              words(
                  "rsa-under-2048 rsa-2048 rsa-3072 rsa-4096-or-more ec-under-256 ec-256 ec-384 ec-521 eddsa dsa other"
                      + UNSEEN))
          .put(
              "tls-signature",
              words(
                  "rsa-md5 rsa-sha1 rsa-sha256 rsa-sha384 rsa-sha512 rsa-pss ecdsa-sha1 ecdsa-sha256 ecdsa-sha384 ecdsa-sha512 eddsa dsa other"
                      + UNSEEN))
          .put("tls-validity", words("valid expired not-yet-valid" + UNSEEN))
          .put(
              "tls-lifetime",
              words(
                  "up-to-47-days up-to-100-days up-to-200-days up-to-398-days up-to-825-days longer"
                      + UNSEEN))
          .put(
              "tls-chain",
              words(
                  "trusted bad-signature not-a-ca self-signed untrusted-root unknown-issuer expired not-yet-valid other"
                      + UNSEEN))
          .put("tls-chain-length", words("length-0 length-1 length-2 length-3 longer" + UNSEEN))
          .put("tls-host", words("match common-name-only mismatch no-name" + UNSEEN))
          .put("tls-grade", words("good acceptable poor invalid" + UNSEEN))
          .put("tls-fingerprint", List.of())
          .buildOrThrow();

  private TlsLabels() {}

  /** The most characters that a value of the feature takes. */
  static int longest(String feature) {
    return BY_FEATURE.getOrDefault(feature, List.of()).stream()
        .mapToInt(String::length)
        .max()
        .orElse(FINGERPRINT_LENGTH);
  }

  private static List<String> words(String text) {
    return Splitter.on(' ').splitToList(text);
  }
}
