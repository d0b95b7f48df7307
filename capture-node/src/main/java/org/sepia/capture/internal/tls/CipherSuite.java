package org.sepia.capture.internal.tls;

import com.google.common.collect.ImmutableMap;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;

/** A cipher suite by its number. All that is known of it is read from its registered name. */
public record CipherSuite(int code) {
  private static final Map<Integer, String> NAMES = registry();

  /** A part of a name and its class of cipher; the first that fits counts. */
  private static final ImmutableMap<String, String> CIPHERS =
      ImmutableMap.<String, String>builder()
          .put("_EXPORT", "export")
          .put("_WITH_NULL_", "null")
          .put("TLS_SHA", "null")
          .put("_RC4_", "rc4")
          .put("_3DES_", "3des")
          .put("_DES_", "des")
          .put("_AES_128_GCM", "aes-128-gcm")
          .put("_AES_256_GCM", "aes-256-gcm")
          .put("_CHACHA20_", "chacha20-poly1305")
          .put("_AES_128_CCM", "aes-ccm")
          .put("_AES_256_CCM", "aes-ccm")
          .put("_AES_128_CBC", "aes-128-cbc")
          .put("_AES_256_CBC", "aes-256-cbc")
          .buildOrThrow();

  /** Bouncy Castle has the registry as constants, the suites that it no longer speaks included. */
  private static Map<Integer, String> registry() {
    Map<Integer, String> names = new HashMap<>();
    for (Field constant : org.bouncycastle.tls.CipherSuite.class.getFields()) {
      try {
        if (constant.getName().startsWith("TLS_")) {
          names.put(constant.getInt(null), constant.getName());
        }
      } catch (IllegalAccessException e) {
        throw new LinkageError("The names of the cipher suites cannot be read.", e);
      }
    }
    return names;
  }

  /** The registered name, or failing that the number in hexadecimal. */
  public String name() {
    String name = NAMES.get(code);
    return name != null ? name : "0x%04x".formatted(code);
  }

  String cipher() {
    String name = name();
    return CIPHERS.entrySet().stream()
        .filter(entry -> name.contains(entry.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse("other");
  }

  boolean isKnown() {
    return NAMES.containsKey(code);
  }

  boolean isEphemeralCurve() {
    return name().startsWith("TLS_ECDHE_") || name().startsWith("TLS_ECDH_anon_");
  }

  boolean isEphemeralPrime() {
    return name().startsWith("TLS_DHE_")
        || name().startsWith("TLS_DH_anon_")
        || name().startsWith("TLS_PSK_DHE_");
  }

  boolean hasIdentityHint() {
    return name().contains("_PSK_");
  }
}
