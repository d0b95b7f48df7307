package org.sepia.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.ParentCommand;

/** {@code sepia federation}, whose subcommands write, pass on and check the federation file. */
@Command(
    name = "federation",
    description = "Write, change, pass on and check the federation file.",
    subcommands = {
      FederationInitCommand.class,
      FederationAddCommand.class,
      FederationRemoveCommand.class,
      FederationNextCommand.class,
      FederationProposeCommand.class,
      FederationFetchCommand.class,
      FederationCheckCommand.class,
      FederationDiffCommand.class
    },
    synopsisSubcommandLabel = "COMMAND",
    footerHeading = "%nExamples:%n",
    footer = {
      "  sepia federation init exchange cards/*.card",
      "  sepia federation add --job ports protocol=entropy feature=dst-port",
      "  sepia federation check"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class FederationCommand {
  static final String FILE = "federation.toml";

  @ParentCommand Sepia sepia;
}
