package org.sepia.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.testsupport.Samples;

class HeaderSampleTest {
  @ParameterizedTest
  @CsvSource({
    "headers.txt,HELLO,HANDOVER",
    "format-2-headers.txt,AGREE,AGREE",
    "active-headers.txt,RESHARE,"
  })
  void everyKindIsWrittenAndReadAsInTheSamples(String file, Header.Kind first, Header.Kind last)
      throws IOException {
    Map<String, Header> headers = new TreeMap<>();
    for (Header.Kind kind : Header.Kind.values()) {
      if (kind.compareTo(first) >= 0 && (last == null || kind.compareTo(last) <= 0)) {
        headers.put(kind.name(), new Header(kind, 258, -3, (1L << 61) - 1, 70_000));
      }
    }
    Map<String, byte[]> stored =
        Samples.match(
            "engine-" + Header.VERSION + "/" + file,
            Maps.transformValues(headers, header -> header.frame(new byte[0])));
    assertThat(Maps.transformValues(stored, Header::read)).isEqualTo(headers);
  }
}
