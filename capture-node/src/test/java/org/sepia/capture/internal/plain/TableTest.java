package org.sepia.capture.internal.plain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sepia.capture.internal.BadInputException;

class TableTest {
  private static final TableOptions EXACT = TableOptions.DEFAULT.withExactKeys(true);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "192.0.2.1,1200\nscan,1",
        "192.0.2.1,1000\nscan\n192.0.2.1,200\n",
        "\uFEFFkey,weight\r\n192.0.2.1,1200\r\n\r\nscan,1\r\n",
        "Key; Value\n192.0.2.1; 1200\nscan; 1\n",
        "SRC_IP\tFlowCount\n192.0.2.1\t1.2E+03\nscan\t1.0",
        "\"ip\";\"hits\"\n\"192.0.2.1\";\"1 200\"\n\"scan\";\"1,0\"",
        "Scanners, March 2024;;\n;;\nAddress;Count;\n192.0.2.1;1200;\nscan;;",
        "Report\nExported,2024-03-01\nkey,weight\n192.0.2.1,1200\nscan,1",
        "#key,weight\n# a comment\n192.0.2.1 , 1200\nscan , 1"
      })
  void everySpellingGivesTheCleanFilesRows(String text) throws Exception {
    assertThat(rows(text)).isEqualTo("192.0.2.1=1200 scan=1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                           | ''
          key,weight                   | ''
          key                          | ''
          alpha~beta~alpha             | alpha=2 beta=1
          alpha~key~beta               | alpha=1 key=1 beta=1
          Key~alpha                    | alpha=1
          key~alpha,2                  | alpha=2
          Seen today~key~alpha         | alpha=1
          IP address~192.0.2.1~::1     | 192.0.2.1=1 ::1=1
          example.org~192.0.2.1        | example.org=1 192.0.2.1=1
          Quelle;Anzahl~192.0.2.1;2    | 192.0.2.1=2
          key,7~count,2                | key=7 count=2
          a,0                          | a=0
          "a,b",2~"say ""hi""\",3      | a,b=2 say "hi"=3
          a,b;2~c;3                    | a,b=2 c=3
          80.0,1~8.0E+01,2~1e5,3       | 80=3 1e5=3
          a,1~total,5                  | a=1 total=5
          a,4611686018427387904        | a=4611686018427387904
          """)
  void tellsHeadersFromKeys(String text, String rows) throws Exception {
    assertThat(rows(text.replace('~', '\n'))).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          192.0.2.1,many~192.0.2.2,1   | line 1, column 2: "many" is not a number
          alpha,many~beta,1            | line 1, column 2: "many" is not a number
          alpha,1O~192.0.2.2,1         | line 1, column 2: "1O" is not a number
          alpha,null~192.0.2.2,1       | line 1, column 2: "null" is not a number
          alpha;many                   | line 1, column 2: "many" is not a number
          alpha,-1~beta,1              | line 1, column 2: "-1" is negative
          key,weight~a,1~~b,0.5        | line 4, column 2: "0.5" is a fraction
          a;1.200                      | line 1, column 2: "1.200" could have a thousands
          a,1~key,weight               | line 2, column 2: "weight" is not a number
          a,1~b,1,200                  | line 2, column 3: the row has 3 cells
          a,1~,2                       | line 2, column 1: the key is empty
          a,1~b,2~c;3                  | line 3, column 1: "c;3" could be a key alone or
          192.0.2.1 5                  | line 1, column 1: "192.0.2.1 5" could be a key alone or
          host~alpha~beta              | line 1, column 1: "host" could be a heading or a key
          Daily report~a,1~b,2         | line 1, column 1: "Daily report" could be a heading
          weight~3~80                  | line 1, column 1: "weight" could be a heading or a key
          count,port~3,80              | line 1: the header puts the weight before the key
          a,1~b,2~Total,3              | line 3: "Total" could be a key or the sum
          1.23457E+11,1                | line 1, column 1: the key "1.23457E+11" may have been
          """)
  void aBadOrAmbiguousTableIsRefusedWithItsPlace(String text, String message) {
    assertThatThrownBy(() -> rows(text.replace('~', '\n')))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith("t, " + message);
    assertThatThrownBy(() -> table(text.replace('~', '\n').getBytes(UTF_8)))
        .hasMessageStartingWith("t, " + message);
  }

  @Test
  void onlyInferredRolesAreReported() throws Exception {
    assertThat(warnings("key,weight\na,1")).isEmpty();
    assertThat(warnings("alpha\nbeta")).isEmpty();
    assertThat(warnings("Bericht\nQuelle;Anzahl\n80;1"))
        .containsExactly(
            "t, line 1: \"Bericht\" is taken as a title.",
            "t, line 2: \"Quelle;Anzahl\" is taken as the header.");
    assertThat(warnings("a,2\nb,\nc,"))
        .containsExactly(
            "t, line 2: \"b,\" is the first row with an empty weight, which counts as 1.");
    assertThat(warnings("scanner\n192.0.2.1"))
        .containsExactly("t, line 1: \"scanner\" is taken as a key, not as a heading.");
  }

  @Test
  void aLegacyCodePageIsRefusedOnlyWhereItWouldChangeAKey() throws Exception {
    assertThat(table("Übersicht\nkey,weight\na,1".getBytes(ISO_8859_1)).weights()).hasSize(1);
    assertThatThrownBy(() -> table("zürich,1".getBytes(ISO_8859_1)))
        .hasMessageContaining("save the file as UTF-8");
  }

  @Property(seed = "9", tries = 3000)
  void anyTextIsReadOrRefusedInASentence(
      @ForAll
          @StringLength(max = 16)
          @Chars({'0', '1', 'e', 'k', '.', ',', ';', '"', '-', ' ', '\t', '\n', '#', '\u2028'})
          String content) {
    try {
      PlainText text = new PlainText("t", new ByteArrayInputStream(content.getBytes(UTF_8)));
      if (text.resemblesVector()) {
        assertThat(text.asVector().values().asList()).isNotEmpty().allMatch(value -> value >= 0);
      } else {
        for (TableOptions options : List.of(EXACT, TableOptions.DEFAULT)) {
          assertThat(ReadTable.of(content.getBytes(UTF_8), options).weights().entrySet())
              .allMatch(row -> !row.getKey().isEmpty() && row.getValue() >= 0);
        }
      }
    } catch (BadInputException e) {
      assertThat(e.getMessage()).matches("t, line \\d+.*: .+; .+\\.");
    }
  }

  /** What both formats make of it. */
  private static String rows(String text) throws BadInputException {
    String exact = ReadTable.of(text.getBytes(UTF_8), EXACT).rows();
    assertThat(table(text.getBytes(UTF_8)).rows()).isEqualTo(exact);
    return exact;
  }

  private static List<String> warnings(String text) throws BadInputException {
    return ReadTable.of(text.getBytes(UTF_8), EXACT).warnings();
  }

  private static ReadTable table(byte[] bytes) throws BadInputException {
    return ReadTable.of(bytes, TableOptions.DEFAULT);
  }
}
