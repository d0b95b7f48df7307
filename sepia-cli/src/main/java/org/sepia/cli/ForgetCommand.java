package org.sepia.cli;

import com.google.common.base.Joiner;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.Editions;
import org.sepia.federation.internal.edition.Timing;
import org.sepia.inputpeer.internal.daemon.journal.InputJournal;
import org.sepia.inputpeer.internal.lookback.LookBack;
import org.sepia.results.internal.outputs.Outputs;
import org.sepia.results.internal.sightings.KeyMatcher;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.text.Text;
import org.sepia.results.internal.text.TextTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia forget}. */
@Command(
    name = "forget",
    description = "Erase a key from this member's results, sightings, stores and report.",
    sortOptions = false,
    footerHeading = "%nExample:%n",
    footer = "  sepia forget 192.0.2.1 --reference 'request 17'")
@SuppressWarnings("NullAway.Init") // picocli sets the parent and the key
final class ForgetCommand implements Callable<Integer> {
  /**
   * What was done.
   *
   * @param erased by the place, how many entries had the key
   */
  private record Erasure(Map<String, Integer> erased, List<String> notReached) {}

  @ParentCommand Sepia sepia;

  @Parameters(
      paramLabel = "KEY",
      description =
          "In any spelling. An address or a name also goes with a port or in a URL, and a prefix takes all within it.")
  String key;

  @Mixin PeerOptions peer = new PeerOptions();

  @Option(
      names = "--reference",
      paramLabel = "TEXT",
      description = "What the audit log calls this erasure, since it does not name the key.")
  @Nullable String reference;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public Integer call() throws BadInputException {
    SightingsCommand.checkOneKey(key);
    KeyMatcher matcher = new KeyMatcher(key);
    PeerFile file = peer.readToRun();
    Editions editions = EditionArchive.view(file);
    Instant now = Instant.now();
    Map<String, Integer> erased = new LinkedHashMap<>();
    List<String> failures;
    try (InputJournal journal = SpanOptions.journal(file);
        LookBack lookBack = LookBack.of(file)) {
      erased.putAll(journal.erase(matcher, file.results()));
      erased.put("look_back", lookBack.erase(matcher, editions));
      journal
          .audit()
          .forgot(
              now,
              editions.atOrLatest(now).number(),
              "A key was erased%s: %s."
                  .formatted(
                      reference == null ? "" : " (" + reference + ")",
                      Joiner.on(", ").withKeyValueSeparator(' ').join(erased)));
      failures = Outputs.rewriteKeyLists(file, editions, journal.sightings(), now);
    }
    Erasure erasure = new Erasure(erased, notReached(file, editions.atOrLatest(now)));
    sepia.terminal.print(json ? Json.line(erasure) : text(erasure));
    failures.forEach(sepia.terminal::warn);
    return failures.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private static List<String> notReached(PeerFile file, Edition edition) {
    List<String> places = new ArrayList<>(Outputs.beyondReach(file));
    places.add("pages that 'sepia report' has written; write them again");
    places.add("your logs, captures, collectors' summaries and backups");
    places.add(
        "windows that are under way, whose shares go within "
            + Timing.spell(edition.timing().keepShares()));
    places.add(
        "the other members' results, and the privacy peers', which go within "
            + Timing.spell(edition.timing().keepResults()));
    return places;
  }

  private static String text(Erasure erasure) {
    List<List<String>> rows = new ArrayList<>();
    erasure
        .erased()
        .forEach((place, count) -> rows.add(List.of(place.replace('_', ' '), Text.number(count))));
    StringBuilder text =
        new StringBuilder(new TextTable(List.of("erased from", "entries"), rows).text(""));
    text.append("\nThe audit log says so, without the key. Not reached:\n");
    erasure
        .notReached()
        .forEach(place -> text.append("  - ").append(BadInputException.escape(place)).append('\n'));
    return text
        + "A later result can reveal the key again. To stop sharing an address, add it to never-share.\n";
  }
}
