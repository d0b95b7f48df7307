package org.sepia.inputpeer.internal.feed;

import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import org.sepia.capture.internal.follow.LogFollower;
import org.sepia.capture.internal.log.LogTime;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.capture.internal.stream.FlowSource;
import org.sepia.federation.internal.config.ConfigTable;

/** The logs that {@code follow} names. */
final class LogSources {
  static final Sources.Kind KIND =
      new Sources.Kind("follow", List.of("rotated", "time-zone", "year"), LogSources::configure);

  private LogSources() {}

  /** What the table says of the times in its logs. */
  static LogTime time(ConfigTable table) {
    Integer year =
        table.has("year")
            ? (int) table.number("year", LogTime.FIRST_YEAR, LogTime.LAST_YEAR, 0)
            : null;
    return new LogTime(table.zone(), year, Clock.systemUTC());
  }

  private static List<FlowSource> configure(ConfigTable table) {
    LogTime time = time(table);
    TableOptions keys = DataSetup.tableOptions(table);
    if (keys.weightColumn() != null && keys.keyColumn() == null) {
      throw table.error(
          "weight-column", "a followed log's weights need their keys", "add key-column");
    }
    List<Path> archives = table.paths("rotated");
    List<Path> logs = table.paths("follow");
    if (logs.isEmpty() || Set.copyOf(logs).size() < logs.size()) {
      throw table.error("follow", "follow names no log, or one twice", "name each log once");
    }
    return logs.stream()
        .map(
            log ->
                new FlowSource(
                    "follow " + log,
                    position -> new LogFollower(log, archives, time, keys, position)))
        .toList();
  }
}
