package org.sepia.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.exports.ExportOptions;
import org.sepia.capture.internal.plain.NumberSyntax;
import org.sepia.cli.internal.output.Progress;
import org.sepia.cli.internal.output.RunReport;
import org.sepia.cli.internal.output.Terminal;
import org.sepia.federation.internal.edition.HashKey;
import org.sepia.federation.internal.edition.Term;
import org.sepia.inputpeer.internal.summary.HostCap;
import org.sepia.inputpeer.internal.summary.Summary;
import org.sepia.local.internal.InputFile;
import org.sepia.local.internal.InputFiles;
import org.sepia.local.internal.LocalJob;
import org.sepia.local.internal.loopback.LocalRun;
import org.sepia.mpc.Cost;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Job;
import org.sepia.protocol.Noise;
import org.sepia.protocol.Protocol;
import org.sepia.results.internal.text.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sepia run PROTOCOL}, for any protocol. */
@Command(abbreviateSynopsis = true, sortOptions = false, footerHeading = "%nExamples:%n")
final class ProtocolCommand implements Callable<Void> {
  private static final int LONGEST_RTT_MILLIS = 10_000;

  private final Protocol<?> protocol;
  private final ProtocolOptions ownOptions;
  private final Terminal terminal;
  private final NumberOptions numbers = new NumberOptions();

  @Parameters(
      paramLabel = "INPUT",
      arity = "1..*",
      description = "A file or a folder for each input peer: two or more.")
  List<Path> paths = new ArrayList<>();

  @Mixin KeyOptions keys = new KeyOptions();
  @Mixin TrafficOptions traffic = new TrafficOptions();

  @Mixin CaptureOptions capture = new CaptureOptions();

  @Option(
      names = "--max-events",
      paramLabel = "S",
      description = "Each peer submits only its S heaviest events (default: all).")
  @Nullable Integer maxEvents;

  @Option(
      names = {"--max-value", "--max-weight"},
      paramLabel = "N",
      description = "Cap each value or weight at N (default: the largest in the inputs).")
  @Nullable Long maxValue;

  @Option(
      names = "--privacy-peers",
      paramLabel = "M",
      description = "How many privacy peers compute (default: 3, or 4 if active).")
  @Nullable Integer givenPeers;

  @Option(
      names = "--security",
      paramLabel = "MODE",
      description =
          "passive (the default), or active: the privacy peers check the inputs and each other.")
  Security security = Security.PASSIVE;

  @Option(
      names = "--threshold",
      paramLabel = "T",
      description =
          "How many of them may collude (default and most: (M - 1) / 2, or (M - 1) / 3 and at most 3 if active).")
  @Nullable Integer threshold;

  @Option(
      names = "--verify",
      description = "The privacy peers check the inputs, as in a federation.")
  boolean verify;

  @Option(
      names = "--rtt",
      paramLabel = "MS",
      description = "Delay every link to this round-trip time, in milliseconds.")
  int rttMillis;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  private ProtocolCommand(Protocol<?> protocol, Terminal terminal) {
    this.protocol = protocol;
    this.ownOptions = new ProtocolOptions(protocol);
    this.terminal = terminal;
  }

  static CommandSpec of(Protocol<?> protocol, Terminal terminal) {
    ProtocolCommand command = new ProtocolCommand(protocol, terminal);
    CommandSpec spec = CommandSpec.forAnnotatedObject(command);
    if (protocol.acceptsSignedDecimals()) {
      spec.addMixin("numbers", CommandSpec.forAnnotatedObject(command.numbers));
    }
    command.ownOptions.describe(spec);
    return spec;
  }

  @Override
  public @Nullable Void call() throws BadInputException {
    checkOptions();
    ExportOptions exports = capture.exports();
    Job draft = terms(Job.of(paths.size(), Bounds.vector(1, 1)));
    boolean exactKeys = draft.isSet(Term.EXACT_KEYS);
    HostCap.Limit cap = HostCap.Limit.of(protocol, draft, 1).orElse(null);
    NumberSyntax syntax =
        protocol.acceptsSignedDecimals()
            ? new NumberSyntax(true, numbers.decimals)
            : NumberSyntax.COUNTS;
    List<InputFile> files =
        traffic.inputFiles(paths, keys.table(exactKeys), cap != null).stream()
            .map(file -> file.reading(exports).allowing(syntax).capping(cap))
            .toList();
    RunReport report;
    try (Progress progress = new Progress(terminal)) {
      LocalJob local = plan(files, progress);
      Job job =
          ownOptions.isGiven(HashKey.NAME) || cap != null ? local.job() : local.keyedByInputs();
      progress.show(() -> "Connecting " + (files.size() + privacyPeers()) + " peers");
      LocalRun<?> run =
          LocalRun.of(
              protocol,
              job,
              local.inputs(),
              Duration.ofMillis(rttMillis),
              federation -> progress.show(() -> activity(federation.cost())));
      report = new RunReport(protocol, job, run);
    }
    terminal.print(json ? report.json() : report.text());
    return null;
  }

  private static String activity(Cost spent) {
    return spent.equals(Cost.NONE) ? "Sharing the inputs" : "Computing: " + Text.cost(spent);
  }

  /** Reading can take minutes, so whatever does not depend on the data is refused before it. */
  private void checkOptions() throws BadInputException {
    if (paths.size() == 1) {
      throw new BadInputException(
          paths.get(0).toString(),
          "this is the only input peer, and the result would be its own data",
          "give two or more files or folders, one for each input peer");
    }
    OptionRange.check(
        "--privacy-peers", givenPeers, security.fewestPrivacyPeers(), Job.MAX_PRIVACY_PEERS);
    OptionRange.check("--threshold", threshold, 1, security.highestThreshold(privacyPeers()));
    OptionRange.check("--max-events", maxEvents, 1, Bounds.MAX_LENGTH);
    OptionRange.check("--max-value or --max-weight", maxValue, 1, 1L << 62);
    OptionRange.check("--decimals", numbers.decimals, 0, 18);
    OptionRange.check(
        "--min-value", numbers.minValue, 1 - (1L << 62), maxValue == null ? 1L << 62 : maxValue);
    OptionRange.check("--rtt", rttMillis, 0, LONGEST_RTT_MILLIS);
  }

  private LocalJob plan(List<InputFile> files, Progress progress) throws BadInputException {
    LocalJob.Limits limits = new LocalJob.Limits(maxEvents, maxValue, numbers.minValue);
    long heap = Runtime.getRuntime().maxMemory();
    Map<InputFile, Summary> summaries =
        new InputFiles(
                files,
                file -> progress.show(() -> "Reading " + file.path()),
                LocalJob.reducer(protocol, files.size(), limits, this::terms, heap))
            .read(protocol.accepts());
    summaries.values().forEach(summary -> summary.warnings().forEach(terminal::warn));
    LocalJob local = LocalJob.fit(protocol, summaries, limits, this::terms, heap);
    if (maxEvents != null && local.job().bounds().kind() == Input.Kind.VECTOR) {
      terminal.warn("--max-events has no effect, because the inputs are vectors.");
    }
    if (Noise.of(local.job()).isPresent()) {
      local
          .inputs()
          .forEach(
              (name, input) -> {
                if (!local.job().bounds().admits(input)) {
                  terminal.warn(
                      "The input of "
                          + name
                          + " is cut down to the bounds, which a result with noise does not show; see --max-value and --max-events.");
                }
              });
    }
    return local;
  }

  private int privacyPeers() {
    return Objects.requireNonNullElse(givenPeers, security.fewestPrivacyPeers());
  }

  private Job terms(Job job) {
    boolean active = security == Security.ACTIVE;
    Job given =
        ownOptions.apply(
            job.withPrivacyPeers(
                    privacyPeers(),
                    Objects.requireNonNullElse(
                        threshold, security.highestThreshold(privacyPeers())))
                .withVerification(verify || active)
                .withActiveSecurity(active));
    return Noise.of(given).isPresent() ? given.withVerification(true) : given;
  }
}
