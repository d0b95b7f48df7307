package org.sepia.cli;

import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.sepia.cli.internal.output.Progress;
import org.sepia.daemon.internal.doctor.Doctor;
import org.sepia.daemon.internal.doctor.Finding;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Role;
import org.sepia.inputpeer.internal.daemon.FeedChecks;
import org.sepia.inputpeer.internal.feed.InterfaceSources;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.text.Text;
import org.sepia.results.internal.text.TextTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** {@code sepia doctor}. */
@Command(
    name = "doctor",
    description = "Check a peer's keys, files, feeds, links, clock and disk, and say what to do.",
    footerHeading = "%nExample:%n",
    footer = "  sepia doctor --config /var/lib/sepia-input-peer")
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class DoctorCommand implements Callable<Integer> {
  private record Report(String name, long problems, long warnings, List<Finding> findings) {}

  @ParentCommand Sepia sepia;

  @Mixin PeerOptions options = new PeerOptions();

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public Integer call() {
    PeerFile peer = options.read();
    List<Finding> findings;
    try (Progress progress = new Progress(sepia.terminal)) {
      progress.show(() -> "Checking");
      findings = new ArrayList<>(Doctor.examine(peer, Clock.systemUTC()));
      findings.addAll(InterfaceSources.examine(peer));
      if (peer.role() == Role.INPUT_PEER) {
        // An error in a file fails every check that reads it, and is told once.
        List<String> told = findings.stream().map(Finding::sentence).toList();
        FeedChecks.examine(peer, Instant.now()).stream()
            .filter(found -> !told.contains(found.sentence()))
            .forEach(findings::add);
      }
    }
    Report report =
        new Report(
            peer.name(),
            count(findings, Finding.Level.PROBLEM),
            count(findings, Finding.Level.WARNING),
            findings);
    sepia.terminal.print(json ? Json.line(report) : text(report));
    return report.problems() == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private static long count(List<Finding> findings, Finding.Level level) {
    return findings.stream().filter(finding -> finding.level() == level).count();
  }

  private static String text(Report report) {
    List<List<String>> rows =
        report.findings().stream()
            .map(found -> List.of(found.level().toString(), found.check(), found.sentence()))
            .toList();
    return new TextTable(List.of(), rows).text("")
        + "\n%s: %s, %s.\n"
            .formatted(
                report.name(),
                Text.count(report.problems(), "problem"),
                Text.count(report.warnings(), "warning"));
  }
}
