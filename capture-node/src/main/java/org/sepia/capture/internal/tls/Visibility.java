package org.sepia.capture.internal.tls;

import java.util.Locale;

/** Whether the server's certificate could be seen, and if not, why. */
public enum Visibility {
  VISIBLE,
  /** TLS 1.3 encrypts it. */
  HIDDEN_TLS13,
  /** An earlier version resumed a session, and did not send it again. */
  HIDDEN_RESUMED,
  /** The server has none: it is anonymous, or uses a pre-shared key. */
  NONE,
  /** The capture lacks some of it, or the handshake broke off before it. */
  INCOMPLETE,
  /** It is not X.509 that the JDK reads. */
  UNREADABLE;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
