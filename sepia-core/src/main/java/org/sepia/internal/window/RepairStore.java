package org.sepia.internal.window;

/** Where a privacy peer puts the shares that a repair gives it. */
@FunctionalInterface
public interface RepairStore {
  /** Leaves them in memory. */
  RepairStore IN_MEMORY = (inputPeer, shares) -> StoredShares.of(shares);

  /**
   * Takes the shares of one submission to one job, and gives them back to be read. They are
   * unchecked, and must be dropped, unless the call that made them returns.
   */
  StoredShares put(String inputPeer, byte[] shares);
}
