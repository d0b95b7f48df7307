package org.sepia.capture.internal.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;

/** What a server chose. Only TLS 1.3 has its group and its pre-shared key here. */
record ServerHello(int version, CipherSuite suite, int group, boolean preSharedKey, long nonce) {
  private static final int PRE_SHARED_KEY = 41;
  private static final int SUPPORTED_VERSIONS = 43;
  private static final int KEY_SHARE = 51;

  /** The random number that makes the message a request to retry (RFC 8446, 4.1.3). */
  private static final ByteBuffer RETRY =
      ByteBuffer.wrap(Hashing.sha256().hashString("HelloRetryRequest", UTF_8).asBytes());

  /** Empty for a request to retry, after which the real hello follows. */
  static Optional<ServerHello> parse(ByteBuffer body) {
    int version = TlsVectors.number(body, 2);
    ByteBuffer random = TlsVectors.take(body, 32);
    if (random.equals(RETRY)) {
      return Optional.empty();
    }
    TlsVectors.next(body, 1); // session
    CipherSuite suite = new CipherSuite(TlsVectors.number(body, 2));
    TlsVectors.take(body, 1); // compression method
    Map<Integer, ByteBuffer> extensions = TlsVectors.extensions(body);
    ByteBuffer selected = extensions.get(SUPPORTED_VERSIONS);
    ByteBuffer share = extensions.get(KEY_SHARE);
    return Optional.of(
        new ServerHello(
            selected == null ? version : TlsVectors.number(selected, 2),
            suite,
            share == null ? 0 : TlsVectors.number(share, 2),
            extensions.containsKey(PRE_SHARED_KEY),
            random.getLong(16))); // the start may be a time, and the end a mark of a downgrade
  }

  /** Its drafts were numbered from 0x7f00. */
  static boolean isTls13(int version) {
    return version == 0x0304 || version >> 8 == 0x7f;
  }

  boolean isTls13() {
    return isTls13(version);
  }
}
