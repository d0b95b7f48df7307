package org.sepia.cli;

import com.google.common.base.Throwables;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.sepia.capture.internal.BadInputException;
import org.sepia.cli.internal.output.Terminal;
import org.sepia.daemon.internal.store.DamagedJournalException;
import org.sepia.mpc.ComputationException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The entry point, and the one place where a failure becomes a sentence and an exit status. */
@Command(
    name = "sepia",
    description = "Joint traffic statistics and event correlation, without sharing the data.",
    synopsisSubcommandLabel = "COMMAND",
    footerHeading = "%nExamples:%n",
    footer = {"  sepia demo", "  sepia run entropy --feature dst-port a.nfcapd b.nfcapd c.nfcapd"})
final class Sepia {
  private static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          PracticeCommand.class,
          KeygenCommand.class,
          FederationCommand.class,
          ExplainCommand.class,
          ApproveCommand.class,
          DeclineCommand.class,
          DistrustCommand.class,
          RunCommand.class,
          InspectCommand.class,
          SampleCommand.class,
          CaptureCommand.class,
          ClassifyCommand.class,
          CacheCommand.class,
          TlsScanCommand.class,
          PrivacyPeerCommand.class,
          InputPeerCommand.class,
          SubmitCommand.class,
          AskCommand.class,
          BackfillCommand.class,
          ReplayCommand.class,
          SummariseCommand.class,
          ResultsCommand.class,
          ReportCommand.class,
          AnomaliesCommand.class,
          SightingsCommand.class,
          PublishCommand.class,
          ForgetCommand.class,
          AuditCommand.class,
          StatusCommand.class,
          DoctorCommand.class,
          BenchCommand.class);

  private static final String LOG_LEVEL = "org.slf4j.simpleLogger.log.org.sepia";

  final Terminal terminal;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  boolean version;

  @Option(
      names = {"-v", "--verbose"},
      scope = ScopeType.INHERIT,
      description = "Show the stack trace of a failure, and the peers' log.")
  boolean verbose;

  private Sepia(Terminal terminal) {
    this.terminal = terminal;
  }

  /** Runs a command and exits with 0 if it is done, 1 if it failed, 2 on bad usage or input. */
  public static void main(String[] args) {
    HeapWatch.start();
    // Java cannot tell whether standard error is a terminal, so the launcher says.
    Terminal terminal =
        new Terminal(
            new FileOutputStream(FileDescriptor.out),
            System.err,
            Boolean.getBoolean("sepia.terminal"));
    System.exit(execute(terminal, args));
  }

  static int execute(Terminal terminal, String... args) {
    Sepia sepia = new Sepia(terminal);
    try {
      return sepia.dispatch(withHelpAsOption(args));
    } catch (CommandLine.ExecutionException e) {
      return sepia.report(Objects.requireNonNullElse(e.getCause(), e));
    } catch (RuntimeException | Error e) {
      return sepia.report(e);
    }
  }

  /** {@code sepia help run} is {@code sepia run --help}. */
  private static String[] withHelpAsOption(String[] args) {
    return args.length > 0 && args[0].equals("help")
        ? Stream.concat(Stream.of(args).skip(1), Stream.of("--help")).toArray(String[]::new)
        : args;
  }

  private int dispatch(String[] args) {
    List<String> words = List.of(args);
    verbose = words.contains("--verbose") || words.contains("-v"); // for a failure before parsing
    CommandLine line = commandLine(words::contains, terminal::warn);
    verbose = false;
    StringWriter usage = new StringWriter();
    line.setOut(new PrintWriter(usage)).setExpandAtFiles(false).setUsageHelpLongOptionsMaxWidth(24);
    CommandLine.ParseResult parsed = line.parseArgs(args);
    boolean daemon =
        parsed.hasSubcommand()
            && Foreground.COMMANDS.contains(parsed.subcommand().commandSpec().name());
    if (System.getProperty(LOG_LEVEL) == null) {
      System.setProperty(LOG_LEVEL, verbose ? "debug" : daemon ? "info" : "warn");
    }
    if (!daemon && !verbose) {
      // A submission also learns how earlier windows ended, which is for 'sepia results' to tell.
      System.getProperties()
          .putIfAbsent(LOG_LEVEL + ".inputpeer.internal.daemon.ResultRecorder", "error");
      // A local run throws what its privacy peers would log.
      System.getProperties().putIfAbsent(LOG_LEVEL + ".privacypeer", "error");
      System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.io.microraft", "off");
    }
    if (daemon) {
      Foreground.stampLog();
    }
    int status = new CommandLine.RunLast().execute(parsed);
    terminal.print(usage.toString());
    return status;
  }

  /** Every command with its options, for the manual and for shell completion. */
  static CommandLine model() {
    return new Sepia(new Terminal(OutputStream.nullOutputStream(), System.err, false))
        .commandLine(name -> true, fault -> {});
  }

  /**
   * Commands that are not wanted get a name and a description only. Reading all their options would
   * double the start-up.
   */
  private CommandLine commandLine(Predicate<String> wanted, Consumer<String> warn) {
    CommandLine line = new CommandLine(this);
    line.getCommandSpec().version(version());
    for (Class<?> type : COMMANDS) {
      Command command = type.getAnnotation(Command.class);
      CommandSpec outline = CommandSpec.create();
      outline.usageMessage().description(command.description());
      line.addSubcommand(command.name(), wanted.test(command.name()) ? type : outline);
    }
    if (wanted.test("run")) {
      RunCommand.addProtocols(
          Objects.requireNonNull(line.getSubcommands().get("run")), terminal, warn);
    }
    return line;
  }

  private static String version() {
    String number = Sepia.class.getPackage().getImplementationVersion();
    return "sepia "
        + Objects.requireNonNullElse(number, "(unpackaged)")
        + " on Java "
        + Runtime.version();
  }

  private int report(Throwable failure) {
    terminal.error(sentence(failure));
    if (verbose) {
      terminal.trace(failure);
    }
    boolean misuse =
        failure instanceof BadInputException
            || failure instanceof ParameterException
            || failure instanceof IllegalArgumentException
            || failure instanceof DamagedJournalException; // starting again would not help
    return misuse ? ExitCode.USAGE : ExitCode.SOFTWARE;
  }

  private static String sentence(Throwable failure) {
    if (failure instanceof ParameterException misuse) {
      return Misuse.sentence(misuse, Sepia::everyCommand);
    }
    if (Throwables.getRootCause(failure) instanceof OutOfMemoryError) {
      return HeapWatch.sentence();
    }
    boolean worded =
        failure instanceof BadInputException
            || failure instanceof IllegalArgumentException
            || failure instanceof ComputationException
            || failure instanceof UncheckedIOException;
    return worded && failure.getMessage() != null
        ? failure.getMessage()
        : "The run failed unexpectedly (" + failure + "); --verbose shows where.";
  }

  private static Map<String, CommandLine> everyCommand() {
    return model().getSubcommands();
  }
}
