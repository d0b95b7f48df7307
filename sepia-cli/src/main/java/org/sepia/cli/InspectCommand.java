package org.sepia.cli;

import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.BadInputException;
import org.sepia.capture.source.Inspection;
import org.sepia.cli.output.Progress;
import org.sepia.cli.output.Text;
import org.sepia.inputpeer.internal.daemon.results.Json;
import picocli.CommandLine.Command;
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
      long tcpRecords,
      long udpRecords,
      int distinctDstPorts,
      long skipped,
      @Nullable BigInteger plainTotal) {}

  @ParentCommand Sepia sepia;

  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "Files or folders, which are added up.")
  List<Path> paths = new ArrayList<>();

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Override
  public @Nullable Void call() throws BadInputException {
    Inspection found;
    try (Progress progress = new Progress(sepia.terminal)) {
      progress.show(() -> "Reading");
      found = Inspection.of(paths);
    }
    found.warnings().forEach(sepia.terminal::warn);
    boolean plain = found.format().contains("vector") || found.format().contains("table");
    Figures figures =
        new Figures(
            found.format(),
            found.records(),
            found.packets(),
            found.bytes(),
            found.tcpRecords(),
            found.udpRecords(),
            found.distinctDstPorts(),
            found.skipped(),
            plain ? found.plainTotal() : null);
    sepia.terminal.print(json ? Json.line(figures) : Text.of(figures));
    return null;
  }
}
