package org.sepia.cli;

import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.plain.KeyPattern;
import org.sepia.capture.internal.plain.TableOptions;
import picocli.CommandLine.Option;

/** The options that say where in a file the keys are. */
final class KeyOptions {
  @Option(
      names = "--key-column",
      paramLabel = "C",
      description =
          "The column of a table that holds the keys, by name or from 1; or a field of JSON lines, as in dns.rrname.")
  @Nullable String keyColumn;

  @Option(
      names = "--weight-column",
      paramLabel = "C",
      description = "The column or field that holds their weights.")
  @Nullable String weightColumn;

  @Option(
      names = "--pattern",
      paramLabel = "REGEX",
      description =
          "Read the lines of a text log that match. The group named key is the key; weight and time are optional.")
  @Nullable String pattern;

  TableOptions table(boolean exactKeys) throws BadInputException {
    if (pattern == null) {
      return new TableOptions(exactKeys, keyColumn, weightColumn);
    }
    if (keyColumn != null || weightColumn != null) {
      throw new BadInputException(
          "Option --pattern",
          "it does not go with --key-column or --weight-column",
          "name its groups key and weight");
    }
    return new TableOptions(exactKeys, null, null, KeyPattern.compile("Option --pattern", pattern));
  }
}
