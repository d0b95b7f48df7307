package org.sepia.capture.internal.tls;

import com.google.common.base.Ascii;
import org.bouncycastle.tls.NamedGroup;

/** The groups in which keys are agreed. */
final class Groups {
  /** A curve that is spelt out in place of being named. */
  static final int EXPLICIT_CURVE = 0xff01;

  private static final int KYBER_DRAFT = 0x6399;
  private static final int FFDHE_2048 = 0x100;
  private static final int FFDHE_8192 = 0x104;

  private Groups() {}

  static String name(int group) {
    String name = group == KYBER_DRAFT ? "X25519Kyber768Draft00" : NamedGroup.getName(group);
    return name.equals("UNKNOWN") ? "0x%04x".formatted(group) : Ascii.toLowerCase(name);
  }

  /** The label of a handshake's group, which need not be one of the feature's. */
  static String label(Handshake handshake) {
    int group = handshake.group();
    if (handshake.primeBits() > 0 || (group >= FFDHE_2048 && group <= FFDHE_8192)) {
      return group == 0 && handshake.primeBits() < 2048 ? "dh-under-2048" : "dh-2048-or-more";
    }
    if (group != 0) {
      String name = name(group);
      boolean postQuantum = name.contains("mlkem") || name.contains("kyber");
      return postQuantum && !name.equals("x25519mlkem768") ? "other-post-quantum" : name;
    }
    CipherSuite suite = handshake.suite();
    if (handshake.resumed()) {
      return "resumed";
    }
    if (suite.isEphemeralCurve() || suite.isEphemeralPrime()) {
      return "incomplete";
    }
    return suite.isKnown() ? "none" : "other";
  }
}
