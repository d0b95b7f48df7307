package org.sepia.cli;

import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.cli.internal.demo.Story;
import org.sepia.cli.internal.demo.Week;
import org.sepia.cli.internal.output.Progress;
import org.sepia.cli.internal.report.Report;
import org.sepia.inputpeer.internal.analysis.Detector;
import org.sepia.local.internal.demo.DemoNetwork;
import org.sepia.local.internal.demo.Plot;
import org.sepia.local.internal.demo.Traffic;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** {@code sepia demo}. */
@Command(
    name = "demo",
    description = "Run 17 networks' generated week through the protocols, and write one's report.",
    footerHeading = "%nExample:%n",
    footer = "  sepia demo --out reports")
@SuppressWarnings("NullAway.Init") // picocli sets the parent
final class DemoCommand implements Callable<Void> {
  private static final Traffic TRAFFIC = new Traffic(1, true);

  /** Everything in the plot concerns this network. */
  private static final DemoNetwork VIEWER = Plot.FLOODED;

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
      checkWritable(page);
      Week.Seen seen = compute();
      Files.writeString(
          page,
          new Report(seen.history(), Detector.daily())
              .explaining(seen.edition(), null)
              .withNotice("A demo: the traffic is generated, and the networks are fictional.")
              .html());
      sepia.terminal.print(
          Story.tell(seen.history())
              + "\nThe report: "
              + BadInputException.escape(page.toAbsolutePath().toString())
              + "\n");
    } catch (IOException e) {
      throw new BadInputException(
          page.toString(), "it cannot be written (" + e + ")", "give another folder with --out");
    }
    return null;
  }

  /** Before the work, so that nobody waits for it in vain. It leaves the page as it was. */
  private static void checkWritable(Path page) throws IOException {
    if (Files.exists(page)) {
      Files.newOutputStream(page, WRITE).close();
    } else {
      Files.delete(Files.createFile(page));
    }
  }

  private Week.Seen compute() {
    try (Progress progress = new Progress(sepia.terminal)) {
      return Week.run(
          TRAFFIC,
          VIEWER,
          Plot.windows(),
          done ->
              progress.show(
                  () -> Progress.bar(done, Plot.WINDOWS) + " hours of generated traffic"));
    }
  }
}
