package org.sepia.cli;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.exports.ExportOptions;
import picocli.CommandLine.Option;

/** The options that say how flow exports are read. */
final class CaptureOptions {
  @Option(
      names = "--exports",
      description =
          "Read captures as the NetFlow, IPFIX or sFlow datagrams in them, not as packets.")
  boolean exports;

  @Option(
      names = "--sampling-rate",
      paramLabel = "[EXPORTER=]N",
      description =
          "Of exports: the rate where none is announced, or one exporter's whatever it announces. Repeatable.")
  List<String> rates = new ArrayList<>();

  @Option(
      names = "--direction",
      paramLabel = "WAY",
      description = "Of exports: keep what was metered on ingress, egress or both (the default).")
  String direction = "both";

  ExportOptions options() throws BadInputException {
    return ExportOptions.parse(
        "Option --sampling-rate",
        rates,
        ExportOptions.Direction.parse("Option --direction", direction));
  }

  /** For files; null if captures are read as packets. */
  @Nullable ExportOptions exports() throws BadInputException {
    ExportOptions options = options();
    if (!exports && !options.equals(ExportOptions.DEFAULT)) {
      throw new BadInputException(
          rates.isEmpty() ? "Option --direction" : "Option --sampling-rate",
          "this applies only to flow exports",
          "add --exports, or leave it out");
    }
    return exports ? options : null;
  }
}
