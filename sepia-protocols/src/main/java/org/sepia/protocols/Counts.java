package org.sepia.protocols;

import java.util.stream.LongStream;
import org.sepia.mpc.SecretVector;

/** Tests on secret counts of input peers. */
final class Counts {
  private Counts() {}

  /**
   * Whether each count, from 0 to {@code peers}, reaches a threshold. The paper uses shortRange;
   * knowing the count's range makes it a table, for about 2 sqrt(peers) multiplications.
   */
  static SecretVector atLeast(SecretVector counts, long threshold, int peers) {
    return counts.lookup(
        LongStream.rangeClosed(0, peers).map(n -> n >= threshold ? 1 : 0).toArray());
  }
}
