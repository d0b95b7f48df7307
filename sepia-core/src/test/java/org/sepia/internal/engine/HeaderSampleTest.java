package org.sepia.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.sepia.testsupport.Samples;

class HeaderSampleTest {
  @Test
  void everyKindIsWrittenAndReadAsInTheSamples() throws IOException {
    Map<String, Header> headers = new TreeMap<>();
    for (Header.Kind kind : Header.Kind.values()) {
      headers.put(kind.name(), new Header(kind, 258, -3, (1L << 61) - 1, 70_000));
    }
    Map<String, byte[]> stored =
        Samples.match(
            "engine-" + Header.VERSION + "/headers.txt",
            Maps.transformValues(headers, header -> header.frame(new byte[0])));
    assertThat(Maps.transformValues(stored, Header::read)).isEqualTo(headers);
  }
}
