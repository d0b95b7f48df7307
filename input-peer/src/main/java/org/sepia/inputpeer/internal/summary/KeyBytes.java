package org.sepia.inputpeer.internal.summary;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.sepia.capture.internal.packet.BigEndian;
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
    return switch (bytes[0]) {
      case 4 -> Key.ipv4((int) BigEndian.u32(bytes, 1));
      case 6 -> Key.ipv6(BigEndian.u64(bytes, 1), BigEndian.u64(bytes, 9));
      default -> Key.parse(new String(bytes, 1, bytes.length - 1, UTF_8));
    };
  }
}
