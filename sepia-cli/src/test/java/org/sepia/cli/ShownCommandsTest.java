package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.sepia.cli.Invocation.sepia;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.sepia.capture.internal.BadInputException;
import picocli.CommandLine;

/**
 * Runs each command that the manual or a help text shows. One that names a new file needs it in the
 * {@link ExampleFolder}.
 */
@Order(1) // the longest class, which would otherwise end alone
class ShownCommandsTest {
  /** The only commands that are parsed and not run, with the reason. */
  private static final Map<String, String> NOT_RUN =
      Map.ofEntries(
          Map.entry("privacy-peer", "runs until it is stopped"),
          Map.entry("practice", "runs until it is stopped"),
          Map.entry("input-peer", "runs until it is stopped"),
          Map.entry("summarise", "runs until it is stopped"),
          Map.entry("submit --window", "needs a running federation"),
          Map.entry("ask", "needs a running federation"),
          Map.entry("capture --interface", "needs privileges"),
          Map.entry("sample --interface", "needs privileges"),
          Map.entry("inspect --listen", "needs an address of this host, and a minute"),
          Map.entry("bench", "takes long"),
          Map.entry("demo", "takes long"));

  /** Those that exit with 1 because no daemon is running, with how they say so. */
  private static final Map<String, String> FIND_NO_DAEMON =
      Map.of("status", "\"running\":false", "doctor", "Nothing listens at");

  private static List<ShownCommand> shown;
  private static ExampleFolder examples;
  private static CommandProcess process;

  @BeforeAll
  static void furnish(@TempDir Path root) throws Exception {
    shown = collect();
    examples = new ExampleFolder(root);
    process = new CommandProcess(examples.folder());
  }

  @AfterAll
  static void leave() throws IOException {
    process.close();
    examples.close();
  }

  static Stream<String> commands() throws BadInputException {
    return withSubcommands(Sepia.model()).map(line -> line.getCommandSpec().qualifiedName());
  }

  private static Stream<CommandLine> withSubcommands(CommandLine line) {
    return Stream.concat(
        Stream.of(line),
        line.getSubcommands().values().stream().flatMap(ShownCommandsTest::withSubcommands));
  }

  private static Stream<ShownCommand> examplesOf(String command) {
    return ShownCommand.in(examplesText(command));
  }

  private static String examplesText(String command) {
    String help = sepia(command.substring("sepia".length()) + " --help").text();
    return help.replaceFirst("(?s).*?(\nExamples?:\n|\\z)", "");
  }

  static Stream<ShownCommand> shown() {
    return shown.stream();
  }

  private static List<ShownCommand> collect() throws Exception {
    return Stream.concat(
            ReportPage.all().stream()
                // Its commands build on each other, and examples/federation/tutorial runs them in
                // order.
                .filter(page -> !page.file().endsWith("tutorial.md"))
                .flatMap(ReportPage::codeBlocks)
                .flatMap(ShownCommand::in),
            commands().flatMap(ShownCommandsTest::examplesOf))
        .distinct()
        .toList();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("commands")
  void everyHelpHasAnExampleOfItsCommand(String command) {
    assertThat(examplesOf(command))
        .as(command)
        .anyMatch(example -> (example + " ").contains(command + " "));
    assertThat(examplesText(command).lines())
        .as("an example that is wrapped cannot be pasted")
        .allMatch(line -> line.startsWith("  "));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("shown")
  void aShownCommandWorks(ShownCommand command) throws Exception {
    examples.prepareFor(command);
    List<String> arguments = command.arguments(examples.folder());
    if (NOT_RUN.keySet().stream().anyMatch(command::is) || passesAnEditionOn(command)) {
      CommandLine model = Sepia.model();
      assertThatCode(() -> model.parseArgs(arguments.toArray(String[]::new)))
          .as(command.toString())
          .doesNotThrowAnyException();
      return;
    }
    String piped = command.before().startsWith("tcpdump") ? "trace.pcap" : "";
    Invocation run = process.run(new CommandProcess.Request(arguments, piped, command.plugins()));
    String complaint = FIND_NO_DAEMON.get(arguments.get(0));
    assertThat(run.status()).as("%s%n%s", command, run.err()).isEqualTo(complaint == null ? 0 : 1);
    assertThat(run.out()).as(command.toString()).isNotBlank();
    if (complaint != null) {
      assertThat(run.out()).contains(complaint);
    }
  }

  /** These need a running federation too, which {@link EditionTravelTest} has. */
  private static boolean passesAnEditionOn(ShownCommand command) {
    return command.is("federation propose")
        || command.is("federation --propose")
        || (command.is("federation fetch")
            && command.words().stream().noneMatch(word -> word.endsWith(".toml")));
  }

  @Test
  void everyExceptionIsStillNeeded() {
    assertThat(Stream.concat(NOT_RUN.keySet().stream(), FIND_NO_DAEMON.keySet().stream()))
        .allMatch(pattern -> shown.stream().anyMatch(command -> command.is(pattern)));
  }

  @Test
  void aPeersFolderOnAHostIsThatOfItsSystemdUnit() throws Exception {
    Path units = ReportPage.ROOT.resolve("distribution/src/main/archive/share/sepia/systemd");
    List<String> homes = new ArrayList<>();
    for (String role : List.of("input-peer", "privacy-peer")) {
      String unit = Files.readString(units.resolve("sepia-" + role + ".service"));
      ShownCommand.in(unit.replace("ExecStart=", ""))
          .forEach(start -> start.valueOf("--config").forEach(homes::add));
    }
    assertThat(
            shown()
                .flatMap(command -> Stream.of("--config", "-c", "--dir").flatMap(command::valueOf))
                .filter(path -> path.startsWith("/")))
        .hasSameElementsAs(homes);
  }

  /** Prose, tables and synopses hold parts of commands, which cannot be run. */
  @Test
  void theCommandsAndOptionsThatProseNamesExist() throws Exception {
    CommandLine model = Sepia.model();
    assertThat(ReportPage.all().stream().flatMap(ReportPage::codeSpans).flatMap(ShownCommand::in))
        .isNotEmpty()
        .allSatisfy(mention -> assertThat(unknownWords(model, mention)).isEmpty());
  }

  private static List<String> unknownWords(CommandLine model, ShownCommand mention) {
    List<String> unknown = new ArrayList<>();
    CommandLine command = model;
    for (String written : mention.words()) {
      String word = written.replaceAll("[\\[\\]()]", "");
      if (command.getSubcommands().containsKey(word)) {
        command = command.getSubcommands().get(word);
      } else if (word.startsWith("--")) {
        if (withSubcommands(command).noneMatch(line -> hasOption(line, word))) {
          unknown.add(word);
        }
      } else if (!command.getSubcommands().isEmpty() && written.matches("[a-z-]+")) {
        unknown.add(word);
      }
    }
    return unknown;
  }

  private static boolean hasOption(CommandLine line, String name) {
    return line.getCommandSpec().optionsMap().containsKey(name)
        || line.getCommandSpec().negatedOptionsMap().containsKey(name);
  }

  @Test
  void aCommandIsFoundWhereverItStandsOnItsLine() {
    String lines =
        """
        ./sepia run sum --filter 'dst port 22' \\
          a b    # a comment
        tcpdump -w - | sepia capture --read - | head
        nfcapd -x 'sepia submit %d/%f'
        sudo ln -s /opt/sepia/bin/sepia sepia
        """;
    assertThat(ShownCommand.in(lines).map(ShownCommand::words))
        .containsExactly(
            List.of("run", "sum", "--filter", "dst port 22", "a", "b"),
            List.of("capture", "--read", "-"),
            List.of("submit", "%d/%f"));
  }
}
