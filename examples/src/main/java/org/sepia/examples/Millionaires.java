package org.sepia.examples;

import java.util.Arrays;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.testing.Cluster;

/** The paper's Figures 8 and 9: three millionaires learn who is poorer than whom, and no more. */
public final class Millionaires {
  private Millionaires() {}

  /**
   * Whether the first is poorer than the second, the second than the third, and the first than the
   * third.
   */
  static long[] compare(Cluster cluster, long... fortunes) {
    Field field = Field.forComparison(1_000_000_000);
    Cluster.Run<long[]> run =
        cluster.run(
            peer -> {
              SecretVector wealth = peer.secret(field, fortunes);
              return wealth.at(0, 1, 0).lessThan(wealth.at(1, 2, 2)).open();
            });
    return run.value();
  }

  /** Prints {@code [1, 0, 1]}: the second is the richest. */
  public static void main(String[] args) {
    System.out.println(Arrays.toString(compare(Cluster.of(3), 1_234_567, 9_000_000, 4_200_000)));
  }
}
