package org.sepia.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.FederationDraft;
import org.sepia.federation.internal.config.MemberCard;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia federation add}. */
@Command(
    name = "add",
    description = "Add members from their cards, or a job. The file's comments are kept.",
    customSynopsis = {
      "sepia federation add [OPTIONS] CARD...",
      "       sepia federation add [OPTIONS] --job NAME KEY=VALUE..."
    },
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  sepia federation add east.card west.card",
      "  sepia federation add --job scanners protocol=correlate feature=src-ip",
      "  sepia federation add --job counts protocol=sum length=4 max-value=1000",
      "  sepia federation add --replace --propose input north.2.card"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class FederationAddCommand implements Runnable {
  @ParentCommand FederationCommand parent;

  @Parameters(paramLabel = "CARD|KEY=VALUE", description = "Cards, or the job's settings.")
  List<String> arguments = new ArrayList<>();

  @Option(names = "--job", paramLabel = "NAME", description = "Add a job of this name.")
  @Nullable String job;

  @Option(
      names = "--fingerprint",
      paramLabel = "HEX",
      description = "Refuse the card unless this is its fingerprint.")
  @Nullable String fingerprint;

  @Option(names = "--replace", description = "Replace the member or job of the same name.")
  boolean replace;

  @Option(names = "--next", description = "Make the change the next edition.")
  boolean next;

  @Mixin ProposeOption propose = new ProposeOption();

  @Mixin DraftOptions options = new DraftOptions();

  @Override
  public void run() {
    if (job == null && (arguments.isEmpty() || arguments.get(0).matches("[a-z-]+=.*"))) {
      throw new ConfigException(
          "federation add",
          "there is no card and no --job",
          "give cards, or --job NAME KEY=VALUE...");
    }
    List<MemberCard> cards =
        job != null ? List.of() : arguments.stream().map(Path::of).map(MemberCard::read).toList();
    if (fingerprint != null) {
      confirm(cards, fingerprint);
    }
    FederationDraft draft = options.open(propose);
    if (job != null) {
      draft.addJob(job, arguments, replace);
    }
    cards.forEach(card -> draft.add(card, replace));
    options.save(draft, next, propose, cards, parent.sepia.terminal);
  }

  private void confirm(List<MemberCard> cards, String expected) {
    if (cards.size() != 1) {
      throw new ConfigException("Option --fingerprint", "it confirms one card", "give exactly one");
    }
    if (!cards.get(0).hasFingerprint(expected)) {
      throw new ConfigException(
          arguments.get(0),
          "its fingerprint is " + cards.get(0).fingerprint() + ", not the one given",
          "compare all 16 groups with its owner, and ask for the card again if they differ");
    }
  }
}
