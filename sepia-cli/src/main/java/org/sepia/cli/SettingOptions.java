package org.sepia.cli;

import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.config.FederationDraft;
import org.sepia.federation.internal.config.Values;
import picocli.CommandLine.Option;

/** The options for a federation's threshold and clock. */
final class SettingOptions {
  @Option(names = "--window", paramLabel = "TIME", description = "A window's length, such as 5m.")
  @Nullable String window;

  @Option(
      names = "--threshold",
      paramLabel = "T",
      description = "How many privacy peers may collude.")
  @Nullable Integer threshold;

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

  void apply(FederationDraft draft) {
    if (threshold != null) {
      draft.set("threshold", threshold.toString());
    }
    apply(draft, "window", window);
    apply(draft, "deadline", deadline);
    apply(draft, "keep-shares", keepShares);
    apply(draft, "keep-results", keepResults);
  }

  private static void apply(FederationDraft draft, String key, @Nullable String duration) {
    if (duration != null) {
      draft.set(key, Values.spell(Values.duration("Option --" + key, duration)));
    }
  }
}
