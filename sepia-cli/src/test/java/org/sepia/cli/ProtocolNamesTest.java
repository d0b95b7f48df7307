package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.sepia.protocol.Protocol;

/** A protocol describes itself, so no other code needs its name. Class files lose the evidence. */
class ProtocolNamesTest {
  private static final Path ROOT = Path.of(System.getProperty("sepia.root", ".."));

  private static final Pattern NAME = quotedNames();

  /**
   * The demo, the recommended jobs, benchmarks and fixtures define jobs, and a vector has an
   * operation called sum, and a command is called ask.
   */
  private static final Pattern EXEMPT =
      Pattern.compile(
          "^(sepia-protocols|benchmarks|test-[^/]+)/|/demo/|/(ClearVector|AskCommand|RecommendedJobs)\\.java$");

  private static Pattern quotedNames() {
    StringJoiner names = new StringJoiner("|", "[\"'](", ")[\"']");
    for (Protocol<?> protocol : ServiceLoader.load(Protocol.class)) {
      names.add(protocol.name());
    }
    return Pattern.compile(names.toString());
  }

  @Test
  void onlyTheProtocolsSpellTheirNames() throws IOException {
    List<String> spelling = new ArrayList<>();
    try (Stream<Path> files = Files.walk(ROOT)) {
      for (Path file : files.map(ROOT::relativize).toList()) {
        if (file.toString().matches("[^/]+/src/main/.*\\.(java|js)")
            && NAME.matcher(Files.readString(ROOT.resolve(file))).find()) {
          spelling.add(file.toString());
        }
      }
    }
    assertThat(spelling).anyMatch(file -> file.endsWith("/TopK.java"));
    assertThat(spelling).filteredOn(EXEMPT.asPredicate().negate()).isEmpty();
  }
}
