package org.sepia.cli;

import com.google.common.collect.Maps;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.FederationFile;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Spelling;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.feed.JobSettings;
import org.sepia.results.internal.explain.Explanation;
import org.sepia.results.internal.store.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia explain}. */
@Command(
    name = "explain",
    description = "Say in plain words what a job sends out, who learns what, and for how long.",
    footerHeading = "%nExample:%n",
    footer = "  sepia explain scanners --federation federation.toml")
@SuppressWarnings("NullAway.Init") // picocli sets the parent and the job
final class ExplainCommand implements Runnable {
  @ParentCommand Sepia sepia;

  @Parameters(
      paramLabel = "JOB",
      description = "A job of the federation file; 'sepia federation check' lists them.")
  String job;

  @Mixin PeerOptions peer = new PeerOptions();

  @Option(
      names = {"-f", "--federation"},
      paramLabel = "FILE",
      description = "Read this federation file, as someone without a peer would.")
  @Nullable Path file;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public void run() {
    boolean peerless = peer.config.equals(Path.of(PeerFile.NAME)) && Files.notExists(peer.config);
    PeerFile own = file != null || peerless ? null : peer.read();
    Path source =
        own != null
            ? own.federation()
            : Objects.requireNonNullElse(file, Path.of(FederationCommand.FILE));
    Edition edition = FederationFile.read(source, JobSettings::check);
    Explanation explanation = Explanation.of(edition, find(edition, source, job), own);
    sepia.terminal.print(json ? Json.line(explanation) : explanation.text());
  }

  static JobTerms find(Edition edition, Path file, String name) {
    Map<String, JobTerms> jobs = Maps.uniqueIndex(edition.jobs(), JobTerms::name);
    JobTerms found = jobs.get(name);
    if (found == null) {
      throw new ConfigException(
          file.toString(),
          "there is no job " + Spelling.quote(name),
          Spelling.remedy(name, jobs.keySet()));
    }
    return found;
  }
}
