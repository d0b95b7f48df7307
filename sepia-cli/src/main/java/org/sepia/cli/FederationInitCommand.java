package org.sepia.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.FederationDraft;
import org.sepia.federation.internal.config.MemberCard;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia federation init}. */
@Command(
    name = "init",
    description =
        "Start a federation file. By default the format is 2, windows are 5m and the threshold is 1.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nExample:%n",
    footer = "  sepia federation init exchange --recommended-jobs cards/*.card")
@SuppressWarnings("NullAway.Init") // picocli sets the parent and the name
final class FederationInitCommand implements Runnable {
  @ParentCommand FederationCommand parent;

  @Parameters(
      index = "0",
      paramLabel = "NAME",
      description = "The federation's name, in lower case.")
  String name;

  @Parameters(index = "1..*", paramLabel = "CARD", description = "Members' cards, from keygen.")
  List<Path> cardFiles = new ArrayList<>();

  @Option(
      names = "--recommended-jobs",
      description =
          "Add jobs over flows that suit the window: volume, port-entropy, scanners, and in format 2 slow-scanners and seen, for questions.")
  boolean recommended;

  @Mixin SettingOptions settings = new SettingOptions();
  @Mixin DraftOptions options = new DraftOptions();

  @Override
  public void run() {
    if (name.endsWith(".card")) {
      throw new ConfigException(
          "federation init",
          "the federation's name is missing",
          "put it before the cards, as in sepia federation init exchange cards/*.card");
    }
    if (Files.exists(options.file)) {
      throw new ConfigException(
          options.file.toString(),
          "it exists already, and is never overwritten",
          "change it with 'sepia federation add', or name another with --federation");
    }
    FederationDraft draft = FederationDraft.start(options.file, name);
    settings.apply(draft);
    List<MemberCard> cards = cardFiles.stream().map(MemberCard::read).toList();
    cards.forEach(card -> draft.add(card, false));
    options.create(recommended ? draft.withRecommendedJobs() : draft, cards, parent.sepia.terminal);
  }
}
