package org.sepia.cli;

import java.util.ArrayList;
import java.util.List;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.FederationDraft;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia federation remove}. */
@Command(
    name = "remove",
    description = "Remove members or jobs. Removing a member replaces the hash key.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {
      "  sepia federation remove south --effective 1h",
      "  sepia federation remove --job ports"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class FederationRemoveCommand implements Runnable {
  @ParentCommand FederationCommand parent;

  @Parameters(paramLabel = "MEMBER", description = "The members' names.")
  List<String> members = new ArrayList<>();

  @Option(names = "--job", paramLabel = "NAME", description = "Remove this job. Repeatable.")
  List<String> jobs = new ArrayList<>();

  @Option(names = "--next", description = "Make the change the next edition.")
  boolean next;

  @Mixin ProposeOption propose = new ProposeOption();

  @Mixin DraftOptions options = new DraftOptions();

  @Override
  public void run() {
    if (members.isEmpty() && jobs.isEmpty()) {
      throw new ConfigException(
          "federation remove", "nothing is named", "give a member's name, or --job NAME");
    }
    FederationDraft draft = options.open(propose);
    members.forEach(draft::removeMember);
    jobs.forEach(draft::removeJob);
    options.save(draft, next, propose, List.of(), parent.sepia.terminal);
  }
}
