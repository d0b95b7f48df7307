package org.sepia.capture.internal.nfcapd;

import static java.lang.invoke.MethodHandles.byteArrayViewVarHandle;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.VarHandle;

/** Unsigned loads from a byte array, each of which compiles to one bounds-checked instruction. */
final class LittleEndian {
  private static final VarHandle CHARS = byteArrayViewVarHandle(char[].class, LITTLE_ENDIAN);
  private static final VarHandle INTS = byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
  private static final VarHandle LONGS = byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private LittleEndian() {}

  static int u8(byte[] bytes, int at) {
    return bytes[at] & 0xff;
  }

  static int u16(byte[] bytes, int at) {
    return (char) CHARS.get(bytes, at);
  }

  static long u32(byte[] bytes, int at) {
    return Integer.toUnsignedLong((int) INTS.get(bytes, at));
  }

  /** Negative from 2^63 on. */
  static long u64(byte[] bytes, int at) {
    return (long) LONGS.get(bytes, at);
  }

  /** Loads a field that is 2, 4 or 8 bytes wide. */
  static long unsigned(byte[] bytes, int at, int width) {
    return width == 2 ? u16(bytes, at) : width == 4 ? u32(bytes, at) : u64(bytes, at);
  }
}
