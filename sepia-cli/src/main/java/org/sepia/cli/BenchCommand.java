package org.sepia.cli;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.cli.internal.output.Progress;
import org.sepia.local.internal.Operation;
import org.sepia.local.internal.OperationBenchmark;
import org.sepia.local.internal.loopback.LocalFederation;
import org.sepia.local.internal.loopback.LocalRun;
import org.sepia.protocol.Job;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.text.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia bench}. */
@Command(
    name = "bench",
    description = {
      "Time an operation among privacy peers over TLS on loopback.",
      "Randomness is included, a warm-up is not, and the answers are checked. The median of "
          + OperationBenchmark.PASSES
          + " passes is shown."
    },
    footerHeading = "%nExample:%n",
    footer = "  sepia bench less-than --privacy-peers 5 --json")
@SuppressWarnings("NullAway.Init") // picocli sets the parent and the operation
final class BenchCommand implements Callable<Void> {
  private static final Duration LONGEST_WARM_UP = Duration.ofSeconds(15);
  private static final int MAX_COUNT = 200_000_000;

  private record Figures(
      String operation,
      int privacyPeers,
      int count,
      double seconds,
      double operationsPerSecond,
      double bytesPerOperation,
      double multiplicationsPerOperation,
      long rounds) {}

  @ParentCommand Sepia sepia;

  @Parameters(paramLabel = "OPERATION", description = "One of ${COMPLETION-CANDIDATES}.")
  Operation operation;

  @Option(
      names = "--privacy-peers",
      paramLabel = "M",
      description = "How many (default: 3, or 4 if active).")
  @Nullable Integer givenPeers;

  @Option(
      names = "--security",
      paramLabel = "MODE",
      description = "passive (the default), or active: the peers check each other.")
  Security security = Security.PASSIVE;

  @Option(names = "--count", paramLabel = "N", description = "Operations in a pass; rows for sort.")
  @Nullable Integer count;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public @Nullable Void call() throws BadInputException {
    boolean active = security == Security.ACTIVE;
    int fewest = security.fewestPrivacyPeers();
    int privacyPeers = givenPeers != null ? givenPeers : fewest;
    OptionRange.check("--privacy-peers", privacyPeers, fewest, Job.MAX_PRIVACY_PEERS);
    int threshold = security.highestThreshold(privacyPeers);
    OptionRange.check("--count", count, 1, MAX_COUNT);
    int n = count != null ? count : operation.defaultCount(privacyPeers);
    long needed = OperationBenchmark.memory(operation, privacyPeers, n);
    if (needed > Runtime.getRuntime().maxMemory()) {
      throw new BadInputException(
          "--count " + n,
          "the operands and results of all privacy peers need about " + Text.bytes(needed),
          "lower it, or set SEPIA_JAVA_OPTS=-Xmx" + ((needed * 3 / 2) >> 20) + "m");
    }
    OperationBenchmark.Pass pass;
    try (Progress progress = new Progress(sepia.terminal);
        LocalFederation federation =
            LocalFederation.start(LocalRun.withoutInputs(privacyPeers, threshold))) {
      progress.show(() -> "Timing " + operation + ": " + Text.cost(federation.cost()));
      pass = OperationBenchmark.run(federation, operation, n, active, LONGEST_WARM_UP);
    }
    Figures figures =
        new Figures(
            operation.toString(),
            privacyPeers,
            n,
            pass.seconds(),
            n / pass.seconds(),
            (double) pass.cost().bytes() / n,
            (double) pass.cost().multiplications() / n,
            pass.cost().rounds());
    sepia.terminal.print(json ? Json.line(figures) : Text.of(figures));
    return null;
  }
}
