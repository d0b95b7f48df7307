package org.sepia.cli;

import java.util.List;
import org.sepia.federation.internal.config.FederationDraft;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParentCommand;

/** {@code sepia federation next}. */
@Command(
    name = "next",
    description =
        "Make the file the next edition, which takes effect at a future window. Members install it"
            + " at any time before, with no restart.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    footer = {
      "  sepia federation next --effective 2h --window 1m",
      "  sepia federation next --format 2"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class FederationNextCommand implements Runnable {
  @ParentCommand FederationCommand parent;

  @Mixin ProposeOption propose = new ProposeOption();

  @Mixin DraftOptions options = new DraftOptions();
  @Mixin SettingOptions settings = new SettingOptions();

  @Override
  public void run() {
    FederationDraft draft = options.open(propose);
    settings.apply(draft);
    options.save(draft, true, propose, List.of(), parent.sepia.terminal);
    if (draft.changesFormat()) {
      parent.sepia.terminal.warn(
          "The format has changed, so input peers must approve each job again. 'sepia status' at a privacy peer shows the members that are too old for it.");
    }
  }
}
