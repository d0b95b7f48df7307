package org.sepia.cli;

import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.FederationDraft;
import org.sepia.federation.internal.config.Values;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.internal.check.CoreLimits;
import picocli.CommandLine.Option;

/** The options for a federation's format, threshold and clock. */
final class SettingOptions {
  @Option(names = "--window", paramLabel = "TIME", description = "A window's length, such as 5m.")
  @Nullable String window;

  @Option(
      names = "--threshold",
      paramLabel = "T",
      description = "How many privacy peers may collude.")
  @Nullable Integer threshold;

  @Option(
      names = "--security",
      paramLabel = "MODE",
      description =
          "passive, or active: up to T of 3T + 1 privacy peers may cheat. When it changes, input peers approve each job again.")
  @Nullable Security security;

  @Option(
      names = "--deadline",
      paramLabel = "TIME",
      description = "How long after a window's end to wait for submissions.")
  @Nullable String deadline;

  @Option(
      names = "--keep-shares",
      paramLabel = "TIME",
      description = "How long after it shares are deleted, whatever the outcome.")
  @Nullable String keepShares;

  @Option(
      names = "--keep-results",
      paramLabel = "TIME",
      description = "How long after it privacy peers hand out results.")
  @Nullable String keepResults;

  @Option(
      names = "--format",
      paramLabel = "N",
      description =
          "The file's format: 2, or 1 while a member runs SEPIA 1.0.0. When it changes, input peers approve each job again.")
  @Nullable Integer format;

  void apply(FederationDraft draft) {
    if (format != null) {
      if (format < 1 || format > CoreLimits.LATEST_FORMAT) {
        throw new ConfigException(
            "Option --format",
            "this version of SEPIA has no format " + format,
            "give a number from 1 to " + CoreLimits.LATEST_FORMAT);
      }
      draft.set("format", format.toString());
    }
    if (threshold != null) {
      draft.set("threshold", threshold.toString());
    }
    if (security != null) {
      draft.setActive(security == Security.ACTIVE);
    }
    apply(draft, "window", window);
    apply(draft, "deadline", deadline);
    apply(draft, "keep-shares", keepShares);
    apply(draft, "keep-results", keepResults);
  }

  private static void apply(FederationDraft draft, String key, @Nullable String duration) {
    if (duration != null) {
      draft.set(key, Timing.spell(Values.duration("Option --" + key, duration)));
    }
  }
}
