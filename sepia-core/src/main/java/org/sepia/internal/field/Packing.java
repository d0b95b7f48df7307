package org.sepia.internal.field;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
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
    if (width == Long.BYTES) {
      words(into, at, count).put(elements, 0, count);
      return;
    }
    int whole = wholeWords(into, at, width, count);
    int offset = at;
    for (int i = 0; i < whole; i++, offset += width) {
      WORD.set(into, offset, elements[i]);
    }
    for (int i = whole; i < count; i++) {
      for (int b = 0; b < width; b++) {
        into[offset++] = (byte) (elements[i] >>> (8 * b));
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
    read(field.bytes(), bytes, from, into, at, count);
    return maskAndCheck(-1L >>> (Long.SIZE - 8 * field.bytes()), field.modulus(), into, at, count);
  }

  /** Reads numbers of this width, each with whatever bytes follow it in its high end. */
  public static void read(int width, byte[] bytes, int from, long[] into, int at, int count) {
    if (width == Long.BYTES) {
      words(bytes, from, count).get(into, at, count);
      return;
    }
    int whole = wholeWords(bytes, from, width, count);
    int offset = from;
    for (int i = at; i < at + whole; i++, offset += width) {
      into[i] = word(bytes, offset);
    }
    for (int i = at + whole; i < at + count; i++) {
      into[i] = 0;
      for (int b = 0; b < width; b++) {
        into[i] |= (bytes[offset++] & 0xffL) << (8 * b);
      }
    }
  }

  /** Keeps the mask's bits of each number, and says whether all are then below a bound. */
  public static boolean maskAndCheck(long mask, long bound, long[] numbers, int from, int count) {
    if (mask != -1) {
      for (int i = from; i < from + count; i++) {
        numbers[i] &= mask;
      }
    }
    // The JIT folds a vector into the running word on every turn, so each turn takes four.
    long largest = bound - 1;
    long signs = 0;
    int quarter = count / 4;
    int third = 2 * quarter;
    int fourth = 3 * quarter;
    for (int i = from; i < from + quarter; i++) {
      signs |=
          (outside(numbers[i], largest) | outside(numbers[i + quarter], largest))
              | (outside(numbers[i + third], largest) | outside(numbers[i + fourth], largest));
    }
    for (int i = from + 4 * quarter; i < from + count; i++) {
      signs |= outside(numbers[i], largest);
    }
    return signs >= 0;
  }

  /** Negative unless the number is from 0 to the largest. */
  private static long outside(long number, long largest) {
    return number | (largest - number);
  }

  /** The eight bytes from {@code at} on. */
  public static long word(byte[] bytes, int at) {
    return (long) WORD.get(bytes, at);
  }

  static LongBuffer words(byte[] bytes, int from, int count) {
    return ByteBuffer.wrap(bytes, from, count * Long.BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer();
  }

  /** How many of the elements start at least a word before the array's end. */
  private static int wholeWords(byte[] bytes, int from, int width, int count) {
    int room = bytes.length - from - Long.BYTES;
    return room < 0 ? 0 : Math.min(count, room / width + 1);
  }
}
