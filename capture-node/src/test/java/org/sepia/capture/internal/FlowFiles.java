package org.sepia.capture.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.source.Source;
import org.sepia.testsupport.Need;

/** The flows of a file, as SEPIA reads them and as nfdump prints them. */
public final class FlowFiles {
  private FlowFiles() {}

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
    ProcessBuilder command =
        Need.NFDUMP
            .command("-r", file, "-6", "-q", "-N", "-o", "fmt:" + fields, filter)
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
}
