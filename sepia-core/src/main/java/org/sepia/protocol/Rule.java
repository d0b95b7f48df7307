package org.sepia.protocol;

import java.util.List;
import org.sepia.mpc.SecretVector;

/**
 * Something that holds for every honest submission, such as that its bits add up to 1. A rule is
 * shown one input peer's shares at a time, so it cannot blame another.
 */
@FunctionalInterface
public interface Rule {
  /**
   * Values that are all 0 if the rule holds. They are not opened.
   *
   * @param columns one input peer's, numbered as in {@link Protocol#columns} and within their
   *     bounds
   */
  SecretVector violations(List<SecretVector> columns);
}
