package org.sepia.internal.check;

/** A vector on which preconditions can be stated. Only the cleartext back end can check them. */
public interface Preconditioned {
  /** Every element must be from 0 to {@code max}. */
  void require(long max, String operation);

  /** It must not be the highest bit taken from numbers that have higher ones. */
  default void requireWhole(String operation) {}
}
