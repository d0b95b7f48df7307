package org.sepia.local.internal.demo;

import com.google.common.base.Joiner;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.sepia.protocol.Key;

/**
 * The generated flows of a practice federation, as nfdump's CSV. A window has one hour of a small
 * network of the demo. The scanner is at every member in each window, the slow scanner at one
 * member after another, and the prober at the first two alone.
 */
public final class PracticeTraffic {
  /** Every member's own addresses are in it. */
  public static final String OWN_PREFIX = "192.0.2.0/24";

  /** A list to ask about. */
  public static final String INDICATORS =
      Stream.of(
              PlantedEvents.SCANNER_ADDRESS,
              PlantedEvents.SLOW_SCANNER_ADDRESS,
              PlantedEvents.PROBER_ADDRESS,
              PlantedEvents.UNSEEN_ADDRESS)
          .map(address -> Key.ipv4(address) + "\n")
          .collect(
              Collectors.joining(
                  "", "# Indicators for the generated traffic of 'sepia practice'.\n", ""));

  /** The smallest, which have the fewest records. */
  private static final List<DemoNetwork> NETWORKS =
      List.of(
          DemoNetwork.EREWHON,
          DemoNetwork.LYONESSE,
          DemoNetwork.BROBDINGNAG,
          DemoNetwork.FLATLAND,
          DemoNetwork.COCKAIGNE);

  private PracticeTraffic() {}

  /** The flows of one of so many members, numbered from 0, in the window that starts then. */
  public static String csv(int member, int members, Instant start, Duration window) {
    long number = start.getEpochSecond() / window.toSeconds();
    StringBuilder csv =
        new StringBuilder(
            "firstSeen,proto,srcAddr,srcPort,dstAddr,dstPort,flags,packets,bytes,flows\n");
    WindowTraffic traffic =
        new WindowTraffic(
            new SeededRandom(member),
            NETWORKS.get(member % NETWORKS.size()),
            (int) (number % (365 * 24)),
            flow ->
                Joiner.on(',')
                    .appendTo(
                        csv,
                        start,
                        flow.protocol,
                        Key.ipv4((int) flow.srcLow),
                        flow.srcPort,
                        Key.ipv4((int) flow.dstLow),
                        flow.dstPort,
                        "0x" + Integer.toHexString(flow.tcpFlags),
                        flow.packets,
                        flow.bytes,
                        flow.flows)
                    .append('\n'));
    traffic.background();
    traffic.probeOnce(PlantedEvents.SCANNER_ADDRESS);
    if (number % members == member) {
      traffic.probeOnce(PlantedEvents.SLOW_SCANNER_ADDRESS);
    }
    if (member < 2) {
      traffic.probeOnce(PlantedEvents.PROBER_ADDRESS);
    }
    return csv.toString();
  }
}
