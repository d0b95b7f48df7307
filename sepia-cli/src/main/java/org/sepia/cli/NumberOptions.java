package org.sepia.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a protocol that takes negative numbers and decimals. */
final class NumberOptions {
  @Option(
      names = "--decimals",
      paramLabel = "D",
      description =
          "Round values to D decimal places, a half to the even digit (default: as many as the inputs have, up to 9).")
  @Nullable Integer decimals;

  @Option(
      names = "--min-value",
      paramLabel = "N",
      description = "Raise each value to at least N (default: the smallest in the inputs, or 0).")
  @Nullable Long minValue;
}
