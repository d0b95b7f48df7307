package org.sepia.inputpeer.internal.feed;

import com.google.common.primitives.Ints;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.live.CapturePoint;
import org.sepia.capture.internal.live.LiveFlows;
import org.sepia.capture.internal.live.NetworkCard;
import org.sepia.capture.internal.meter.MeterSettings;
import org.sepia.capture.internal.stream.FlowSource;
import org.sepia.daemon.internal.doctor.Finding;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.ConfigTable;
import org.sepia.federation.internal.config.PeerFile;

/** The interfaces that {@code interface} names. */
public final class InterfaceSources {
  static final Sources.Kind KIND =
      new Sources.Kind(
          "interface",
          List.of("lanes", "cores", "table-size", "ring-size", "active-timeout", "tls"),
          table -> taps(table).stream().map(tap -> source(tap, table)).toList());

  private InterfaceSources() {}

  private static FlowSource source(CapturePoint tap, ConfigTable table) {
    boolean surveys = table.choice("tls", "false", "true").equals("true");
    return new FlowSource(
        "interface " + tap.device(),
        position -> new LiveFlows(tap, surveys ? DataSetup.trust(table) : null, Clock.systemUTC()));
  }

  /** Whether each interface in a peer's file can be captured on, and how to tune it. */
  public static List<Finding> examine(PeerFile peer) {
    List<Finding> found = new ArrayList<>();
    for (String data : peer.sources().keySet()) {
      try {
        taps(peer.source(data)).forEach(tap -> examine(tap, found));
      } catch (ConfigException e) {
        found.add(Finding.problem("capture", String.valueOf(e.getMessage())));
      }
    }
    return found;
  }

  private static void examine(CapturePoint tap, List<Finding> found) {
    try {
      List<String> advice = NetworkCard.examine(tap).advice(tap);
      found.add(Finding.ok("capture", "This user can capture on " + tap.device() + "."));
      advice.forEach(sentence -> found.add(Finding.warning("capture", sentence)));
    } catch (BadInputException e) {
      found.add(Finding.problem("capture", String.valueOf(e.getMessage())));
    }
  }

  private static List<CapturePoint> taps(ConfigTable table) {
    if (!table.has("interface")) {
      return List.of();
    }
    if (!table.texts("interface").stream().allMatch(CapturePoint::isName)) {
      throw table.error("interface", "this is no interface's name", "see 'ip link'");
    }
    List<Integer> cores = cores(table);
    Duration active =
        table
            .duration("active-timeout")
            .orElse(Duration.ofSeconds(MeterSettings.USUAL.activeSeconds()));
    if (active.toSeconds() < 1 || active.toSeconds() > MeterSettings.LONGEST_ACTIVE_SECONDS) {
      throw table.error("active-timeout", "active-timeout is out of range", "give from 1s to 10m");
    }
    MeterSettings metering =
        new MeterSettings(
            cores.isEmpty()
                ? (int)
                    table.number("lanes", 1, MeterSettings.MOST_LANES, MeterSettings.USUAL.lanes())
                : cores.size(),
            (int)
                table.number(
                    "table-size",
                    MeterSettings.SMALLEST_TABLE,
                    MeterSettings.LARGEST_TABLE,
                    MeterSettings.USUAL.tableSize()),
            (int) active.toSeconds());
    int ring =
        (int) table.number("ring-size", 1, CapturePoint.LARGEST_RING, CapturePoint.USUAL_RING);
    return table.texts("interface").stream()
        .map(name -> new CapturePoint(name, metering, ring, cores))
        .toList();
  }

  private static List<Integer> cores(ConfigTable table) {
    if (table.has("cores") && table.has("lanes")) {
      throw table.error("lanes", "cores makes one lane for each core", "keep one of the two");
    }
    List<Integer> cores = new ArrayList<>();
    for (String text : table.texts("cores")) {
      Integer core = Ints.tryParse(text);
      if (core == null
          || core < 0
          || core > CapturePoint.LAST_CORE
          || cores.size() == MeterSettings.MOST_LANES) {
        throw table.error(
            "cores", "these are not up to 64 numbers of cores", "write cores = [2, 3]");
      }
      cores.add(core);
    }
    return cores;
  }
}
