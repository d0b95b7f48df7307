package org.sepia.protocols;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.Option;

/**
 * The hash function with which all input peers of a job map keys into a sketch. Its key is the
 * window's, varied by the option; in format 1 that leaves the option alone.
 */
final class KeyHash {
  static final Option OPTION =
      Option.number(
          "hash-key",
          "Chooses the hash function of the sketch for addresses and other large domains. Unless it is given, the inputs' keys vary it.",
          0,
          0,
          Long.MAX_VALUE);

  private final HashFunction function;

  KeyHash(Job job) {
    ByteBuffer key = ByteBuffer.wrap(job.hashKey());
    function = Hashing.sipHash24(key.getLong() ^ job.get(OPTION), key.getLong());
  }

  /** Whether a job's inputs are keys, which go through a sketch, rather than vectors. */
  static boolean isSketched(Job job) {
    return job.bounds().kind() == Input.Kind.EVENTS;
  }

  long of(Key key) {
    return function
        .newHasher()
        .putBytes(key.value().toByteArray())
        .putString(key.kind().name(), UTF_8)
        .hash()
        .asLong();
  }
}
