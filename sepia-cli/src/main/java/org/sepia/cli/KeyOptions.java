package org.sepia.cli;

import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.plain.TableOptions;
import picocli.CommandLine.Option;

/** The options that say where in a file the keys are. */
final class KeyOptions {
  @Option(
      names = "--key-column",
      paramLabel = "C",
      description = "The column of a table that holds the keys, by name or from 1.")
  @Nullable String keyColumn;

  @Option(
      names = "--weight-column",
      paramLabel = "C",
      description = "The column that holds their weights.")
  @Nullable String weightColumn;

  TableOptions table(boolean exactKeys) {
    return new TableOptions(exactKeys, keyColumn, weightColumn);
  }
}
