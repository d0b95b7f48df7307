package org.sepia.cli;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.PeerFolder;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.text.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia distrust}. */
@Command(
    name = "distrust",
    description = "Stop giving shares to a privacy peer, at once and with no new edition.",
    footerHeading = "%nExamples:%n",
    footer = {"  sepia distrust pp3", "  sepia distrust --undo pp3"})
@SuppressWarnings("NullAway.Init") // picocli sets the parent and the name
final class DistrustCommand implements Runnable {
  /**
   * What follows.
   *
   * @param outagesSurvived by the results that cover this member; negative if none can
   */
  private record Facts(String config, List<String> distrusted, int outagesSurvived) {}

  @ParentCommand Sepia sepia;

  @Parameters(paramLabel = "NAME", description = "A privacy peer of the federation file.")
  String name;

  @Mixin PeerOptions options = new PeerOptions();

  @Option(names = "--undo", description = "Give it shares again.")
  boolean undo;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public void run() {
    PeerFile peer = ApproveCommand.inputPeer(options);
    Editions editions = EditionArchive.view(peer);
    Set<String> names = new TreeSet<>(peer.distrusted());
    if (undo) {
      names.remove(name);
    } else {
      checkPrivacyPeer(editions, name);
      names.add(name);
    }
    PeerFolder.distrust(peer, names);
    Edition edition = editions.atOrLatest(Instant.now());
    int spare =
        edition.outagesSurvived()
            - (int) edition.privacyPeers().stream().filter(names::contains).count();
    sepia.terminal.print(
        json
            ? Json.line(new Facts(peer.path().toString(), List.copyOf(names), spare))
            : String.join("\n", effects(peer, edition, spare)) + "\n");
  }

  static void checkPrivacyPeer(Editions editions, String name) {
    Set<String> known = new TreeSet<>();
    editions.all().forEach(edition -> known.addAll(edition.privacyPeers()));
    checkArgument(
        known.contains(name),
        "There is no privacy peer %s; name one of %s.",
        BadInputException.quote(name),
        String.join(", ", known));
  }

  private List<String> effects(PeerFile peer, Edition edition, int spare) {
    List<String> effects = new ArrayList<>();
    effects.add(
        "Input peer %s gives %s %s."
            .formatted(
                peer.name(),
                name,
                undo ? "shares again, from the next window on" : "no more shares"));
    effects.add(
        spare < 0
            ? "Too few other privacy peers are left, so results will be without %s until an edition replaces that peer."
                .formatted(peer.name())
            : "Results that cover %s survive %s of the other privacy peers. Beyond that they are without %1$s, or are lost."
                .formatted(peer.name(), Text.count(spare, "outage")));
    if (!undo) {
      effects.add(
          (edition.format() == 1
                  ? "It keeps the shares that it has."
                  : "It keeps the shares that it has, and the others may still give it those of windows that are under way.")
              + " 'sepia audit --held-by %s' lists the windows.".formatted(name));
    }
    return effects;
  }
}
