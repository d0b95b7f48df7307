package org.sepia.capture.internal.survey;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import org.sepia.capture.internal.packet.Bytes;

/** Handshakes that the JDK would not make. */
final class TlsMessages {
  static final int ECDHE_ECDSA_AES_128_GCM = 0xc02b;
  static final Bytes CHANGE_CIPHER = Bytes.hex("14 0303 0001 01");

  private TlsMessages() {}

  static Bytes vector(int width, Bytes... parts) {
    Bytes content = new Bytes().add(parts);
    return new Bytes().put(width, content.size()).add(content);
  }

  static Bytes message(int type, Bytes... parts) {
    return new Bytes().put(1, type).add(vector(3, parts));
  }

  /** The messages, cut into records of at most this size. */
  static Bytes records(int size, Bytes... messages) {
    Bytes all = new Bytes().add(messages);
    Bytes records = new Bytes();
    for (int at = 0; at < all.size(); at += size) {
      records.add(Bytes.hex("16 0303"), vector(2, all.part(at, Math.min(all.size(), at + size))));
    }
    return records;
  }

  static Bytes records(Bytes... messages) {
    return records(1 << 14, messages);
  }

  static Bytes clientHello(String host) {
    Bytes name = vector(2, Bytes.hex("00"), vector(2, new Bytes().add(host.getBytes(UTF_8))));
    return message(
        1,
        Bytes.hex("0303").put(32, 1),
        Bytes.hex("00 0002 c02b 0100"),
        vector(2, Bytes.hex("0000"), vector(2, name)));
  }

  static Bytes serverHello(int version, int suite, long nonce, String extensions) {
    Bytes start = new Bytes().put(2, version).put(8, nonce, nonce, nonce, nonce).put(1, 0);
    return message(
        2,
        start.put(2, suite).put(1, 0),
        extensions.isEmpty() ? new Bytes() : vector(2, Bytes.hex(extensions)));
  }

  static Bytes certificates(List<byte[]> chain) {
    return message(
        11,
        vector(
            3, chain.stream().map(der -> vector(3, new Bytes().add(der))).toArray(Bytes[]::new)));
  }

  /** A whole flight of TLS 1.2 with x25519. */
  static Bytes serverFlight(long nonce, Issued... chain) {
    return new Bytes()
        .add(
            serverHello(0x0303, ECDHE_ECDSA_AES_128_GCM, nonce, ""),
            certificates(Arrays.stream(chain).map(Issued::encoded).toList()),
            message(12, Bytes.hex("03 001d 20").put(32, 9), Bytes.hex("0403 0000")),
            message(14));
  }
}
