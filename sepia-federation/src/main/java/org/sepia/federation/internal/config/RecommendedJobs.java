package org.sepia.federation.internal.config;

import com.google.common.collect.Comparators;
import com.google.common.math.LongMath;
import java.math.RoundingMode;
import java.time.Duration;
import org.sepia.federation.internal.edition.Timing;

/** The jobs that a federation of networks can start with, as tables of its file. */
final class RecommendedJobs {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Duration WEEK = Duration.ofDays(7);

  /** Shorter windows are for trying SEPIA out, where results must come soon and cost little. */
  private static final Duration SHORTEST_IN_EARNEST = Duration.ofSeconds(30);

  private static final int MOST_EVENTS = 100_000;
  private static final int EVENTS_PER_SECOND = 200;

  /** These need no look-back, which format 1 lacks. */
  private static final String OF_EACH_WINDOW =
      """

      # Flows, packets and bytes, by protocol and direction.
      [jobs.volume]
      protocol = "sum"
      feature = "volume"

      # Addresses with TCP connections that were never established, at three members in one window.
      [jobs.scanners]
      protocol = "correlate"
      feature = "src-ip"
      filter = "ipv4 and flags S and not flags A"
      key-kinds = ["ipv4"]
      min-peers = 3
      max-events = %s
      """;

  /** Not for a trial: all peers on one machine cannot verify 65,536 ports in every short window. */
  private static final String PORT_ENTROPY =
      """

      # How evenly flows spread over destination ports. A scan or a flood moves it.
      [jobs.port-entropy]
      protocol = "entropy"
      feature = "dst-port"
      """;

  private static final String LOOKING_BACK =
      """

      # The same over a longer time, for those that visit one member after another.
      [jobs.slow-scanners]
      protocol = "correlate"
      feature = "src-ip"
      filter = "ipv4 and flags S and not flags A"
      key-kinds = ["ipv4"]
      min-peers = 3
      every = "%1$s"
      over = "%2$s"
      max-events = %3$s

      # For 'sepia ask': how many other members have seen flows from these addresses?
      [jobs.seen]
      protocol = "ask"
      feature = "src-ip"
      filter = "ipv4"
      key-kinds = ["ipv4"]
      over = "%2$s"
      max-events = %4$s
      max-keys = %5$s
      """;

  private RecommendedJobs() {}

  static String tables(Duration window, int format) {
    boolean trial = window.compareTo(SHORTEST_IN_EARNEST) < 0;
    Duration every = trial ? window.multipliedBy(3) : multiple(window, HOUR);
    Duration over =
        trial
            ? every.multipliedBy(20)
            : multiple(every, Comparators.max(WEEK, every.multipliedBy(7)));
    String ofEachWindow =
        OF_EACH_WINDOW.formatted(
                trial ? 100 : Math.min(MOST_EVENTS, EVENTS_PER_SECOND * window.toSeconds()))
            + (trial ? "" : PORT_ENTROPY);
    if (format == 1) {
      return ofEachWindow;
    }
    return ofEachWindow
        + LOOKING_BACK.formatted(
            Timing.spell(every),
            Timing.spell(over),
            trial ? 500 : 250_000,
            trial ? 1000 : 500_000,
            trial ? 100 : 5000);
  }

  /** The shortest multiple of a unit that is at least so long. */
  private static Duration multiple(Duration unit, Duration least) {
    return unit.multipliedBy(
        LongMath.divide(least.toSeconds(), unit.toSeconds(), RoundingMode.CEILING));
  }
}
