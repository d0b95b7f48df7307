package org.sepia.cli;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.config.Spelling;
import picocli.CommandLine;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Words a command line that does not parse, with what it may have meant. */
final class Misuse {
  private Misuse() {}

  /** The commands in {@code everything} have their subcommands, and cost time to read. */
  static String sentence(ParameterException misuse, Supplier<Map<String, CommandLine>> everything) {
    CommandSpec command = misuse.getCommandLine().getCommandSpec();
    String see = "see '" + command.qualifiedName() + " --help'.";
    if (misuse instanceof UnmatchedArgumentException unmatched) {
      String word = unmatched.getUnmatched().get(0);
      if (!command.subcommands().isEmpty()) {
        return unknownCommand(
            command, word, command.parent() == null ? everything.get() : Map.of());
      }
      return unmatched.isUnknownOption()
          ? unknownOption(command, word, see)
          : "%s is one word too many; put a value with spaces in quotes, or %s"
              .formatted(BadInputException.quote(word), see);
    }
    if (!command.subcommands().isEmpty()) {
      return "A %s is missing; give one of %s, or %s"
          .formatted(noun(command), String.join(", ", command.subcommands().keySet()), see);
    }
    if (misuse instanceof MissingParameterException missing && !missing.getMissing().isEmpty()) {
      ArgSpec first = missing.getMissing().get(0);
      if (first.isPositional()) {
        return "%s is missing. %s"
            .formatted(first.paramLabel(), String.join(" ", first.description()));
      }
    }
    return misuse.getMessage() + "; " + see;
  }

  private static String unknownCommand(
      CommandSpec command, String word, Map<String, CommandLine> everything) {
    String cause = "%s is not a %s; ".formatted(BadInputException.quote(word), noun(command));
    Optional<String> meant =
        everything.entrySet().stream()
            .filter(other -> other.getValue().getSubcommands().containsKey(word))
            .findFirst()
            .map(other -> other.getKey() + " " + word)
            .or(() -> Spelling.nearest(word, command.subcommands().keySet()))
            .or(() -> Spelling.nearest("--" + word, command.optionsMap().keySet()));
    if (meant.isPresent()) {
      return cause + "try '%s %s'.".formatted(command.qualifiedName(), meant.get());
    }
    boolean maybePlugIn = isRun(command) && word.matches("[a-z][a-z0-9-]*");
    return cause
        + "start with one of %s.".formatted(String.join(", ", command.subcommands().keySet()))
        + (maybePlugIn
            ? " A plug-in's jar must be in plugins/ or SEPIA_PLUGINS, and name its class in"
                + " META-INF/services/org.sepia.protocol.Protocol."
            : "");
  }

  private static String unknownOption(CommandSpec command, String word, String see) {
    String name = word.replaceFirst("=.*", "");
    List<String> names =
        command.optionsMap().keySet().stream().filter(each -> each.startsWith("--")).toList();
    return "There is no option %s; %s"
        .formatted(
            BadInputException.quote(name),
            Spelling.nearest(name, names).map(near -> "try " + near + ", or ").orElse("") + see);
  }

  private static boolean isRun(CommandSpec command) {
    return command.name().equals("run");
  }

  private static String noun(CommandSpec command) {
    return isRun(command) ? "protocol" : "command";
  }
}
