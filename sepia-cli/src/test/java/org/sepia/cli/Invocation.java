package org.sepia.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.sepia.cli.internal.output.Terminal;

/** One use of the command, in this process. */
record Invocation(int status, String out, String err) {
  private static final ObjectMapper MAPPER =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  /** Runs the words, then each further argument as it is; a list stands for its elements. */
  static Invocation sepia(String words, Object... more) {
    List<String> args = new ArrayList<>(Splitter.on(' ').omitEmptyStrings().splitToList(words));
    for (Object argument : more) {
      List<?> all = argument instanceof List<?> list ? list : List.of(argument);
      all.forEach(each -> args.add(each.toString()));
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status = Sepia.execute(new Terminal(out, err, false), args.toArray(String[]::new));
    return new Invocation(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Writes the contents to a.csv, b.csv and so on. */
  static List<Path> files(Path folder, String... contents) throws IOException {
    List<Path> files = new ArrayList<>();
    for (String content : contents) {
      files.add(Files.writeString(folder.resolve((char) ('a' + files.size()) + ".csv"), content));
    }
    return files;
  }

  /** JSON that is written with single quotes. */
  static JsonNode tree(String json) throws IOException {
    return MAPPER.readTree(json.replace('\'', '"'));
  }

  String text() {
    assertThat(status).as(err).isZero();
    return out;
  }

  JsonNode json() throws IOException {
    return MAPPER.readTree(text());
  }

  JsonNode result() throws IOException {
    return json().get("result");
  }

  /** Checks for status 2, no output, and one line on standard error with these parts. */
  void isRefused(String... parts) {
    assertThat(status).as(err).isEqualTo(2);
    assertThat(out).isEmpty();
    assertThat(err).hasLineCount(1).startsWith("sepia: ").endsWith(".\n").contains(parts);
  }
}
