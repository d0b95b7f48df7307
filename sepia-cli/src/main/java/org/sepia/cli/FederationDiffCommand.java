package org.sepia.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.sepia.cli.internal.output.ReviewReport;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.EditionChanges;
import org.sepia.federation.internal.config.EditionEffects;
import org.sepia.federation.internal.config.FederationFile;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.results.internal.store.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia federation diff}. */
@Command(
    name = "diff",
    description = "Show how the terms of two federation files differ. Comments play no part.",
    footerHeading = "%nExample:%n",
    footer = "  sepia federation diff federation.toml received.toml")
@SuppressWarnings("NullAway.Init") // picocli sets the parent and the files
final class FederationDiffCommand implements Runnable {
  /**
   * The difference.
   *
   * @param toApprove the jobs that are new, or whose terms have changed
   * @param effects what it will do to jobs, and to the outages that are survived
   * @param refusal why a peer that holds the old file would refuse the new one, if it would
   */
  private record Facts(
      List<EditionChanges.Change> changes,
      List<String> toApprove,
      List<String> effects,
      Optional<String> refusal) {}

  @ParentCommand FederationCommand parent;

  @Parameters(index = "0", paramLabel = "OLD", description = "The file in use.")
  Path oldFile;

  @Parameters(index = "1", paramLabel = "NEW", description = "The file that is to replace it.")
  Path newFile;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public void run() {
    Edition before = FederationFile.read(oldFile);
    Edition after = FederationFile.read(newFile);
    List<String> toApprove =
        after.jobs().stream().filter(job -> !before.hasTermsOf(job)).map(JobTerms::name).toList();
    Facts facts =
        new Facts(
            EditionChanges.changes(before.terms(), after.terms()),
            toApprove,
            EditionEffects.of(before, after),
            refusal(before, after));
    parent.sepia.terminal.print(json ? Json.line(facts) : text(facts));
    facts.refusal().ifPresent(why -> parent.sepia.terminal.warn("Peers would refuse " + why));
  }

  private Optional<String> refusal(Edition before, Edition after) {
    try {
      EditionChanges.check(new Editions(List.of(before)), after, newFile.toString());
      return Optional.empty();
    } catch (ConfigException e) {
      return Optional.ofNullable(e.getMessage());
    }
  }

  private static String text(Facts facts) {
    if (facts.changes().isEmpty()) {
      return "The terms are the same.\n";
    }
    return ReviewReport.difference(facts.changes(), facts.effects())
        + (facts.toApprove().isEmpty()
            ? ""
            : "\nInput peers must approve: " + String.join(", ", facts.toApprove()) + ".\n");
  }
}
