package org.sepia.internal.field;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import org.sepia.mpc.Field;

/**
 * Field elements as bytes: little-endian, each in as few bytes as the field needs. Elements are
 * moved as whole overlapping words, except the last few of an array.
 */
public final class Packing {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Packing() {}

  /** Writes the first {@code count} elements. Up to 7 bytes after them are overwritten by zeros. */
  public static void pack(Field field, long[] elements, int count, byte[] into, int at) {
    int width = field.bytes();
    int whole = wholeWords(into, at, width, count);
    for (int i = 0; i < whole; i++) {
      WORD.set(into, at + i * width, elements[i]);
    }
    for (int i = whole; i < count; i++) {
      for (int b = 0; b < width; b++) {
        into[at + i * width + b] = (byte) (elements[i] >>> (8 * b));
      }
    }
  }

  /**
   * Reads {@code count} elements.
   *
   * @return whether all are below p; if not, what was read must not be used
   */
  public static boolean unpack(
      Field field, byte[] bytes, int from, long[] into, int at, int count) {
    int width = field.bytes();
    long mask = -1L >>> (Long.SIZE - 8 * width);
    long largest = field.modulus() - 1;
    long invalid = 0;
    int whole = wholeWords(bytes, from, width, count);
    for (int i = 0; i < whole; i++) {
      long element = word(bytes, from + i * width) & mask;
      invalid |= element | (largest - element);
      into[at + i] = element;
    }
    for (int i = whole; i < count; i++) {
      long element = 0;
      for (int b = 0; b < width; b++) {
        element |= (bytes[from + i * width + b] & 0xffL) << (8 * b);
      }
      invalid |= element | (largest - element);
      into[at + i] = element;
    }
    return invalid >= 0;
  }

  /** The eight bytes from {@code at} on. */
  public static long word(byte[] bytes, int at) {
    return (long) WORD.get(bytes, at);
  }

  /** How many of the elements start at least a word before the array's end. */
  private static int wholeWords(byte[] bytes, int from, int width, int count) {
    int room = bytes.length - from - Long.BYTES;
    return room < 0 ? 0 : Math.min(count, room / width + 1);
  }
}
