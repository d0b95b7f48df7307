package org.sepia.local.internal.demo;

import java.util.function.Consumer;
import org.sepia.capture.internal.flow.FlowRecord;

/**
 * The generated traffic of all the networks, the same for the same seed.
 *
 * @param planted whether the {@link PlantedEvents} happens; the traffic beneath it is the same
 *     either way
 */
public record DemoTraffic(long seed, boolean planted) {
  /** Every port is below this, which keeps the histograms short. */
  public static final int PORTS = 2048;

  /** Whether a network hands in this window. */
  public boolean isPresent(DemoNetwork network, int window) {
    return !(planted
        && network == PlantedEvents.ABSENTEE
        && PlantedEvents.ABSENCE.contains(window));
  }

  /** Hands over a network's records of one window in turn, in one record that is overwritten. */
  public void generate(DemoNetwork network, int window, Consumer<FlowRecord> sink) {
    WindowTraffic hour = new WindowTraffic(new SeededRandom(seed), network, window, sink);
    hour.background();
    if (planted) {
      hour.outage();
      hour.flood();
      hour.scans();
    }
  }
}
