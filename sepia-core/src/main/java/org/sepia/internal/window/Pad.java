package org.sepia.internal.window;

import java.util.List;
import org.sepia.internal.sharing.KeyStream;
import org.sepia.protocol.PrivateOutput;

/**
 * The one-time pad of one submission to one job, held as the seed that it is drawn from. With the
 * public outcome it gives the input peer's private outputs, so it is as secret as they are.
 */
public final class Pad {
  private final byte[] seed;

  /** The pad with this {@link #seed}. */
  public Pad(byte[] seed) {
    this.seed = seed.clone();
  }

  /** A pad that nobody else knows. */
  public static Pad fresh() {
    return new Pad(KeyStream.freshBytes(KeyStream.KEY_BYTES));
  }

  /** What an input peer journals. */
  public byte[] seed() {
    return seed.clone();
  }

  /** A uniformly random element for each value of these vectors. */
  List<long[]> elements(List<PrivateOutput> vectors) {
    if (vectors.isEmpty()) {
      return List.of();
    }
    KeyStream stream = new KeyStream(seed);
    return vectors.stream().map(each -> stream.elements(each.field(), each.length())).toList();
  }
}
