package org.sepia.net.internal.peers;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** When to dial one privacy peer next, and by which route. */
final class Redial {
  static final Duration SHORTEST = Duration.ofMillis(100);
  static final Duration LONGEST = Duration.ofSeconds(3);

  /** For jitter, so that the peers that lost a privacy peer do not all come back at once. */
  private static final SecureRandom RANDOM = new SecureRandom();

  private long ceilingMillis = SHORTEST.toMillis();
  private long waitMillis;
  private long linkedMillis;
  private int route;
  private int failures;
  private boolean dialling;
  private String reason = "";

  /** Lets time pass. If it is then time to dial, {@link #ended} must follow. */
  synchronized boolean isDue(Duration passed, boolean linked) {
    linkedMillis = linked ? linkedMillis + passed.toMillis() : 0;
    if (linkedMillis >= LONGEST.toMillis()) {
      // Only a link that lasts ends the back-off: two hosts with one key would otherwise race.
      ceilingMillis = SHORTEST.toMillis();
      waitMillis = 0;
    }
    if (linked || dialling) {
      return false;
    }
    waitMillis -= passed.toMillis();
    dialling = waitMillis <= 0;
    return dialling;
  }

  /** Which of so many routes to take. */
  synchronized int route(int routes) {
    return route % routes;
  }

  /**
   * Ends an attempt.
   *
   * @param failure why it failed, or null
   * @return why the likeliest route fails, once all have; the others only repeat it or mislead
   */
  synchronized Optional<String> ended(@Nullable String failure, int routes) {
    dialling = false;
    waitMillis = ceilingMillis / 2 + RANDOM.nextInt((int) ceilingMillis / 2 + 1);
    ceilingMillis = Math.min(2 * ceilingMillis, LONGEST.toMillis());
    if (failure == null) {
      failures = 0;
      route = 0;
      return Optional.empty();
    }
    if (route(routes) == 0) {
      reason = failure;
    }
    route = (route + 1) % routes;
    failures = Math.min(failures + 1, routes);
    return failures == routes ? Optional.of(reason) : Optional.empty();
  }
}
