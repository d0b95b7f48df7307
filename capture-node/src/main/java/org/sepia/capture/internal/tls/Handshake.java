package org.sepia.capture.internal.tls;

import org.jspecify.annotations.Nullable;

/**
 * What an observer learns from one handshake.
 *
 * @param version as on the wire: 0x0303 is TLS 1.2
 * @param group the registered number of the key exchange's group, or 0 if none was named
 * @param primeBits the size of a Diffie-Hellman prime that the server spelt out, or 0
 * @param serverName the host that the client asked for. It is a stranger's text.
 * @param chain present exactly if the certificate is {@link Visibility#VISIBLE}
 */
public record Handshake(
    int version,
    CipherSuite suite,
    int group,
    int primeBits,
    @Nullable String serverName,
    boolean resumed,
    Visibility visibility,
    @Nullable Chain chain) {

  public String versionName() {
    return switch (version) {
      case 0x0300 -> "ssl3";
      case 0x0301, 0x0302, 0x0303 -> "tls1." + (version - 0x0301);
      default -> ServerHello.isTls13(version) ? "tls1.3" : "0x%04x".formatted(version);
    };
  }

  /** The group's name, as exact as it is known, or why there is none. */
  public String groupName() {
    if (primeBits > 0) {
      return "dh-" + primeBits;
    }
    return group == 0 ? Groups.label(this) : Groups.name(group);
  }
}
