package org.sepia.inputpeer.internal.summary;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.exports.ExportOptions;
import org.sepia.capture.internal.log.LogTime;
import org.sepia.capture.internal.source.Format;
import org.sepia.capture.internal.source.Source;
import org.sepia.protocol.Input;

/**
 * What one input peer has to share for one window.
 *
 * @param labels the names of the vector's positions, or empty if they have none
 * @param warnings sentences on what was left out or inferred. They describe private data, so they
 *     are for the peer's own operator.
 */
public record Summary(Input input, List<String> labels, List<String> warnings) {
  public Summary {
    labels = List.copyOf(labels);
    warnings = List.copyOf(warnings);
  }

  /** Summarises a file, or the files in and below a folder added up, as a vector or as events. */
  public static Summary read(Path input, Input.Kind kind, Settings settings)
      throws BadInputException {
    return read(input, kind, settings, null);
  }

  /** The same, but given options it reads captures as the exports in them. */
  public static Summary read(
      Path input, Input.Kind kind, Settings settings, @Nullable ExportOptions exports)
      throws BadInputException {
    return settings.feature() == null
        ? readPlain(input, kind, settings)
        : readTraffic(input, kind, settings, exports);
  }

  private static Summary readPlain(Path input, Input.Kind kind, Settings settings)
      throws BadInputException {
    PlainSummary summary = new PlainSummary(kind);
    for (Path file : Source.filesOf(input)) {
      try (Source source = Source.open(file)) {
        if (source.format() != Format.PLAIN) {
          throw new BadInputException(
              source.name(),
              "this is traffic (" + source.formatName() + "), and no feature says what to count",
              "add --feature with " + FeatureNames.NAMES);
        }
        if (settings.filter() != null || settings.count() != Count.FLOWS) {
          throw notTraffic(source, settings.filter() != null ? "--filter" : "--count");
        }
        summary.add(source.name(), source.plain());
      }
    }
    return summary.finish();
  }

  private static Summary readTraffic(
      Path input, Input.Kind kind, Settings settings, @Nullable ExportOptions exports)
      throws BadInputException {
    TrafficSummary summary = new TrafficSummary(settings, kind);
    for (Path file : Source.filesOf(input)) {
      try (Source source = Source.open(file)) {
        if (source.isEmpty() && settings.count().isOfAlerts()) {
          continue; // the log of an IDS that has raised none
        }
        if (source.isEmpty()) {
          throw new BadInputException(
              source.name() + ", byte 0",
              "the file is empty, and even a flow file without flows has a header",
              "copy it again or leave it out");
        }
        if (source.format() == Format.PLAIN) {
          throw notTraffic(source, "--feature");
        }
        settings.checkFoundIn(source, exports != null);
        summary.addAll(
            settings.count() == Count.HANDSHAKES
                ? source.handshakes(settings.context().trust())
                : source.flows(LogTime.local(), exports));
      }
    }
    return summary.finish(input.toString());
  }

  private static BadInputException notTraffic(Source source, String option) {
    return new BadInputException(
        source.name(),
        option + " applies to traffic, and this file is in no known flow format",
        "give flow files, or leave out " + option + " for a plain vector or table");
  }
}
