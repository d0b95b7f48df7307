package org.sepia.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.PeerFolder;
import org.sepia.results.internal.store.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia decline}. */
@Command(
    name = "decline",
    description =
        "Stay out of jobs, whatever their terms become, until they are approved. The input peer stays healthy.",
    footerHeading = "%nExample:%n",
    footer = "  sepia decline scanners")
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class DeclineCommand implements Runnable {
  private record Facts(String config, List<String> declined) {}

  @ParentCommand Sepia sepia;

  @Parameters(
      paramLabel = "JOB",
      arity = "1..*",
      description = "Jobs of the federation file; 'sepia federation check' lists them.")
  List<String> jobs = new ArrayList<>();

  @Mixin PeerOptions options = new PeerOptions();

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public void run() {
    PeerFile peer = ApproveCommand.inputPeer(options);
    jobs.forEach(job -> SpanOptions.checkJob(peer, job));
    PeerFolder.decline(peer, Set.copyOf(jobs));
    sepia.terminal.print(
        json
            ? Json.line(new Facts(peer.path().toString(), jobs))
            : "Input peer %s has declined %s.\n".formatted(peer.name(), String.join(", ", jobs)));
    ApproveCommand.warnOfTheRest(options.read(), jobs, sepia.terminal);
  }
}
