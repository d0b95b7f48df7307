package org.sepia.capture.internal.plain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.BadInputException;

class VectorTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "7,0,1200",
        "7; 0; 1200;\n",
        "7\t0\t1200\t\r\n",
        "7,\t0,\t1200",
        "  7   0 1200 \n\n",
        "7\n0\n1200",
        "7\r0\r1200\r",
        "7,,\n0,,\n1200,,\n,,\n",
        "\"7\", \"0\" ,\"1200\"",
        "7.0,0.000,1.2E+03",
        "7,0;0,00;1,2E+03",
        "7,0\t0\t1200",
        "+7;-0;1'200",
        "7\n0\n\"1,200.00\"",
        "sep=;\n# a comment\n7;0;1200\n\u001a",
        "```csv\n7,0,1200\n```",
        "tcp,udp,icmp\n7,0,1200",
        "Week 12\n\ncount\n7\n0\n1200"
      })
  void everySpellingGivesTheCleanFilesValues(String text) throws Exception {
    assertThat(read(text).values().toArray()).containsExactly(7, 0, 1200);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsUnicodeWithOrWithoutAByteOrderMark(String charset) throws Exception {
    for (String mark : List.of("", "\uFEFF")) {
      byte[] bytes = (mark + "1; 2; 3\r\n").getBytes(Charset.forName(charset));
      PlainText text = new PlainText("v", new ByteArrayInputStream(bytes));
      assertThat(text.asVector().values().toArray()).containsExactly(1, 2, 3);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                    | line 1: the file holds no values
          1,-2,3                | line 1, column 2: "-2" is negative
          1 2 2.5               | line 1, column 3: "2.5" is a fraction
          1~two~3               | line 2, column 1: "two" is not a number
          one,2,3               | line 1, column 1: "one" is not a number
          one 2 3               | line 1, column 1: "one" is not a number
          one~two               | line 1, column 1: "one" is not a number
          about 1~2~3           | line 1, column 2: "about 1" has several cells
          NaN~2~3               | line 1, column 1: "NaN" is not a number
          1O~2~3                | line 1, column 1: "1O" is not a number
          4611686018427387905   | line 1, column 1: "4611686018427387905" is above 2^62
          1,1e999               | line 1, column 2: "1e999" is above 2^62
          1,1e999999999         | line 1, column 2: "1e999999999" is not a number
          1,,3                  | line 1, column 2: the cell is empty
          ,2,3                  | line 1, column 1: the cell is empty
          1;1.200               | line 1, column 2: "1.200" could have a thousands separator
          1;1,200               | line 1, column 2: "1,200" could have a thousands separator
          1,5;2,5               | line 1, column 1: "1,5" is a fraction
          1 200, 3              | line 1, column 1: "1 200" could be one value or several
          5,1,000               | line 1, column 3: "1,000" could be one value or two
          1,2~3,4               | line 1, column 2: "1,2" has several cells
          1~"2                  | line 2: a quote is left open
          """)
  void aBadVectorIsRefusedWithItsPlace(String text, String message) {
    assertThatThrownBy(() -> read(text.replace('~', '\n')))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith("v, " + message);
  }

  @Test
  void linesPassedOverAreReported() throws Exception {
    assertThat(read("count\n1\n\n2").warnings())
        .containsExactly(
            "v, line 1: \"count\" is taken as a heading.",
            "v, line 4: \"2\" follows a line without a value, which takes no position.");
    assertThat(read("\n1\n2\n\n").warnings()).isEmpty();
  }

  @Property(seed = "2", tries = 200)
  void anyValuesInRangeComeBackExactly(
      @ForAll @Size(min = 1, max = 20) List<@LongRange(max = PlainText.LARGEST) Long> values)
      throws Exception {
    for (String separator : List.of(",", "; ", "\t", " ", "\r\n")) {
      String text = values.stream().map(String::valueOf).collect(joining(separator));
      assertThat(read(text).values().asList()).isEqualTo(values);
    }
  }

  private static PlainText.Vector read(String text) throws BadInputException {
    return new PlainText("v", new ByteArrayInputStream(text.getBytes(UTF_8))).asVector();
  }
}
