package org.sepia.internal.sharing;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.hash.HashCode;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.field.Packing;
import org.sepia.mpc.Field;

/**
 * Bulk randomness: AES-128 in counter mode. Two streams with one key give the same values to the
 * same calls, which is how two peers come by a share without sending it. A stream only moves
 * forward and belongs to one thread.
 */
public final class KeyStream {
  /** The length of a key. */
  public static final int KEY_BYTES = 16;

  private static final int BLOCK = 512;
  private static final byte[] ZEROS = new byte[BLOCK * Long.BYTES];
  private static final SecureRandom SYSTEM = new SecureRandom();

  private final Cipher cipher;
  private final byte[] buffer = new byte[ZEROS.length + Long.BYTES];
  private Sampler sampler = Sampler.below(1);

  /** The stream with this key, which must be used for no other stream. */
  public KeyStream(byte[] key) {
    this(key, 0);
  }

  /** The same stream from one of its words on. */
  public KeyStream(byte[] key, long firstWord) {
    checkArgument(key.length == KEY_BYTES, "A stream's key has %s bytes.", KEY_BYTES);
    checkArgument(!Arrays.equals(key, new byte[KEY_BYTES]), "A stream's key was never filled.");
    try {
      cipher = Cipher.getInstance("AES/CTR/NoPadding");
      cipher.init(
          Cipher.ENCRYPT_MODE,
          new SecretKeySpec(key, "AES"),
          new IvParameterSpec(
              Bytes.concat(new byte[Long.BYTES], Longs.toByteArray(firstWord / 2))));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java has no AES in counter mode.", e);
    }
    advance((int) (firstWord % 2) * Long.BYTES);
  }

  /** The stream whose key is the start of a hash, which must be used for no other stream. */
  public static KeyStream keyedBy(HashCode hash) {
    return keyedBy(hash, 0);
  }

  /** The same stream from one of its words on. */
  public static KeyStream keyedBy(HashCode hash, long firstWord) {
    return new KeyStream(Arrays.copyOf(hash.asBytes(), KEY_BYTES), firstWord);
  }

  /** A stream that nobody else knows. */
  public static KeyStream fresh() {
    return new KeyStream(freshBytes(KEY_BYTES));
  }

  /** Bytes from the system's generator, for keys and nonces. */
  public static byte[] freshBytes(int count) {
    byte[] bytes = new byte[count];
    SYSTEM.nextBytes(bytes);
    return bytes;
  }

  /** 64 uniformly random bits. */
  public long nextWord() {
    advance(Long.BYTES);
    return Packing.word(buffer, 0);
  }

  /** The key of another stream, which is known to whoever knows this one. */
  public byte[] nextKey() {
    advance(KEY_BYTES);
    return Arrays.copyOf(buffer, KEY_BYTES);
  }

  /** So many uniformly random elements. */
  public long[] elements(Field field, int count) {
    long[] elements = new long[count];
    fill(field, elements, count);
    return elements;
  }

  /** Overwrites the first {@code count} places with uniformly random elements. */
  public void fill(Field field, long[] into, int count) {
    if (sampler.bound() != field.modulus()) {
      sampler = Sampler.below(field.modulus());
    }
    for (int at = 0; at < count; at += BLOCK) {
      int size = Math.min(BLOCK, count - at);
      advance(size * sampler.bytes());
      if (!sampler.map(buffer, into, at, size)) {
        for (int i = at; i < at + size; i++) {
          while (into[i] >= field.modulus()) {
            advance(sampler.bytes());
            sampler.map(buffer, into, i, 1);
          }
        }
      }
    }
  }

  /** Overwrites the first {@code count} words with uniformly random elements of either kind. */
  public void fill(Arithmetic field, long[] into, int count) {
    if (field instanceof Kernels prime) {
      fill(prime.field(), into, count);
      return;
    }
    for (int at = 0; at < count; at += BLOCK) {
      int size = Math.min(BLOCK, count - at);
      advance(size * Long.BYTES);
      Packing.read(Long.BYTES, buffer, 0, into, at, size);
    }
  }

  /** Overwrites the first {@code count} places with uniformly random zeros and ones. */
  public void fillBits(long[] into, int count) {
    for (int at = 0; at < count; at += 8 * ZEROS.length) {
      int size = Math.min(8 * ZEROS.length, count - at);
      advance((size + 7) / 8);
      for (int i = 0; i < size; i++) {
        into[at + i] = (buffer[i >> 3] >> (i & 7)) & 1;
      }
    }
  }

  /** An order of 0 ... size - 1 that is uniformly random within each run, and keeps the runs. */
  public int[] permutation(int size, int run) {
    int[] order = new int[size];
    for (int from = 0; from < size; from += run) {
      int[] within = permutation(run);
      for (int i = 0; i < run; i++) {
        order[from + i] = from + within[i];
      }
    }
    return order;
  }

  /** A uniformly random order of 0 ... size - 1, by Fisher and Yates. */
  public int[] permutation(int size) {
    int[] order = new int[size];
    int next = ZEROS.length;
    for (int i = 0; i < size; ) {
      if (next == ZEROS.length) {
        next = Math.max(0, ZEROS.length - Integer.BYTES * Math.min(size - i, ZEROS.length));
        advance(ZEROS.length - next, next);
      }
      // A place from 0 to i, as in Sampler; the division is reached once in 2^32 / i draws.
      long product = (Packing.word(buffer, next) & 0xffffffffL) * (i + 1);
      long fraction = product & 0xffffffffL;
      next += Integer.BYTES;
      if (fraction > i || fraction >= (1L << 32) % (i + 1)) {
        int place = (int) (product >>> 32);
        order[i] = order[place];
        order[place] = i++;
      }
    }
    return order;
  }

  private void advance(int bytes) {
    advance(bytes, 0);
  }

  private void advance(int bytes, int at) {
    try {
      cipher.update(ZEROS, 0, bytes, buffer, at);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("The stream's buffer is too short.", e);
    }
  }
}
