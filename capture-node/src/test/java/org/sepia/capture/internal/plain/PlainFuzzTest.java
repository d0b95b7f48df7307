package org.sepia.capture.internal.plain;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;

/** Any bytes are a vector or a table of numbers within range, or refused as bad input. */
public class PlainFuzzTest {
  public static List<byte[]> seeds() {
    return List.of(
        "1; 2; 3\n".getBytes(UTF_8),
        "Key; Value\r\n\"192.0.2.1\"; 1.2E+03\r\n\r\n::1; 7.0".getBytes(UTF_8),
        "A title\nkey\tweight\nx\t1\n".getBytes(UTF_16));
  }

  public static void fuzzerTestOneInput(byte[] data) {
    try {
      PlainText text = new PlainText("fuzz", new ByteArrayInputStream(data));
      LongStream numbers =
          text.resemblesVector()
              ? text.asVector().values().stream()
              : text.asTable().rows().stream().mapToLong(PlainText.Row::weight);
      assertThat(numbers.allMatch(number -> number >= 0 && number <= PlainText.LARGEST)).isTrue();
    } catch (BadInputException e) {
      assertThat(e).hasMessageStartingWith("fuzz");
    }
  }

  @Test
  void itsSeedsPass() {
    assertThat(seeds()).allSatisfy(PlainFuzzTest::fuzzerTestOneInput);
  }
}
