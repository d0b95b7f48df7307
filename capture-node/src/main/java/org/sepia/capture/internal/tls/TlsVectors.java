package org.sepia.capture.internal.tls;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** TLS's strings of bytes after a length. Reading too far is a {@link BufferUnderflowException}. */
final class TlsVectors {
  private TlsVectors() {}

  static int number(ByteBuffer in, int width) {
    int number = 0;
    for (int i = 0; i < width; i++) {
      number = number << 8 | Byte.toUnsignedInt(in.get());
    }
    return number;
  }

  /** The next vector, whose length takes {@code width} bytes. */
  @CanIgnoreReturnValue
  static ByteBuffer next(ByteBuffer in, int width) {
    return take(in, number(in, width));
  }

  @CanIgnoreReturnValue
  static ByteBuffer take(ByteBuffer in, int length) {
    if (length > in.remaining()) {
      throw new BufferUnderflowException();
    }
    ByteBuffer part = in.slice(in.position(), length);
    in.position(in.position() + length);
    return part;
  }

  static byte[] bytes(ByteBuffer in) {
    byte[] bytes = new byte[in.remaining()];
    in.get(bytes);
    return bytes;
  }

  /** The extensions that may end a hello, by type. */
  static Map<Integer, ByteBuffer> extensions(ByteBuffer in) {
    Map<Integer, ByteBuffer> byType = new HashMap<>();
    for (ByteBuffer list = in.hasRemaining() ? next(in, 2) : in; list.hasRemaining(); ) {
      byType.putIfAbsent(number(list, 2), next(list, 2));
    }
    return byType;
  }
}
