package org.sepia.cli;

import java.util.HashMap;
import java.util.Map;
import java.util.ServiceConfigurationError;
import org.sepia.capture.internal.BadInputException;
import org.sepia.cli.internal.output.Terminal;
import org.sepia.federation.internal.config.InstalledProtocols;
import org.sepia.protocol.Protocol;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code sepia run}, with a subcommand for each protocol on the class path. */
@Command(
    name = "run",
    description =
        "Compute one window on this machine, with each input as an input peer and TLS between all"
            + " peers.",
    synopsisSubcommandLabel = "PROTOCOL",
    commandListHeading = "Protocols:%n",
    footerHeading = "%nExamples:%n",
    footer = {"  sepia run sum a.csv b.csv c.csv", "  sepia run correlate --help"})
final class RunCommand {
  private static final String REMEDY = "rebuild it, or take it out of plugins/ or SEPIA_PLUGINS";

  private RunCommand() {}

  static void addProtocols(CommandLine run, Terminal terminal) throws BadInputException {
    Map<String, String> owners = new HashMap<>();
    try {
      for (Protocol<?> protocol : InstalledProtocols.load()) {
        add(run, protocol, terminal, owners);
      }
    } catch (ServiceConfigurationError | LinkageError e) {
      String cause = e.getCause() == null ? "" : ": " + e.getCause();
      throw broken(
          "A plug-in",
          "it cannot be loaded (" + e.getMessage() + cause + ")",
          "check that META-INF/services names a public class with its package, " + REMEDY,
          e);
    }
  }

  private static void add(
      CommandLine run, Protocol<?> protocol, Terminal terminal, Map<String, String> owners)
      throws BadInputException {
    String owner = protocol.getClass().getName();
    String plugIn = "Plug-in " + owner;
    try {
      String name = protocol.name();
      if (!name.matches("[a-z][a-z0-9-]*")) {
        throw new BadInputException(
            plugIn,
            "its name " + BadInputException.quote(name) + " cannot be a command",
            "use lower-case letters, digits and hyphens");
      }
      String first = owners.putIfAbsent(name, owner);
      if (first != null) {
        throw new BadInputException(
            plugIn, "the name " + name + " is taken by " + first, "rename or remove one of them");
      }
      run.addSubcommand(name, ProtocolCommand.of(protocol, terminal));
    } catch (CommandLine.DuplicateOptionAnnotationsException e) {
      throw new BadInputException(
          plugIn,
          "one of its options has the name of another (" + e.getMessage() + ")",
          "rename it");
    } catch (RuntimeException | LinkageError e) {
      throw broken(plugIn, "it fails to describe itself (" + e + ")", REMEDY, e);
    }
  }

  private static BadInputException broken(
      String plugIn, String cause, String remedy, Throwable failure) {
    BadInputException broken = new BadInputException(plugIn, cause, remedy);
    broken.initCause(failure);
    return broken;
  }
}
