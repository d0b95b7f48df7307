package org.sepia.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of the commands that can propose the edition that they make. */
final class ProposeOption {
  @Option(
      names = "--propose",
      paramLabel = "DIR",
      description =
          "Make the change the next edition, and hand it to the privacy peers in the name of the peer in this folder.")
  @Nullable Path config;
}
