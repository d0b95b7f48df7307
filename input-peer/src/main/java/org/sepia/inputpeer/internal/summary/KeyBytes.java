package org.sepia.inputpeer.internal.summary;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.sepia.protocol.Key;

/**
 * A key as few bytes, to be stored and hashed: 4 or 6 before an address, or else 0 before its text.
 */
public final class KeyBytes {
  private KeyBytes() {}

  public static byte[] of(Key key) {
    BigInteger value = key.value();
    return switch (key.kind()) {
      case IPV4 -> ByteBuffer.allocate(5).put((byte) 4).putInt(value.intValue()).array();
      case IPV6 ->
          ByteBuffer.allocate(17)
              .put((byte) 6)
              .putLong(value.shiftRight(Long.SIZE).longValue())
              .putLong(value.longValue())
              .array();
      default -> ("\0" + key).getBytes(UTF_8);
    };
  }

  public static Key key(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    return switch (in.get()) {
      case 4 -> Key.ipv4(in.getInt());
      case 6 -> Key.ipv6(in.getLong(), in.getLong());
      default -> Key.parse(new String(bytes, 1, bytes.length - 1, UTF_8));
    };
  }
}
