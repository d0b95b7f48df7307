package org.sepia.capture.internal.plain;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;

/** Any bytes are a vector or a table of numbers within range, or refused as bad input. */
public class PlainFuzzTest {
  private static final List<TableOptions> READINGS =
      List.of(
          TableOptions.DEFAULT,
          TableOptions.DEFAULT.withExactKeys(true),
          new TableOptions(false, "ip", null),
          new TableOptions(false, "1", null),
          new TableOptions(false, "2", "n"),
          new TableOptions(false, null, "2"));

  public static List<byte[]> seeds() {
    return List.of(
        "; list\n192.0.2.0/24 ; SBL1\n0.0.0.0 a.example # ad\nhttp://a.example/a,b\n"
            .getBytes(UTF_8),
        "# note,ip,n\n\"a\nb\",192.0.2.1,3\n".getBytes(UTF_8),
        "| ip | n |\n|---|---|\n| ::1 | 3 |\n".getBytes(UTF_8),
        "1; 2; 3\n".getBytes(UTF_8),
        "-1,250;0,5e-3;2.000\n".getBytes(UTF_8),
        "Key; Value\r\n\"192.0.2.1\"; 1.2E+03\r\n\r\n::1; 7.0".getBytes(UTF_8),
        "A title\nkey\tweight\nx\t1\n".getBytes(UTF_16));
  }

  public static void fuzzerTestOneInput(byte[] data) {
    try {
      PlainText text = new PlainText("fuzz", new ByteArrayInputStream(data));
      assertThat(
              text.asVector(new NumberSyntax(true, data.length % 2 == 0 ? null : 2))
                  .values()
                  .asList())
          .allMatch(value -> value > -PlainText.LARGEST && value < PlainText.LARGEST);
    } catch (BadInputException e) {
      assertThat(e).hasMessageStartingWith("fuzz");
    }
    for (TableOptions options : READINGS) {
      try {
        PlainText text = new PlainText("fuzz", new ByteArrayInputStream(data));
        if (!options.namesColumns() && text.resemblesVector()) {
          assertThat(text.asVector().values().asList())
              .allMatch(value -> value >= 0 && value <= PlainText.LARGEST);
        } else {
          var unused =
              text.asTable(
                  options,
                  row -> {
                    assertThat(row.key()).isNotEmpty().doesNotContain("\n");
                    assertThat(row.weight()).isBetween(0L, PlainText.LARGEST);
                  });
        }
      } catch (BadInputException e) {
        assertThat(e).hasMessageStartingWith("fuzz");
      }
    }
  }

  @Test
  void itsSeedsPass() {
    assertThat(seeds()).allSatisfy(PlainFuzzTest::fuzzerTestOneInput);
  }
}
