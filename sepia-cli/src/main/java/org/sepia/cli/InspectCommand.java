package org.sepia.cli;

import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.log.LogTime;
import org.sepia.capture.internal.source.Inspection;
import org.sepia.capture.internal.tls.TrustStore;
import org.sepia.cli.internal.output.HandshakeList;
import org.sepia.cli.internal.output.Progress;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.text.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** {@code sepia inspect}. */
@Command(
    name = "inspect",
    description = "Show what an input peer would read. Nothing is shared.",
    footerHeading = "%nExample:%n",
    footer = "  sepia inspect --json a.nfcapd")
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class InspectCommand implements Callable<Void> {
  private record Figures(
      String format,
      long records,
      long packets,
      long bytes,
      @Nullable Long scaledPackets,
      @Nullable Long scaledBytes,
      long tcpRecords,
      long udpRecords,
      int distinctDstPorts,
      long skipped,
      @Nullable BigInteger plainTotal,
      @Nullable Map<String, Long> keys,
      @Nullable Long respelled,
      @Nullable String first,
      @Nullable String last) {}

  @ParentCommand Sepia sepia;

  @Parameters(
      paramLabel = "FILE",
      arity = "0..*",
      description = "Files or folders, which are added up; - is standard input.")
  List<Path> paths = new ArrayList<>();

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      description =
          "The zone of a log's times that have none: UTC, Europe/Zurich (default: the host's).")
  @Nullable String zone;

  @Option(
      names = "--year",
      paramLabel = "YEAR",
      description =
          "The year of alerts that have none (default: the latest in which the date has passed).")
  @Nullable Integer year;

  @Mixin KeyOptions keys = new KeyOptions();

  @Option(
      names = "--exact-keys",
      description = "Read tables as release 1.0.0 did, with no respelling.")
  boolean exactKeys;

  @Mixin CaptureOptions capture = new CaptureOptions();

  @Mixin ListenOptions listening = new ListenOptions();

  @Option(names = "--tls", description = "List the TLS handshakes in captures.")
  boolean tls;

  @Mixin TrustOption trust = new TrustOption();

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public @Nullable Void call() throws BadInputException {
    TrustStore roots = trust.read(tls, "add --tls");
    if (tls) {
      listening.checkAgainst(paths);
      if (paths.isEmpty() || capture.exports() != null) {
        throw new BadInputException(
            "Option --tls",
            "flow exports hold no handshakes",
            "give captures, without --listen or --exports");
      }
      HandshakeList.print(paths, roots, json, sepia.terminal);
      return null;
    }
    Inspection found;
    try (Progress progress = new Progress(sepia.terminal)) {
      listening.checkAgainst(paths);
      progress.show(() -> paths.isEmpty() ? "Listening" : "Reading");
      found =
          paths.isEmpty()
              ? listening.inspect(capture.options())
              : Inspection.of(paths, time(), capture.exports(), keys.table(exactKeys));
    }
    found.warnings().forEach(sepia.terminal::warn);
    boolean plain =
        found.format().contains("vector")
            || found.format().contains("table")
            || found.format().endsWith("text-log")
            || found.format().contains("field-log");
    boolean scaled =
        found.scaledPackets() != found.packets() || found.scaledBytes() != found.bytes();
    Figures figures =
        new Figures(
            found.format(),
            found.records(),
            found.packets(),
            found.bytes(),
            scaled ? found.scaledPackets() : null,
            scaled ? found.scaledBytes() : null,
            found.tcpRecords(),
            found.udpRecords(),
            found.distinctDstPorts(),
            found.skipped(),
            plain ? found.plainTotal() : null,
            found.keys().isEmpty() ? null : found.keys(),
            found.keys().isEmpty() ? null : found.respelled(),
            Objects.toString(found.first(), null),
            Objects.toString(found.last(), null));
    sepia.terminal.print(json ? Json.line(figures) : Text.of(figures));
    return null;
  }

  private LogTime time() throws BadInputException {
    OptionRange.check("--year", year, LogTime.FIRST_YEAR, LogTime.LAST_YEAR);
    try {
      return new LogTime(
          zone == null ? ZoneId.systemDefault() : ZoneId.of(zone), year, Clock.systemUTC());
    } catch (DateTimeException e) {
      throw new BadInputException(
          "Option --time-zone",
          "there is no such time zone",
          "write it like UTC, +01:00 or Europe/Zurich");
    }
  }
}
