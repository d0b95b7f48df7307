package org.sepia.cli;

import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.scan.ScanLimits;
import org.sepia.capture.internal.scan.ScanTarget;
import org.sepia.capture.internal.scan.TlsScan;
import org.sepia.capture.internal.tls.TrustStore;
import org.sepia.cli.internal.output.Progress;
import org.sepia.cli.internal.output.ScanReport;
import org.sepia.federation.internal.config.Values;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.text.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia tls-scan}. */
@Command(
    name = "tls-scan",
    description = "Make a TLS handshake with each listed host, and grade it. Nothing is shared.",
    sortOptions = false,
    footerHeading = "%nExample:%n",
    footer = "  sepia tls-scan hosts.txt --json")
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class TlsScanCommand implements Callable<Void> {
  @ParentCommand Sepia sepia;

  @Parameters(
      paramLabel = "HOSTS",
      description = "A file with a host or host:port on each line; - is standard input.")
  Path hosts;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "The most connections a second (default: ${DEFAULT-VALUE}).")
  int rate = ScanLimits.USUAL.rate();

  @Option(
      names = "--connections",
      paramLabel = "N",
      description = "The most that are open at once (default: ${DEFAULT-VALUE}).")
  int connections = ScanLimits.USUAL.connections();

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "For a connection and its handshake (default: ${DEFAULT-VALUE}).")
  String timeout = Timing.spell(ScanLimits.USUAL.timeout());

  @Mixin TrustOption trust = new TrustOption();

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public @Nullable Void call() throws BadInputException {
    OptionRange.check("--rate", rate, 1, ScanLimits.HIGHEST_RATE);
    OptionRange.check("--connections", connections, 1, ScanLimits.MOST_CONNECTIONS);
    Duration patience = Values.duration("Option --timeout", timeout);
    OptionRange.check("--timeout", patience.toSeconds(), 1, ScanLimits.LONGEST_SECONDS);
    ScanLimits limits = new ScanLimits(rate, connections, patience);
    TrustStore roots = trust.read(true, "");
    List<ScanTarget> targets = ScanTarget.read(hosts);
    ScanReport report;
    try (Progress progress = new Progress(sepia.terminal);
        TlsScan scan = new TlsScan(targets, limits, null, roots, Clock.systemUTC())) {
      progress.show(
          () -> "Scanned " + scan.hostsDone() + " of " + Text.count(targets.size(), "host"));
      report = ScanReport.of(scan.attempts());
    }
    sepia.terminal.print(json ? Json.line(report) : report.text());
    return null;
  }
}
