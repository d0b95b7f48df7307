package org.sepia.cli.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.protocol.Key;
import org.sepia.protocols.Sum;
import org.sepia.protocols.TopK;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.text.Text;

class OutputTest {
  private static Terminal failingWith(String message) {
    OutputStream out =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException(message);
          }
        };
    return new Terminal(out, OutputStream.nullOutputStream(), false);
  }

  @Test
  void aLongVectorShowsOnlyWhatIsNotZero() {
    List<Long> values = new ArrayList<>(Collections.nCopies(65_536, 0L));
    values.set(443, 7L);
    assertThat(Text.of(new Sum.Totals(values, null)))
        .isEqualTo("position  values\n     443       7\n(0 at 65,535 other positions)\n");
  }

  @Test
  void labelsStandBesideTheirValues() {
    assertThat(Text.of(new Sum.Totals(List.of(0L, 12L), List.of("in", "out"))))
        .isEqualTo("label  values\nin          0\nout        12\n");
  }

  @Test
  void aKeyCannotSendCommandsToTheTerminal() {
    var ranking = new TopK.Ranking(List.of(new TopK.Item(Key.parse("a\u001b[2J\u009b\u202e"), 1)));
    assertThat(Text.of(ranking)).contains("a\\u001b[2J\\u009b\\u202e");
    assertThat(Json.line(ranking)).containsIgnoringCase("a\\u001b[2J\\u009b\\u202e");
  }

  @Test
  void aClosedPipeIsQuietAndAFullDiskIsNot() {
    assertThatCode(() -> failingWith("Broken pipe").print("result")).doesNotThrowAnyException();
    assertThatThrownBy(() -> failingWith("No space left on device").print("result"))
        .hasMessageContaining("No space left");
  }

  @Test
  void aWarningErasesTheStatusLineFirst() {
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal = new Terminal(OutputStream.nullOutputStream(), err, true);
    terminal.showStatus("Reading");
    terminal.warn("Careful.");
    assertThat(err.toString(UTF_8)).endsWith("\r\u001b[Ksepia: warning: Careful.\n");
  }
}
