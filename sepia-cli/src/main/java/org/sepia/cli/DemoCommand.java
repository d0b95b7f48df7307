package org.sepia.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.BadInputException;
import org.sepia.cli.output.DemoReport;
import org.sepia.cli.output.Progress;
import org.sepia.local.LocalFederation;
import org.sepia.local.demo.DemoNetwork;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** {@code sepia demo}. */
@Command(
    name = "demo",
    description = "Run the whole system on generated traffic with a scanner in it.",
    footerHeading = "%nExample:%n",
    footer = "  sepia demo --out reports")
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class DemoCommand implements Callable<Void> {
  @ParentCommand Sepia sepia;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "The folder for report.html (default: sepia-demo).")
  Path folder = Path.of("sepia-demo");

  @Override
  public @Nullable Void call() throws BadInputException {
    Path page = folder.resolve("report.html");
    try {
      Files.createDirectories(folder);
      DemoReport report = run();
      Files.writeString(page, report.html());
      sepia.terminal.print(
          report.text()
              + "\nThe same as a page: "
              + BadInputException.escape(page.toString())
              + "\n");
    } catch (IOException e) {
      throw new BadInputException(
          page.toString(), "it cannot be written (" + e + ")", "give another folder with --out");
    }
    return null;
  }

  private DemoReport run() throws BadInputException {
    List<String> names = Arrays.stream(DemoNetwork.values()).map(DemoNetwork::peerName).toList();
    try (Progress progress = new Progress(sepia.terminal);
        LocalFederation federation = LocalFederation.builder().inputPeers(names).start()) {
      return new DemoStory(federation, progress).tell();
    }
  }
}
