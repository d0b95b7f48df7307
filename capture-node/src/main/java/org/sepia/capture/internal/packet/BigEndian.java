package org.sepia.capture.internal.packet;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Numbers in network byte order. The caller has checked that they lie within its message. */
public final class BigEndian {
  private static final VarHandle SHORTS = view(short[].class);
  private static final VarHandle INTS = view(int[].class);
  private static final VarHandle LONGS = view(long[].class);

  private BigEndian() {}

  public static int u8(byte[] data, int at) {
    return data[at] & 0xff;
  }

  public static int u16(byte[] data, int at) {
    return (short) SHORTS.get(data, at) & 0xffff;
  }

  public static long u32(byte[] data, int at) {
    return (int) INTS.get(data, at) & 0xffff_ffffL;
  }

  /** Negative if the top bit is set. */
  public static long u64(byte[] data, int at) {
    return (long) LONGS.get(data, at);
  }

  /** A number of 0 to 8 bytes. */
  public static long unsigned(byte[] data, int at, int width) {
    return switch (width) {
      case 1 -> u8(data, at);
      case 2 -> u16(data, at);
      case 4 -> u32(data, at);
      case 8 -> u64(data, at);
      default -> {
        long value = 0;
        for (int i = 0; i < width; i++) {
          value = value << 8 | u8(data, at + i);
        }
        yield value;
      }
    };
  }

  private static VarHandle view(Class<?> array) {
    return MethodHandles.byteArrayViewVarHandle(array, ByteOrder.BIG_ENDIAN);
  }
}
