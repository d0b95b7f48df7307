package org.sepia.capture.internal.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.math.BigInteger;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What one side of a connection sends before it starts to encrypt. Its hello tells which side. */
public final class Flight {
  /** Above the 100 KiB that OpenSSL allows a chain of certificates. */
  public static final int LONGEST = 128 << 10;

  static final int CLIENT_HELLO = 1;
  static final int SERVER_HELLO = 2;
  private static final int NEW_SESSION_TICKET = 4;
  private static final int CERTIFICATE = 11;
  private static final int SERVER_KEY_EXCHANGE = 12;
  private static final int SERVER_HELLO_DONE = 14;
  private static final int SERVER_NAME = 0;
  private static final int NAMED_CURVE = 3;

  private final TlsRecords records = new TlsRecords(this);
  private boolean over;
  private boolean fromServer;
  private @Nullable String serverName;
  private @Nullable ServerHello hello;
  private Visibility visibility = Visibility.INCOMPLETE;
  private byte @Nullable [] certificates;
  private int group;
  private int primeBits;

  /** Whether a flight can start with these bytes, of which it takes six to tell. */
  public static boolean startsAt(byte[] data, int at, int length) {
    return length >= 6 && TlsRecords.opens(data, at);
  }

  /** Whether a connection whose first byte this is can be TLS. */
  public static boolean canStartWith(byte first) {
    return first == TlsRecords.HANDSHAKE || first == TlsRecords.ALERT || first == TlsRecords.SSL2;
  }

  /** Takes the next bytes of the stream. What is malformed ends the flight. */
  public void accept(byte[] data, int at, int length) {
    try {
      records.accept(ByteBuffer.wrap(data, at, length));
    } catch (BufferUnderflowException e) {
      end();
    }
  }

  /** Whether further bytes can tell nothing. */
  public boolean isOver() {
    return over;
  }

  /** Whether a ServerHello has begun, be it whole or not. */
  public boolean isFromServer() {
    return fromServer;
  }

  /** The bytes of memory that it holds, besides a constant. */
  public int held() {
    return records.held() + (certificates == null ? 0 : certificates.length);
  }

  /** Part of the server's random number, which tells a handshake from all but its own copies. */
  public OptionalLong nonce() {
    return hello == null ? OptionalLong.empty() : OptionalLong.of(hello.nonce());
  }

  /** The handshake in which this server's flight, which has a {@link #nonce}, answered a client. */
  public Handshake answering(Flight client, Instant time, TrustStore trust) {
    return answering(client.serverName, time, trust);
  }

  /**
   * Adds the certificates that a party to the handshake has decrypted, unless they were in the
   * clear.
   */
  public void disclose(List<byte[]> chain) {
    if (certificates == null && !chain.isEmpty()) {
      certificates = sized(Bytes.concat(chain.stream().map(Flight::sized).toArray(byte[][]::new)));
      visibility = Visibility.VISIBLE;
    }
  }

  /** After its length in three bytes. */
  private static byte[] sized(byte[] content) {
    return Bytes.concat(Arrays.copyOfRange(Ints.toByteArray(content.length), 1, 4), content);
  }

  /** The handshake in which this flight answered a client that asked for this host, or for none. */
  public Handshake answering(@Nullable String asked, Instant time, TrustStore trust) {
    ServerHello chosen = Objects.requireNonNull(hello);
    Chain chain =
        certificates == null ? null : trust.examine(certificates, asked, time).orElse(null);
    return new Handshake(
        chosen.version(),
        chosen.suite(),
        chosen.isTls13() ? chosen.group() : group,
        primeBits,
        asked,
        chosen.isTls13() ? chosen.preSharedKey() : visibility == Visibility.HIDDEN_RESUMED,
        certificates != null && chain == null ? Visibility.UNREADABLE : visibility,
        chain);
  }

  void begins(int type) {
    fromServer |= type == SERVER_HELLO;
  }

  void message(int type, ByteBuffer body) {
    if (hello == null) {
      greeting(type, body);
      return;
    }
    switch (type) {
      case CERTIFICATE -> {
        certificates = TlsVectors.bytes(body);
        visibility = Visibility.VISIBLE;
      }
      case SERVER_KEY_EXCHANGE -> keyExchange(hello.suite(), body);
      case SERVER_HELLO_DONE -> endWithoutCertificate(Visibility.NONE);
      case NEW_SESSION_TICKET -> endWithoutCertificate(Visibility.HIDDEN_RESUMED);
      default -> {}
    }
  }

  /** Before the hello this is TLS 1.3 humouring middleboxes, after a request to retry. */
  void changesCipher() {
    if (hello != null) {
      endWithoutCertificate(Visibility.HIDDEN_RESUMED);
    }
  }

  void end() {
    over = true;
    records.release();
  }

  private void endWithoutCertificate(Visibility why) {
    visibility = certificates == null ? why : visibility;
    end();
  }

  private void greeting(int type, ByteBuffer body) {
    if (type != SERVER_HELLO) {
      serverName = type == CLIENT_HELLO ? serverName(body) : null;
      end();
      return;
    }
    hello = ServerHello.parse(body).orElse(null);
    if (hello != null && hello.isTls13()) {
      endWithoutCertificate(Visibility.HIDDEN_TLS13);
    }
  }

  private static @Nullable String serverName(ByteBuffer body) {
    TlsVectors.take(body, 2 + 32); // version, random
    TlsVectors.next(body, 1); // session
    TlsVectors.next(body, 2); // cipher suites
    TlsVectors.next(body, 1); // compression methods
    ByteBuffer extension = TlsVectors.extensions(body).get(SERVER_NAME);
    if (extension == null) {
      return null;
    }
    ByteBuffer names = TlsVectors.next(extension, 2);
    boolean isHost = names.get() == 0;
    byte[] name = TlsVectors.bytes(TlsVectors.next(names, 2));
    return isHost && name.length > 0 && name.length <= 255 ? new String(name, ISO_8859_1) : null;
  }

  private void keyExchange(CipherSuite suite, ByteBuffer body) {
    if (suite.hasIdentityHint()) {
      TlsVectors.next(body, 2);
    }
    if (suite.isEphemeralCurve()) {
      group = body.get() == NAMED_CURVE ? TlsVectors.number(body, 2) : Groups.EXPLICIT_CURVE;
    } else if (suite.isEphemeralPrime()) {
      primeBits = new BigInteger(1, TlsVectors.bytes(TlsVectors.next(body, 2))).bitLength();
    }
  }
}
