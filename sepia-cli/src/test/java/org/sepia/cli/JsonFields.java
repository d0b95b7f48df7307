package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** The paths and types of the values that commands have printed. */
final class JsonFields {
  /** Objects whose keys are the names of jobs, peers or terms. */
  private static final Set<String> MAPS =
      Set.of(
          "approve approved",
          "forget erased",
          "inspect keys",
          "submit --dry-run jobs[].keys",
          "federation add proposal.refusals",
          "federation propose refusals",
          "run rank result.members",
          "explain terms",
          "explain jobs[].terms",
          "status node.latest",
          "status node.left_out");

  /** Lists and maps that are empty or not by the moment. */
  private static final Set<String> PASSING =
      Set.of(
          "status problems",
          "status links[].notes",
          "status behind.members",
          "status node.waiting_for",
          "submit refusals",
          "audit entries[].refusals");

  final Set<String> lines = new TreeSet<>();

  /** Takes the output whatever the exit status, since some commands report a problem by it. */
  void add(String command, Invocation run) throws IOException {
    JsonNode printed = new ObjectMapper().readTree(run.out());
    assertThat(printed.isObject()).as("%s printed an object: %s", command, run).isTrue();
    printed.properties().forEach(field -> add(command + " " + field.getKey(), field.getValue()));
  }

  /** Takes each line of a file that programs read. */
  void add(String name, Path file) throws IOException {
    for (String line : Files.readAllLines(file)) {
      new ObjectMapper()
          .readTree(line)
          .properties()
          .forEach(field -> add(name + " " + field.getKey(), field.getValue()));
    }
  }

  private void add(String path, JsonNode value) {
    if (value.isNull()) {
      return;
    }
    lines.add(path + ": " + value.getNodeType().name().toLowerCase(Locale.ROOT));
    if (PASSING.contains(path)) {
      return;
    }
    if (value.isArray()) {
      value.forEach(element -> add(path + "[]", element));
    }
    value
        .properties()
        .forEach(
            field ->
                add(path + "." + (MAPS.contains(path) ? "*" : field.getKey()), field.getValue()));
  }
}
