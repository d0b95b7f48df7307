package org.sepia.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Maps;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.FederationFile;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Spelling;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.feed.JobSettings;
import org.sepia.results.internal.explain.Explanation;
import org.sepia.results.internal.explain.NoiseUse;
import org.sepia.results.internal.explain.ProcessingRecord;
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
    footerHeading = "%nExamples:%n",
    footer = {"  sepia explain scanners --federation federation.toml", "  sepia explain --all"})
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class ExplainCommand implements Runnable {
  @ParentCommand Sepia sepia;

  @Parameters(
      paramLabel = "JOB",
      description = "A job of the federation file; 'sepia federation check' lists them.")
  @Nullable String job;

  @Option(
      names = "--all",
      help = true, // which lets JOB be left out
      description = "In place of JOB: all jobs, as a record of processing.")
  boolean all;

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
    checkArgument(!all || job == null, "Give either a job or --all.");
    boolean peerless = peer.config.equals(Path.of(PeerFile.NAME)) && Files.notExists(peer.config);
    PeerFile own = file != null || peerless ? null : peer.read();
    Path source =
        own != null
            ? own.federation()
            : Objects.requireNonNullElse(file, Path.of(FederationCommand.FILE));
    Edition edition = FederationFile.read(source, JobSettings::check);
    if (job == null) {
      ProcessingRecord record = ProcessingRecord.of(edition, own, terms -> use(own, terms));
      sepia.terminal.print(json ? Json.line(record) : record.text());
      return;
    }
    JobTerms terms = find(edition, source, job);
    Explanation explanation = Explanation.of(edition, terms, own, use(own, terms));
    sepia.terminal.print(json ? Json.line(explanation) : explanation.text());
  }

  private static NoiseUse use(@Nullable PeerFile own, JobTerms job) {
    if (own == null
        || !job.layout().isNoisy()
        || !Files.isWritable(InputJournal.file(own.state()))) {
      return NoiseUse.UNKNOWN;
    }
    try (InputJournal journal = InputJournal.open(own.state())) {
      Instant now = Instant.now();
      journal.budget().limitBy(own::budget);
      return NoiseUse.of(journal.history(), job.name(), journal.budget().spent(now), now);
    }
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
