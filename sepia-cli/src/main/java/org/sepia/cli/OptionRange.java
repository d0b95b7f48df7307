package org.sepia.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.exports.ExportOptions;
import org.sepia.cli.internal.output.Progress;
import org.sepia.cli.internal.output.RunReport;
import org.sepia.cli.internal.output.Terminal;
import org.sepia.cli.internal.output.Text;
import org.sepia.inputpeer.internal.summary.Summary;
import org.sepia.local.internal.InputFile;
import org.sepia.local.internal.InputFiles;
import org.sepia.local.internal.LocalJob;
import org.sepia.local.internal.loopback.LocalFederation;
import org.sepia.mpc.Cost;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Protocol;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The range of an option that takes a number. */
final class OptionRange {
  private OptionRange() {}

  /** Refuses a value outside the range, both ends included. An option that is left out passes. */
  static void check(String option, @Nullable Number value, long min, long max)
      throws BadInputException {
    if (value != null && (value.longValue() < min || value.longValue() > max)) {
      throw new BadInputException(
          "Option " + option,
          value + " is too " + (value.longValue() < min ? "low" : "high"),
          min == max ? "give " + min : "give a number from " + min + " to " + max);
    }
  }
}
