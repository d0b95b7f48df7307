package org.sepia.cli;

import static com.google.common.base.Preconditions.checkArgument;

import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.config.Values;
import org.sepia.results.internal.analysis.Detector;
import picocli.CommandLine.Option;

/** The options that choose how anomalies are found. */
final class DetectorOptions {
  @Option(
      names = "--detector",
      paramLabel = "NAME",
      description =
          "daily (default), which knows the daily cycle, or paper: mean and 3 standard deviations.")
  String detector = "daily";

  @Option(
      names = "--training",
      paramLabel = "DURATION",
      description = "How long the paper's detector learns (default: 4d).")
  @Nullable String training;

  Detector chosen() {
    if (detector.equals("paper")) {
      return training == null
          ? Detector.paper()
          : new Detector.Paper(Values.duration("--training", training));
    }
    checkArgument(
        detector.equals("daily"),
        "There is no detector %s; use daily or paper.",
        BadInputException.quote(detector));
    checkArgument(training == null, "--training goes with --detector paper.");
    return Detector.daily();
  }
}
