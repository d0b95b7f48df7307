package org.sepia.inputpeer.internal.summary;

import java.security.SecureRandom;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * A hash table of values, each with a weight and a tag, in the order in which they came.
 *
 * <p>It is a few arrays of numbers and no object for each key. A flood replaces hundreds of
 * thousands of keys a second, and the pauses to collect them would outlast a socket's buffer.
 *
 * <p>A row is a run of words: the weight, the tag and the key's length, then the key. It is known
 * by its first word's position. Outsiders choose the keys, so the hash function has a secret seed.
 */
final class KeyRows {
  private static final int CHUNK_BITS = 10;
  private static final int CHUNK = 1 << CHUNK_BITS;
  private static final int HEAD = 2;
  private static final int FEWEST_BUCKETS = 16;
  private static final long[] SEED = new SecureRandom().longs(2).toArray();

  private long[][] chunks = new long[1][];

  /** One more than a row's position, or 0. At most half are in use. */
  private int[] buckets = new int[FEWEST_BUCKETS];

  private long[] probe = new long[16];
  private int end;
  private int size;

  int size() {
    return size;
  }

  /** Whether positions are about to run out. */
  boolean isFull() {
    return end > 1 << 30;
  }

  /** The row of a value. A new one has weight 0 and this tag. */
  int row(Value value, int tag) {
    int length = encode(value);
    long hash = SEED[0];
    for (int i = 0; i < length; i++) {
      hash = mix(hash, probe[i]);
    }
    int bucket = bucket(hash);
    for (; buckets[bucket] != 0; bucket = (bucket + 1) & (buckets.length - 1)) {
      if (holdsProbe(buckets[bucket] - 1, length)) {
        return buckets[bucket] - 1;
      }
    }
    int row = end;
    append(0);
    append((long) tag << 32 | length);
    for (int i = 0; i < length; i++) {
      append(probe[i]);
    }
    buckets[bucket] = row + 1;
    if (2 * ++size > buckets.length) {
      index(2 * buckets.length);
    }
    return row;
  }

  long weight(int row) {
    return word(row);
  }

  void setWeight(int row, long weight) {
    chunks[row >>> CHUNK_BITS][row & (CHUNK - 1)] = weight;
  }

  int tag(int row) {
    return (int) (word(row + 1) >>> 32);
  }

  IntStream rows() {
    return IntStream.iterate(0, row -> row < end, this::after);
  }

  /**
   * Keeps the rows that pass the test, which sees each once and in order. Their positions change.
   */
  void retain(IntPredicate test) {
    int oldEnd = end;
    end = size = 0;
    for (int row = 0; row < oldEnd; ) {
      int next = after(row);
      if (test.test(row)) {
        size++;
        for (int at = row; at < next; at++) {
          append(word(at));
        }
      }
      row = next;
    }
    Arrays.fill(chunks, Math.min(chunks.length, (end >>> CHUNK_BITS) + 1), chunks.length, null);
    index(Math.max(FEWEST_BUCKETS, 4 * Integer.highestOneBit(size)));
  }

  /** Shows each row once, and frees its memory as it goes. The table is then empty. */
  void drain(IntConsumer action) {
    buckets = new int[FEWEST_BUCKETS];
    for (int row = 0; row < end; ) {
      int next = after(row);
      action.accept(row);
      Arrays.fill(chunks, row >>> CHUNK_BITS, next >>> CHUNK_BITS, null);
      row = next;
    }
    end = size = 0;
  }

  /** Each part is its IP version and text's length, its two halves, and four characters a word. */
  private int encode(Value value) {
    int length = 0;
    for (Value part = value; part != null; part = part.nextIfAny()) {
      String text = part.text;
      if (probe.length < length + 4 + text.length() / 4) {
        probe = Arrays.copyOf(probe, 2 * probe.length + text.length() / 4);
      }
      probe[length++] = (long) part.ipVersion << 32 | text.length();
      probe[length++] = part.high;
      probe[length++] = part.low;
      for (int i = 0; i < text.length(); i++) {
        if (i % 4 == 0) {
          probe[length++] = 0;
        }
        probe[length - 1] |= (long) text.charAt(i) << (i % 4 * 16);
      }
    }
    return length;
  }

  Value value(int row) {
    Value value = new Value();
    Value part = value;
    for (int at = row + HEAD; ; part = part.next()) {
      char[] text = new char[(int) word(at)];
      part.ipVersion = (int) (word(at++) >>> 32);
      part.high = word(at++);
      part.low = word(at++);
      for (int i = 0; i < text.length; i++) {
        text[i] = (char) (word(at + i / 4) >>> (i % 4 * 16));
      }
      part.text = String.valueOf(text);
      at += (text.length + 3) / 4;
      if (at == after(row)) {
        return value;
      }
    }
  }

  private boolean holdsProbe(int row, int length) {
    boolean same = after(row) == row + HEAD + length;
    for (int i = 0; same && i < length; i++) {
      same = word(row + HEAD + i) == probe[i];
    }
    return same;
  }

  private void index(int length) {
    buckets = new int[length];
    for (int row = 0; row < end; row = after(row)) {
      long hash = SEED[0];
      for (int at = row + HEAD, next = after(row); at < next; at++) {
        hash = mix(hash, word(at));
      }
      int bucket = bucket(hash);
      while (buckets[bucket] != 0) {
        bucket = (bucket + 1) & (length - 1);
      }
      buckets[bucket] = row + 1;
    }
  }

  /** The two halves of a 128-bit product, folded. */
  private static long mix(long hash, long word) {
    return Math.multiplyHigh(hash ^ word, SEED[1] | 1) ^ ((hash ^ word) * (SEED[1] | 1));
  }

  private int bucket(long hash) {
    return (int) mix(hash, SEED[0]) & (buckets.length - 1);
  }

  private int after(int row) {
    return row + HEAD + (int) word(row + 1);
  }

  private long word(int at) {
    return chunks[at >>> CHUNK_BITS][at & (CHUNK - 1)];
  }

  private void append(long word) {
    int chunk = end >>> CHUNK_BITS;
    if (chunk == chunks.length) {
      chunks = Arrays.copyOf(chunks, 2 * chunk);
    }
    if (chunks[chunk] == null) {
      chunks[chunk] = new long[CHUNK];
    }
    chunks[chunk][end++ & (CHUNK - 1)] = word;
  }
}
