package org.sepia.protocols;

import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.common.math.IntMath;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;

/**
 * How a job's keys are spread over buckets, each of one public capacity. Equal keys meet in one
 * bucket, so buckets are computed apart.
 *
 * <p>An encoded key is permuted by one Feistel round under the window's hash key: its low bits, XOR
 * a hash of the others, are its bucket, and only the others, its <i>rest</i>, are shared. Every
 * rest is some key in every bucket, so no input peer can put a key in a wrong one. Keys with one
 * rest fall in different buckets, and keys with different rests independently, which the capacity
 * relies on.
 */
final class Buckets {
  /** A full input has from so many to twice as many keys in a bucket. */
  private static final int LEAST_MEAN = 1024;

  private static final int OVERFLOW_BITS = 40;

  private final KeyFormat format;
  private final int bits;
  private final int capacity;
  private final HashFunction hash;

  /** Takes an event as its bucket, the rest of its key, and its weight. */
  @FunctionalInterface
  interface Sink {
    void add(int bucket, BigInteger rest, long weight);
  }

  Buckets(Job job) {
    format = job.bounds().keyFormat();
    int events = job.bounds().length();
    bits =
        Math.min(
            format.bits() - 1, IntMath.log2(Math.max(1, events / LEAST_MEAN), RoundingMode.FLOOR));
    capacity = capacity(events);
    ByteBuffer key = ByteBuffer.wrap(job.hashKey());
    hash = Hashing.sipHash24(key.getLong(), ~key.getLong());
  }

  /**
   * The slots for an input of so many events: whole words, enough by Chernoff's bound that no
   * bucket overflows but with probability 2^-40.
   */
  int capacity(int events) {
    if (bits == 0) {
      return events;
    }
    double mean = Math.scalb((double) events, -bits);
    int slots = IntMath.divide((int) mean + 1, Long.SIZE, RoundingMode.CEILING) * Long.SIZE;
    while (slots * StrictMath.log(slots / mean) - slots + mean
        < (OVERFLOW_BITS + bits) * StrictMath.log(2)) {
      slots += Long.SIZE;
    }
    return restBits() < Integer.SIZE - 1 ? Math.min(slots, 1 << restBits()) : slots;
  }

  /** The bits of a bucket's number. */
  int bits() {
    return bits;
  }

  int count() {
    return 1 << bits;
  }

  /** The slots of one input peer in one bucket. */
  int capacity() {
    return capacity;
  }

  int restBits() {
    return format.bits() - bits;
  }

  /** What the low bits and the bucket of a key with this rest differ by. */
  int offset(BigInteger rest) {
    if (bits == 0) {
      return 0;
    }
    HashCode code =
        restBits() < Long.SIZE
            ? hash.hashLong(rest.longValue())
            : hash.hashBytes(rest.toByteArray());
    return code.asInt() & (count() - 1);
  }

  void forEach(Iterable<Map.Entry<Key, Long>> events, Sink sink) {
    for (Map.Entry<Key, Long> event : events) {
      BigInteger encoded = format.encode(event.getKey());
      BigInteger rest = encoded.shiftRight(bits);
      sink.add((encoded.intValue() & (count() - 1)) ^ offset(rest), rest, event.getValue());
    }
  }

  /** The order in which a bucket that overflows keeps events: the heaviest, and then by rest. */
  List<Map.Entry<Key, Long>> heaviestFirst(Input input) {
    return input.events().entrySet().stream()
        .sorted(
            Map.Entry.<Key, Long>comparingByValue()
                .reversed()
                .thenComparing(event -> format.encode(event.getKey())))
        .toList();
  }
}
