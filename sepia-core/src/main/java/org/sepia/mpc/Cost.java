package org.sepia.mpc;

/**
 * What a computation cost one privacy peer.
 *
 * @param multiplications degree reductions: one for each product, or for each whole sum of products
 * @param rounds the longest chain of steps in which it had to wait for other privacy peers
 * @param bytes what it sent to other privacy peers, headers included and TLS records not
 */
public record Cost(long multiplications, long rounds, long bytes) {
  /** No cost at all. */
  public static final Cost NONE = new Cost(0, 0, 0);

  /** What was spent since {@code earlier}. */
  public Cost minus(Cost earlier) {
    return new Cost(
        multiplications - earlier.multiplications, rounds - earlier.rounds, bytes - earlier.bytes);
  }

  /** The larger of each figure: the cost to the busier of two privacy peers. */
  public Cost max(Cost other) {
    return new Cost(
        Math.max(multiplications, other.multiplications),
        Math.max(rounds, other.rounds),
        Math.max(bytes, other.bytes));
  }
}
