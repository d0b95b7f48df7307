package org.sepia.internal.vector;

/**
 * A hash of how a secret was derived: of its operations, their public operands, and the steps in
 * which the privacy peers took part. Peers whose hashes differ hold shares of different things.
 *
 * <p>A sum's hash is the sum of its terms', since they may be added in any order. It guards against
 * mistakes, not against a peer that cheats.
 */
final class Derivation {
  private static final long ODD = 0x9e3779b97f4a7c15L;

  private Derivation() {}

  static long of(String operation, long... operands) {
    long hash = operation.hashCode();
    for (long operand : operands) {
      hash = absorb(hash, operand);
    }
    return absorb(absorb(hash, operands.length), 0);
  }

  static long of(int[] positions) {
    long hash = positions.length;
    for (int position : positions) {
      hash = absorb(hash, position);
    }
    return hash;
  }

  private static long absorb(long hash, long operand) {
    long product = (hash + operand + 1) * ODD;
    return product ^ (product >>> 32);
  }
}
