package org.sepia.local.internal.demo;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.sepia.protocol.Key;

/** What is planted in the traffic, where and when. Windows are hours, numbered from 0. */
public final class PlantedEvents {
  public static final Instant START = Instant.parse("2024-08-12T00:00:00Z");
  public static final Duration WINDOW = Duration.ofHours(1);
  public static final int WINDOWS = 7 * 24;

  /** The windows from {@code first} up to but not including {@code end}. */
  public record Hours(int first, int end) {
    public boolean contains(int window) {
      return window >= first && window < end;
    }
  }

  /** A web server of this network is flooded, and nobody else is affected. */
  public static final DemoNetwork FLOODED = DemoNetwork.LILLIPUT;

  public static final Hours FLOOD = new Hours(4 * 24 + 9, 4 * 24 + 13);

  /** This member hands in nothing for a while. */
  public static final DemoNetwork ABSENTEE = DemoNetwork.ATLANTIS;

  public static final Hours ABSENCE = new Hours(4 * 24 + 16, 4 * 24 + 21);

  /** A peer-to-peer telephone service fails, and its clients search for each other over UDP. */
  public static final Hours OUTAGE = new Hours(5 * 24 + 3, 6 * 24 + 12);

  /** This network has banned the service. */
  public static final DemoNetwork UNTOUCHED = DemoNetwork.CAMELOT;

  /** These host the nodes that every client tries first, each on one port. */
  static final Map<DemoNetwork, Integer> SUPERNODES =
      Map.of(DemoNetwork.EL_DORADO, 2_033, DemoNetwork.AVALON, 1_417);

  /** The paper's Table 3 has lags from 1 to 23 hours, at six of its 17 networks. */
  private static final Map<DemoNetwork, Integer> LAGS =
      Map.of(
          DemoNetwork.EL_DORADO, 1,
          DemoNetwork.OLYMPUS, 3,
          DemoNetwork.ASGARD, 23,
          DemoNetwork.LILLIPUT, 15,
          DemoNetwork.COCKAIGNE, 5,
          DemoNetwork.FLATLAND, 4);

  static final int SCANNER_ADDRESS = 0xcb007142;

  /** 203.0.113.66, which tries Telnet on a few hosts of most networks each hour. */
  public static final Key SCANNER = Key.ipv4(SCANNER_ADDRESS);

  public static final Hours SCAN = new Hours(6 * 24 + 18, WINDOWS);

  static final int SLOW_SCANNER_ADDRESS = 0xcb007163;

  /** 203.0.113.99, which tries Telnet at one network after another, once in seven hours. */
  public static final Key SLOW_SCANNER = Key.ipv4(SLOW_SCANNER_ADDRESS);

  static final int PROBER_ADDRESS = 0xcb007196;

  /** 203.0.113.150, which tries Telnet once, at too few networks for any job to reveal it. */
  public static final Key PROBER = Key.ipv4(PROBER_ADDRESS);

  public static final int PROBE = 3 * 24 + 8;
  static final Set<DemoNetwork> PROBED = Set.of(FLOODED, DemoNetwork.AVALON, DemoNetwork.UTOPIA);

  /** 203.0.113.200, which is in no traffic. */
  static final int UNSEEN_ADDRESS = 0xcb0071c8;

  /** No other traffic has these addresses. */
  static final Set<Integer> RESERVED =
      Set.of(SCANNER_ADDRESS, SLOW_SCANNER_ADDRESS, PROBER_ADDRESS, UNSEEN_ADDRESS);

  static final Set<DemoNetwork> NOT_SCANNED =
      Set.of(DemoNetwork.OLYMPUS, DemoNetwork.EREWHON, DemoNetwork.LYONESSE);

  private PlantedEvents() {}

  /** The numbers of all the windows. */
  public static List<Integer> windows() {
    return IntStream.range(0, WINDOWS).boxed().toList();
  }

  /** When a window starts. */
  public static Instant start(int window) {
    return START.plus(WINDOW.multipliedBy(window));
  }

  /** The hours from the outage's start until it reaches this network. */
  public static int lag(DemoNetwork network) {
    return LAGS.getOrDefault(network, 0);
  }

  /** Whether the slow scanner is at this network in this window. */
  static boolean isSlowlyScanned(DemoNetwork network, int window) {
    return window % 7 == 0 && window / 7 % DemoNetwork.values().length == network.rank();
  }

  /** How much of the outage a network feels: it builds up over two hours, and ebbs over four. */
  static double outage(DemoNetwork network, int window) {
    double rising = (window - OUTAGE.first() - lag(network) + 1) / 2.0;
    double ebbing = (OUTAGE.end() - window) / 4.0;
    return network == UNTOUCHED ? 0 : Math.max(0, Math.min(1, Math.min(rising, ebbing)));
  }
}
