package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.sepia;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/**
 * Inputs as members hold them, which release 1.0.0 got wrong. The files in {@code cases} are
 * generated. A row of a table there has a name, the arguments and the right answer: JSON that the
 * output contains, {@code warn}, or {@code refuse}. The last two may go on with a colon and words
 * that the message has.
 */
class CasesTest {
  @ParameterizedTest(name = "{0}")
  @CsvFileSource(
      resources = {"/cases/keys.tsv", "/cases/logs.tsv", "/cases/feeds.tsv"},
      delimiter = '\t',
      quoteCharacter = '`')
  void givesTheRightAnswer(String name, String arguments, String answer) throws Exception {
    Path cases = Path.of(Objects.requireNonNull(getClass().getResource("/cases")).toURI());
    List<String> words =
        Splitter.on(' ')
            .splitToStream(arguments)
            .map(word -> Files.exists(cases.resolve(word)) ? cases.resolve(word).toString() : word)
            .toList();
    Invocation run = sepia("", words);
    String message =
        answer
            .substring(answer.indexOf(':') < 0 ? answer.length() : answer.indexOf(':') + 1)
            .strip();
    if (answer.startsWith("refuse")) {
      run.isRefused(message);
      assertThat(run.err()).as(name).doesNotContain("no such file");
    } else if (answer.startsWith("warn")) {
      assertThat(run.text()).isNotEmpty();
      assertThat(run.err()).as(name).containsIgnoringCase("warning").contains(message);
    } else {
      assertContains(run.json(), new ObjectMapper().readTree(answer), name);
    }
  }

  /** An object may have more fields than are expected, and an array no more elements. */
  private static void assertContains(JsonNode actual, JsonNode expected, String path) {
    if (expected.isObject()) {
      expected
          .properties()
          .forEach(
              field ->
                  assertContains(
                      actual.path(field.getKey()), field.getValue(), path + "." + field.getKey()));
    } else if (expected.isArray()) {
      assertThat(actual.isArray() ? actual.size() : -1)
          .as(path + " = " + actual)
          .isEqualTo(expected.size());
      for (int i = 0; i < expected.size(); i++) {
        assertContains(actual.get(i), expected.get(i), path + "[" + i + "]");
      }
    } else {
      assertThat(actual.toString()).as(path).isEqualTo(expected.toString());
    }
  }
}
