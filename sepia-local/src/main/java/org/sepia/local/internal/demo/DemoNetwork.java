package org.sepia.local.internal.demo;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.sepia.capture.internal.flow.Prefix;

/** The fictional networks, largest first. Each has eight addresses of 192.0.2.0/24. */
public enum DemoNetwork {
  ATLANTIS(2_400_000, Habit.HOMES),
  CAMELOT(1_700_000, Habit.OFFICES),
  EL_DORADO(1_200_000, Habit.CAMPUS),
  AVALON(950_000, Habit.CAMPUS),
  OLYMPUS(800_000, Habit.SERVERS),
  ASGARD(620_000, Habit.HOMES),
  ARCADIA(480_000, Habit.CAMPUS),
  UTOPIA(350_000, Habit.OFFICES),
  LILLIPUT(240_000, Habit.CAMPUS),
  HYPERBOREA(200_000, Habit.SERVERS),
  LEMURIA(160_000, Habit.HOMES),
  RURITANIA(120_000, Habit.OFFICES),
  COCKAIGNE(90_000, Habit.HOMES),
  EREWHON(70_000, Habit.CAMPUS),
  LYONESSE(50_000, Habit.OFFICES),
  BROBDINGNAG(35_000, Habit.SERVERS),
  FLATLAND(20_000, Habit.OFFICES);

  static final int HOSTS = 8;
  private static final long OWN_RANGE = 0xc0000200L;

  /** Who uses a network, which sets its daily cycle and its share of peer-to-peer traffic. */
  enum Habit {
    HOMES(20, 0.55, 0.10),
    OFFICES(12, 0.70, 0.01),
    CAMPUS(14, 0.60, 0.06),
    SERVERS(16, 0.25, 0.02);

    private final int busiestHour;
    private final double swing;
    final double peerToPeer;

    Habit(int busiestHour, double swing, double peerToPeer) {
      this.busiestHour = busiestHour;
      this.swing = swing;
      this.peerToPeer = peerToPeer;
    }

    /** The load at this hour, as a multiple of the day's mean. */
    double load(double hour) {
      double angle = 2 * Math.PI * (hour - busiestHour) / 24;
      return 1 + swing * (Math.cos(angle) + 0.15 * Math.cos(2 * angle));
    }
  }

  final int flowsPerHour;
  final Habit habit;

  DemoNetwork(int flowsPerHour, Habit habit) {
    this.flowsPerHour = flowsPerHour;
    this.habit = habit;
  }

  /** All their names as input peers. */
  public static List<String> peerNames() {
    return Arrays.stream(values()).map(DemoNetwork::peerName).toList();
  }

  /** Its name as an input peer. */
  public String peerName() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public List<Prefix> ownPrefixes() {
    return List.of(new Prefix(4, 0, address(0), 29));
  }

  long address(int host) {
    return OWN_RANGE + (long) rank() * HOSTS + host;
  }

  @SuppressWarnings("EnumOrdinal") // they are declared by size
  int rank() {
    return ordinal();
  }

  /** The standard deviation of its log load from hour to hour. Few users average out less. */
  double noise() {
    return 0.04 * Math.pow((double) ATLANTIS.flowsPerHour / flowsPerHour, 0.25);
  }
}
