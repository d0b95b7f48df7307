package org.sepia.capture.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.source.Source;

/** The real files and the real nfdump. A test skips without them, unless they are required. */
public final class Corpus {
  private Corpus() {}

  public static Path file(String name) {
    Path file = Path.of(System.getProperty("sepia.corpus", "corpus"), name);
    require(Files.exists(file), "the corpus has no " + file);
    return file;
  }

  public static List<FlowRecord> flows(Path file) throws BadInputException {
    List<FlowRecord> flows = new ArrayList<>();
    try (Source source = Source.open(file)) {
      FlowReader reader = source.flows();
      for (FlowRecord flow = new FlowRecord(); reader.next(flow); flow = new FlowRecord()) {
        flows.add(flow);
      }
    }
    return flows;
  }

  /** The given fields, such as {@code %sa|%da}, of each flow that nfdump selects, unpadded. */
  public static List<String> nfdump(Path file, String fields, String filter)
      throws IOException, InterruptedException {
    requireProgram("nfdump");
    ProcessBuilder command =
        new ProcessBuilder(
                "nfdump", "-r", file.toString(), "-6", "-q", "-N", "-o", "fmt:" + fields, filter)
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    command.environment().put("TZ", "UTC");
    Process nfdump = command.start();
    String output = new String(nfdump.getInputStream().readAllBytes(), UTF_8);
    assertThat(nfdump.waitFor()).as("nfdump on %s: %.200s", filter, output).isZero();
    return output
        .lines()
        .filter(line -> line.contains("|"))
        .map(line -> line.replace(" ", "").toLowerCase(Locale.ROOT))
        .toList();
  }

  public static void requireProgram(String name) {
    require(
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getenv("PATH"))
            .anyMatch(folder -> Files.isExecutable(Path.of(folder, name))),
        name + " is not installed");
  }

  private static void require(boolean present, String otherwise) {
    if (Boolean.getBoolean("sepia.requireAll")) {
      assertThat(present).withFailMessage(otherwise).isTrue();
    }
    assumeTrue(present, otherwise);
  }
}
