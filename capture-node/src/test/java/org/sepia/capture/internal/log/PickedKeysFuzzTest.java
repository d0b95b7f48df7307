package org.sepia.capture.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowReader;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.follow.LogFollower;
import org.sepia.capture.internal.plain.KeyPattern;
import org.sepia.capture.internal.plain.TableOptions;

/** Any bytes give sound keys or are bad input, by a pattern and by a field's path. */
public class PickedKeysFuzzTest {
  private static final String PATTERN =
      "(?:at (?<time>\\S+) )?from (?<key>\\S+)(?: x(?P<weight>\\d+))?$";
  private static final TableOptions FIELDS = new TableOptions(false, "a.b", "n");

  public static List<byte[]> seeds() {
    return List.of(
        "at 2026-01-31T12:00:00Z from a x3\nnothing\nuser from c from b".getBytes(UTF_8),
        "{\"a\":[{\"b\":\"a\"}],\"n\":3}\n{\"a\":{\"b\":{}}}\n{\"@timestamp\":1,\"message\":\"{\\\"a.b\\\":\\\"b\\\",\\\"n\\\":1}\"}"
            .getBytes(UTF_8),
        "#fields\ta.b\tn\na\t3\n-\t1\nb\t1".getBytes(UTF_8));
  }

  public static void fuzzerTestOneInput(byte[] data) throws BadInputException {
    var unused = read(data);
  }

  private static TableOptions pattern(String regex) throws BadInputException {
    return new TableOptions(false, null, null, KeyPattern.compile("Pattern", regex));
  }

  private static List<String> read(byte[] data) throws BadInputException {
    List<String> rows = new ArrayList<>();
    for (TableOptions options : List.of(pattern(PATTERN), FIELDS)) {
      try {
        FlowReader reader =
            new LogReader(
                "log",
                new ByteArrayInputStream(data),
                data,
                "text",
                new PickedKeys(options, LogTime.local()));
        for (FlowRecord line = new FlowRecord(); reader.next(line); ) {
          assertThat(line.key.getBytes(UTF_8).length).isBetween(1, 1024);
          assertThat(line.key).doesNotContain("\0", "\n");
          assertThat(line.flows | line.endMillis).isNotNegative();
          rows.add(line.key + "=" + line.flows);
        }
      } catch (BadInputException e) {
        assertThat(e.getMessage()).startsWith("log").endsWith(".");
      }
    }
    return rows;
  }

  @Test
  void eachSeedHoldsTheSameRows() throws BadInputException {
    for (byte[] seed : seeds()) {
      assertThat(read(seed)).containsExactly("a=3", "b=1");
    }
  }

  @Test
  void aPatternThatCannotWorkIsRefused() {
    assertThatThrownBy(() -> pattern("from (\\S+)")).hasMessageContaining("no group named key");
    assertThatThrownBy(() -> pattern("(?<key>a)\\1")).hasMessageContaining("RE2's syntax");
    assertThatThrownBy(() -> pattern("(?<key>((a{999}){999}){999})"))
        .hasMessageContaining("too large");
  }

  @Test
  void aFollowedLineWithoutATimeIsNewOnceTheLogHasBeenReadOut(@TempDir Path folder)
      throws Exception {
    Path log = Files.writeString(folder.resolve("log"), "from old\n");
    FlowRecord line = new FlowRecord();
    try (LogFollower follower =
        new LogFollower(log, List.of(), LogTime.local(), pattern(PATTERN), null)) {
      assertThat(follower.poll(line)).isTrue();
      assertThat(line.key + line.endMillis).isEqualTo("old0");
      assertThat(follower.poll(line)).isFalse();
      Files.writeString(log, "from new\n", StandardOpenOption.APPEND);
      assertThat(follower.poll(line)).isTrue();
      assertThat(line.key).isEqualTo("new");
      assertThat(line.endMillis).isPositive();
    }
  }
}
