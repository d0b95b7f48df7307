package org.sepia.testsupport;

import java.util.function.BooleanSupplier;

/** Waits for another thread or process. The test's timeout is the only limit. */
public final class Waiting {
  private Waiting() {}

  public static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(20);
    }
  }
}
