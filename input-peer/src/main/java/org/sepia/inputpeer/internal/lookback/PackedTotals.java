package org.sepia.inputpeer.internal.lookback;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.inputpeer.internal.summary.KeyBytes;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;

/**
 * Totals as they are stored: for each key in the order of its {@link KeyBytes}, their length, the
 * bytes and the total. A vector's keys are its positions that are not 0. Numbers take seven bits a
 * byte, lowest first, with the sign in the lowest bit.
 */
final class PackedTotals {
  /** Takes a key and its total. */
  @FunctionalInterface
  interface Sink {
    void add(byte[] key, long total);
  }

  private final ByteBuffer in;
  private byte @Nullable [] key;
  private long total;

  private PackedTotals(byte[] packed) {
    in = ByteBuffer.wrap(packed);
    next();
  }

  private void next() {
    key = in.hasRemaining() ? new byte[(int) number()] : null;
    if (key != null) {
      in.get(key);
      total = number();
    }
  }

  private long number() {
    long bits = 0;
    for (int shift = 0, part = 0x80; (part & 0x80) != 0; shift += 7) {
      part = in.get();
      bits |= (part & 0x7fL) << shift;
    }
    return (bits >>> 1) ^ -(bits & 1);
  }

  private static void write(ByteArrayOutputStream out, long number) {
    long bits = (number << 1) ^ (number >> 63);
    for (; bits >>> 7 != 0; bits >>>= 7) {
      out.write((int) bits | 0x80);
    }
    out.write((int) bits);
  }

  private static void write(ByteArrayOutputStream out, byte[] key, long total) {
    write(out, key.length);
    out.writeBytes(key);
    write(out, total);
  }

  static byte[] of(Input input) {
    Stream<Map.Entry<Key, Long>> totals;
    if (input.kind() == Input.Kind.EVENTS) {
      totals = input.events().entrySet().stream();
    } else {
      long[] values = input.values();
      totals =
          IntStream.range(0, values.length)
              .filter(i -> values[i] != 0)
              .mapToObj(i -> Map.entry(Key.of(i), values[i]));
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    totals
        .map(each -> Map.entry(KeyBytes.of(each.getKey()), each.getValue()))
        .sorted(Map.Entry.comparingByKey(Arrays::compare))
        .forEachOrdered(each -> write(out, each.getKey(), each.getValue()));
    return out.toByteArray();
  }

  /** The sum of two. A total that passes what a long holds stays there, beyond any job's bounds. */
  static byte[] add(byte[] one, byte[] other) {
    PackedTotals a = new PackedTotals(one);
    PackedTotals b = new PackedTotals(other);
    ByteArrayOutputStream out = new ByteArrayOutputStream(Math.max(one.length, other.length));
    while (a.key != null || b.key != null) {
      int order = a.key == null ? 1 : b.key == null ? -1 : Arrays.compare(a.key, b.key);
      write(
          out,
          requireNonNull(order <= 0 ? a.key : b.key),
          LongMath.saturatedAdd(order <= 0 ? a.total : 0, order >= 0 ? b.total : 0));
      if (order <= 0) {
        a.next();
      }
      if (order >= 0) {
        b.next();
      }
    }
    return out.toByteArray();
  }

  /** The same without some keys. */
  static byte[] without(byte[] packed, Predicate<Key> erased) {
    ByteArrayOutputStream out = new ByteArrayOutputStream(packed.length);
    forEach(
        packed,
        (key, total) -> {
          if (!erased.test(KeyBytes.key(key))) {
            write(out, key, total);
          }
        });
    return out.toByteArray();
  }

  static void forEach(byte[] packed, Sink sink) {
    for (PackedTotals all = new PackedTotals(packed); all.key != null; all.next()) {
      sink.add(all.key, all.total);
    }
  }
}
