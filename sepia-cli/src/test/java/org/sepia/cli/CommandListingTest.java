package org.sepia.cli;

import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Primitives;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.testsupport.Listing;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Every command, flag and argument that the parser takes. */
class CommandListingTest {
  @Test
  void theCommandsAreAsListed() throws Exception {
    Listing.named("commands.txt").check(lines("sepia", Sepia.model().getCommandSpec()));
  }

  private static List<String> lines(String path, CommandSpec command) {
    List<String> lines = new ArrayList<>();
    // What is required is in the command's own line, so that requiring more changes that line.
    String required =
        command.args().stream()
            .filter(ArgSpec::required)
            .map(arg -> arg instanceof OptionSpec option ? option.longestName() : "an argument")
            .sorted()
            .collect(joining(", "));
    lines.add(required.isEmpty() ? path : path + " (needs " + required + ")");
    for (OptionSpec option : command.options()) {
      for (String name : option.names()) {
        if (!option.inherited()) {
          lines.add(path + " " + name + value(option));
        }
        if (option.negatable()) {
          lines.add(path + " " + command.negatableOptionTransformer().makeNegative(name, command));
        }
      }
    }
    command
        .positionalParameters()
        .forEach(argument -> lines.add(path + " argument " + argument.index() + value(argument)));
    command
        .subcommands()
        .forEach((name, sub) -> lines.addAll(lines(path + " " + name, sub.getCommandSpec())));
    return lines;
  }

  private static String value(ArgSpec arg) {
    Class<?> type = Primitives.wrap(arg.auxiliaryTypes()[0]);
    if (type == Boolean.class) {
      return "";
    }
    return (Number.class.isAssignableFrom(type) ? " NUMBER" : " TEXT")
        + (arg.isMultiValue() ? "..." : "");
  }
}
