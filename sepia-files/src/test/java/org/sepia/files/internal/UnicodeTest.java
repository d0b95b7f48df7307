package org.sepia.files.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnicodeTest {
  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void textOfAnyLengthIsReadWithOrWithoutAMark(String charset) {
    for (String text : List.of("", "7", "7\n", "é", "a,東京\uFFFD", "zürich,1\r\n".repeat(9999))) {
      for (String mark : List.of("", "\uFEFF", "\uFEFF\uFEFF")) {
        byte[] bytes = (mark + text).getBytes(Charset.forName(charset));
        assertThat(Unicode.decode(bytes)).isEqualTo(text);
        assertThat(Unicode.isWellFormed(bytes)).isTrue();
      }
    }
  }

  @Test
  void joinedFilesLoseEachMarkButAKeyKeepsItsCharacters() {
    assertThat(Unicode.decode("\uFEFFa\n\uFEFFb\r\uFEFFc\uFEFFd".getBytes(UTF_8)))
        .isEqualTo("a\nb\rc\uFEFFd");
  }

  @Test
  void noCodePageIsGuessed() {
    byte[] bytes = "Grüße aus Zürich".getBytes(ISO_8859_1);
    assertThat(Unicode.decode(bytes)).endsWith("aus Z\uFFFDrich");
    assertThat(Unicode.isWellFormed(bytes)).isFalse();
  }
}
