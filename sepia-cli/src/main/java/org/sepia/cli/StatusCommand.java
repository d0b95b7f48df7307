package org.sepia.cli;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.ImmutableMap;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.daemon.internal.status.StateLock;
import org.sepia.daemon.internal.status.Status;
import org.sepia.daemon.internal.status.StatusFile;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.EditionArchive;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.internal.check.CoreLimits;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.text.Text;
import org.sepia.results.internal.text.TextTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** {@code sepia status}. */
@Command(
    name = "status",
    description = "Show how a running peer is: its links, editions and problems.",
    footerHeading = "%nExample:%n",
    footer = "  sepia status --json --config /var/lib/sepia-privacy-peer")
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class StatusCommand implements Callable<Integer> {
  /** The status is the last that was written, which outlives its daemon. */
  private record Report(boolean running, boolean healthy, @JsonUnwrapped @Nullable Status status) {}

  @ParentCommand Sepia sepia;

  @Mixin PeerOptions options = new PeerOptions();

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public Integer call() {
    PeerFile peer = options.read();
    boolean running = StateLock.isHeld(peer.state());
    Status status = StatusFile.read(peer.state()).orElse(null);
    List<String> problems =
        status == null ? List.of() : status.problemsAt(Clock.systemUTC().instant());
    if (json) {
      sepia.terminal.print(
          Json.line(new Report(running, running && status != null && problems.isEmpty(), status)));
    } else if (!running) {
      String last =
          status == null ? "" : " (it was at " + BadInputException.escape(status.updated()) + ")";
      sepia.terminal.print(
          "%s is not running%s; start it with 'sepia %s'.\n"
              .formatted(peer.name(), last, peer.role()));
    } else {
      sepia.terminal.print(
          status == null
              ? peer.name() + " is starting.\n"
              : text(status, problems, shortfall(peer, status)));
    }
    return running ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private static Optional<String> shortfall(PeerFile peer, Status status) {
    try {
      return EditionArchive.usable(peer)
          .flatMap(held -> status.shortfall(held.latest(), Instant.now()));
    } catch (ConfigException unreadable) {
      return Optional.empty(); // whoever monitors a peer need not have its editions or plug-ins
    }
  }

  private static String text(Status status, List<String> problems, Optional<String> shortfall) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s (%s of %s) is running since %s, as process %d."
            .formatted(
                status.name(), status.role(), status.federation(), status.started(), status.pid()));
    lines.add(
        problems.isEmpty()
            ? "It is healthy."
            : "It has " + Text.count(problems.size(), "problem") + ":");
    problems.forEach(problem -> lines.add("  " + problem));
    status.proposals().forEach(proposal -> lines.add(proposal.sentence()));
    Status.Behind behind = status.behind();
    if (behind != null && !behind.members().isEmpty()) {
      lines.add(
          "Behind, not yet seen with edition %d: %s."
              .formatted(behind.edition(), String.join(", ", behind.members())));
    }
    shortfall.ifPresent(lines::add);
    List<String> tooOld =
        status.links().stream()
            .filter(
                link ->
                    link.latestFormat() != null && link.latestFormat() < CoreLimits.LATEST_FORMAT)
            .map(Status.Link::member)
            .toList();
    if (!tooOld.isEmpty()) {
      lines.add(
          "Too old for format %d: %s."
              .formatted(CoreLimits.LATEST_FORMAT, String.join(", ", tooOld)));
    }
    List<List<String>> editions =
        status.editions().stream()
            .map(held -> List.of(Integer.toString(held.number()), held.effective(), held.state()))
            .toList();
    return lines.stream()
            .map(BadInputException::escape)
            .collect(Collectors.joining("\n", "", "\n\n"))
        + new TextTable(List.of("edition", "effective", "state"), editions).text("")
        + "\n"
        + new TextTable(
                List.of("member", "role", "link", "since", "skew (s)", "reads format", "notes"),
                status.links().stream().map(StatusCommand::row).toList())
            .text("")
        + (status.node().isEmpty() ? "" : "\n" + Text.of(withTables(status.node())));
  }

  /** A map, which has an entry for each job or counter, is too long for one line. */
  private static Map<String, Object> withTables(Map<String, Object> node) {
    Map<String, Object> shown = new LinkedHashMap<>(node);
    shown.replaceAll((title, value) -> value instanceof Map<?, ?> map ? rows(title, map) : value);
    return shown;
  }

  private static List<?> rows(String title, Map<?, ?> map) {
    return map.entrySet().stream()
        .map(entry -> ImmutableMap.of("name", entry.getKey(), title, entry.getValue()))
        .toList();
  }

  private static List<String> row(Status.Link link) {
    return List.of(
        link.member(),
        link.role(),
        link.linked() ? "up" : "down",
        link.since(),
        link.skewSeconds() == null
            ? "-"
            : String.format(Locale.ROOT, "%.2f", Math.round(link.skewSeconds() * 100) / 100.0),
        Objects.toString(link.latestFormat(), "-"),
        String.join(" ", link.notes()));
  }
}
