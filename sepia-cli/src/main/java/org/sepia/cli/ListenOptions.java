package org.sepia.cli;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.collector.CollectorReader;
import org.sepia.capture.internal.collector.CollectorSettings;
import org.sepia.capture.internal.exports.ExportOptions;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.source.Inspection;
import org.sepia.federation.internal.config.Values;
import picocli.CommandLine.Option;

/** The options with which {@code sepia inspect} is a collector for a while. */
final class ListenOptions {
  @Option(
      names = "--listen",
      paramLabel = "ADDRESS",
      description = "In place of files, collect flow exports on a UDP port: 192.0.2.10:2055.")
  String address = "";

  @Option(names = "--for", paramLabel = "TIME", description = "How long to listen (default: 10s).")
  @Nullable String length;

  @Option(
      names = "--exporters",
      paramLabel = "PREFIXES",
      split = ",",
      description = "Whom to listen to (default: anyone).")
  List<String> exporters = new ArrayList<>();

  void checkAgainst(List<Path> files) throws BadInputException {
    if (files.isEmpty() && address.isEmpty()) {
      throw new BadInputException(
          "Command inspect", "no FILE is given", "name one, or give --listen with an address");
    }
    if (!files.isEmpty() && (!address.isEmpty() || length != null || !exporters.isEmpty())) {
      throw new BadInputException(
          "Options --listen, --for and --exporters",
          "these do not go with files",
          "leave out one or the other");
    }
  }

  Inspection inspect(ExportOptions options) throws BadInputException {
    List<Prefix> allowed = new ArrayList<>();
    for (String text : exporters.isEmpty() ? List.of("0.0.0.0/0", "::/0") : exporters) {
      allowed.add(Prefix.parse(text));
    }
    CollectorSettings listening =
        new CollectorSettings(
            CollectorSettings.parseAddress("Option --listen", address), allowed, options);
    Duration time = Values.duration("Option --for", Objects.requireNonNullElse(length, "10s"));
    try (CollectorReader collected = new CollectorReader(listening, time, Clock.systemUTC())) {
      return Inspection.of(collected);
    }
  }
}
