package org.sepia.cli;

import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.cli.internal.output.Progress;
import org.sepia.local.internal.demo.DemoNetwork;
import org.sepia.local.internal.demo.DemoSummary;
import org.sepia.local.internal.demo.DemoTraffic;
import org.sepia.local.internal.demo.DemoWeek;
import org.sepia.local.internal.demo.PlantedEvents;
import org.sepia.results.internal.analysis.Detector;
import org.sepia.results.internal.report.Report;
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
  private static final DemoTraffic TRAFFIC = new DemoTraffic(1, true);

  /** Everything in the plot concerns this network. */
  private static final DemoNetwork VIEWER = PlantedEvents.FLOODED;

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
      DemoWeek seen = compute();
      Files.writeString(
          page,
          new Report(seen.history(), Detector.daily())
              .explaining(seen.edition(), null)
              .withQuestion(
                  seen.answer().headline(), seen.answer().asked(), seen.answer().sentences())
              .withNotice("A demo: the traffic is generated, and the networks are fictional.")
              .html());
      sepia.terminal.print(
          DemoSummary.tell(seen)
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

  private DemoWeek compute() throws BadInputException {
    try (Progress progress = new Progress(sepia.terminal)) {
      return DemoWeek.run(
          TRAFFIC,
          VIEWER,
          PlantedEvents.windows(),
          done ->
              progress.show(
                  () -> Progress.bar(done, PlantedEvents.WINDOWS) + " hours of generated traffic"));
    }
  }
}
