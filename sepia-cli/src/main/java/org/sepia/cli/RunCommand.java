package org.sepia.cli;

import com.google.common.collect.Multimaps;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.sepia.capture.internal.BadInputException;
import org.sepia.cli.internal.output.Terminal;
import org.sepia.federation.internal.config.InstalledProtocols;
import org.sepia.protocol.Protocol;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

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

  /** A faulty plug-in costs only its own command. One that has none is a warning. */
  static void addProtocols(CommandLine run, Terminal terminal, Consumer<String> warn) {
    InstalledProtocols installed = InstalledProtocols.load();
    for (String fault : installed.faults()) {
      warn.accept(
          "A plug-in cannot be loaded (%s); check that META-INF/services names a public class with its package, %s."
              .formatted(fault, REMEDY));
    }
    Multimaps.index(installed.protocols(), Protocol::name)
        .asMap()
        .forEach(
            (name, named) -> {
              if (!name.matches("[a-z][a-z0-9-]*")) {
                warn.accept(
                    "%s: its name %s cannot be a command; use lower-case letters, digits and hyphens."
                        .formatted(plugIn(named.iterator().next()), BadInputException.quote(name)));
                return;
              }
              try {
                add(run, name, List.copyOf(named), terminal);
              } catch (BadInputException fault) {
                if (run.getSubcommands().containsKey(name)) {
                  run.getCommandSpec().removeSubcommand(name);
                }
                run.addSubcommand(name, refusing(fault));
              }
            });
  }

  private static void add(CommandLine run, String name, List<Protocol<?>> named, Terminal terminal)
      throws BadInputException {
    Protocol<?> protocol = named.get(named.size() - 1);
    String plugIn = plugIn(protocol);
    if (named.size() > 1) {
      throw new BadInputException(
          plugIn,
          "the name " + name + " is taken by " + named.get(0).getClass().getName(),
          "rename or remove one of them");
    }
    try {
      Optional<String> reserved = ProtocolOptions.reserved(protocol);
      if (reserved.isPresent()) {
        throw new BadInputException(
            plugIn,
            "its option " + reserved.get() + " is one that 'sepia run' has itself",
            "rename it");
      }
      run.addSubcommand(name, ProtocolCommand.of(protocol, terminal));
    } catch (CommandLine.DuplicateOptionAnnotationsException e) {
      throw new BadInputException(
          plugIn,
          "one of its options has the name of another (" + e.getMessage() + ")",
          "rename it");
    } catch (RuntimeException | LinkageError e) {
      BadInputException broken =
          new BadInputException(plugIn, "it fails to describe itself (" + e + ")", REMEDY);
      broken.initCause(e);
      throw broken;
    }
  }

  private static String plugIn(Protocol<?> protocol) {
    return "Plug-in " + protocol.getClass().getName();
  }

  /** A command that says what is wrong with its plug-in, whatever it is given. */
  private static CommandSpec refusing(BadInputException fault) {
    Callable<Void> refusal =
        () -> {
          throw fault;
        };
    CommandSpec spec = CommandSpec.wrapWithoutInspection(refusal);
    spec.parser().unmatchedArgumentsAllowed(true);
    spec.usageMessage().description(ProtocolOptions.literal(String.valueOf(fault.getMessage())));
    return spec;
  }
}
