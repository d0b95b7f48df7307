package org.sepia.cli;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.cli.internal.output.Terminal;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.FederationFile;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.PeerFolder;
import org.sepia.federation.internal.config.Role;
import org.sepia.federation.internal.config.Spelling;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobGroup;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.feed.JobSettings;
import org.sepia.results.internal.store.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia approve}. */
@Command(
    name = "approve",
    description =
        "Take part in jobs, on their present terms. If those change, the input peer stays out until"
            + " they are approved again.",
    footerHeading = "%nExamples:%n",
    footer = {"  sepia approve ports scanners", "  sepia approve --withdraw scanners"})
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class ApproveCommand implements Runnable {
  private record Facts(String config, Map<String, List<String>> approved) {}

  @ParentCommand Sepia sepia;

  @Parameters(
      paramLabel = "JOB",
      arity = "1..*",
      description = "Jobs of the federation file; 'sepia federation check' lists them.")
  List<String> jobs = new ArrayList<>();

  @Mixin PeerOptions options = new PeerOptions();

  @Option(
      names = "--terms",
      paramLabel = "CODE",
      description = "Refuse unless the terms are those for which 'sepia explain' gave this code.")
  @Nullable String code;

  @Option(names = "--withdraw", description = "Stop taking part instead.")
  boolean withdraw;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public void run() {
    PeerFile peer = inputPeer(options);
    Map<String, List<String>> approvals = withdraw ? withdrawals(peer) : approvals(peer);
    PeerFolder.approve(peer, approvals);
    String done =
        (withdraw ? "withdrawn from " : "approved ") + String.join(", ", approvals.keySet());
    sepia.terminal.print(
        json
            ? Json.line(new Facts(peer.path().toString(), approvals))
            : "Input peer %s has %s.\n".formatted(peer.name(), done));
    warnOfTheRest(options.read(), jobs, sepia.terminal);
  }

  private Map<String, List<String>> withdrawals(PeerFile peer) {
    for (String job : jobs) {
      if (!peer.approved().containsKey(job)) {
        throw new ConfigException(
            peer.place("approved"),
            "no job " + Spelling.quote(job) + " is approved",
            Spelling.remedy(job, peer.approved().keySet()));
      }
    }
    return Maps.toMap(jobs, job -> List.of());
  }

  private Map<String, List<String>> approvals(PeerFile peer) {
    Editions editions = EditionArchive.view(peer);

    Map<String, List<String>> approvals = new LinkedHashMap<>();
    for (String name : jobs) {
      JobTerms job = ExplainCommand.find(editions.latest(), peer.federation(), name);
      JobSettings.checkApprovable(job, peer);
      if (code != null && !Ascii.equalsIgnoreCase(code, job.approval())) {
        throw new ConfigException(
            peer.federation().toString(),
            "the terms of " + name + " are not those of this code",
            "read them again with 'sepia explain " + name + "'");
      }
      approvals.put(name, codes(peer, editions, job));
    }
    return approvals;
  }

  /** What was approved before holds for the windows that earlier editions still govern. */
  static List<String> codes(PeerFile peer, Editions editions, JobTerms job) {
    Instant open = Instant.now().minus(editions.longest(Batch::expiry));
    int oldest = editions.at(open).map(Edition::number).orElse(0);
    Stream<JobTerms> interim =
        editions.all().stream()
            .filter(edition -> edition.number() >= oldest)
            .flatMap(edition -> edition.jobs().stream())
            .filter(old -> old.name().equals(job.name()) && peer.approves(old));
    return Stream.concat(interim, Stream.of(job)).map(JobTerms::approval).distinct().toList();
  }

  static PeerFile inputPeer(PeerOptions options) {
    PeerFile peer = options.read();
    if (peer.role() != Role.INPUT_PEER) {
      throw new ConfigException(
          peer.place("role"),
          "a privacy peer shares no data, so it has nothing to approve",
          "name an input peer's file with --config");
    }
    return peer;
  }

  /** Says what follows for jobs that share a roster with one that is approved, and are not. */
  static void warnOfTheRest(PeerFile peer, List<String> decided, Terminal terminal) {
    Edition edition = FederationFile.read(peer.federation());
    Set<String> warnings = new LinkedHashSet<>();
    for (JobGroup group : edition.groups()) {
      List<JobTerms> jobs = group.jobs();
      if (jobs.stream().anyMatch(peer::approves)
          && jobs.stream().anyMatch(job -> decided.contains(job.name()))) {
        for (JobTerms job : Iterables.filter(jobs, job -> !peer.approves(job))) {
          warnings.add(
              edition.format() == 1
                  ? "Nothing of %s is shared until %s is approved too; see 'sepia explain %<s'."
                      .formatted(job.data(), job.name())
                  : "The job %s shares a roster with one that is approved here, so it has no results until %s approves it too, or an edition names %<s in its term 'without'."
                      .formatted(job.name(), peer.name()));
        }
      }
    }
    warnings.forEach(terminal::warn);
  }
}
