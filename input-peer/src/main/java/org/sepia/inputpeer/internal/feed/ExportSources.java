package org.sepia.inputpeer.internal.feed;

import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.collector.Collector;
import org.sepia.capture.internal.collector.CollectorSettings;
import org.sepia.capture.internal.exports.ExportOptions;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.stream.FlowSource;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.ConfigTable;

/** Flow exports: those that come to the ports in {@code listen}, and those in capture files. */
final class ExportSources {
  static final Sources.Kind KIND =
      new Sources.Kind(
          "listen", List.of("exporters", "sampling-rate", "direction"), ExportSources::configure);

  /** The keys that go with {@code files}. */
  static final List<String> FILE_KEYS = List.of("exports", "sampling-rate", "direction");

  private ExportSources() {}

  private static List<FlowSource> configure(ConfigTable table) {
    if (table.texts("exporters").isEmpty()) {
      throw table.error(
          "exporters",
          "a collector must know whom to believe",
          "list your routers, as in exporters = [\"192.0.2.1\", \"198.51.100.0/28\"]");
    }
    List<FlowSource> sources = new ArrayList<>();
    for (String text : table.texts("listen")) {
      try {
        CollectorSettings listening =
            new CollectorSettings(
                CollectorSettings.parseAddress(table.place("listen"), text),
                table.list("exporters", Prefix::parse),
                options(table));
        sources.add(
            new FlowSource(
                listening.name(), position -> new Collector(listening, Clock.systemUTC())));
      } catch (BadInputException e) {
        throw new ConfigException(e);
      }
    }
    return sources;
  }

  /** How to read the exports in capture files, or null if they are read as packets. */
  static @Nullable ExportOptions inFiles(ConfigTable table) {
    if (table.choice("exports", "false", "true").equals("true")) {
      return options(table);
    }
    if (table.has("files") && !options(table).equals(ExportOptions.DEFAULT)) {
      throw table.error(
          "files",
          "sampling-rate and direction apply only to flow exports",
          "add exports = true, or remove them");
    }
    return null;
  }

  static ExportOptions options(ConfigTable table) {
    try {
      return ExportOptions.parse(
          table.place("sampling-rate"),
          table.texts("sampling-rate"),
          ExportOptions.Direction.parse(table.place("direction"), table.text("direction", "both")));
    } catch (BadInputException e) {
      throw new ConfigException(e);
    }
  }
}
