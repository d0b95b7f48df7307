package org.sepia.capture.internal.indicator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Any text has a spelling, and that is its own spelling too. */
public class IndicatorFuzzTest {
  public static List<byte[]> seeds() {
    return Stream.of(
            "hxxps://Me@Bücher[.]example.:443/A?b=c",
            "198.051.100.7/255.255.255.0",
            "192.0.2.1 - 192.0.2.9",
            "[::ffff:192.0.2.1]:80",
            "2001:DB8::1/64",
            "0F1E2D3C4B5A69788796A5B4C3D2E1F0")
        .map(seed -> seed.getBytes(UTF_8))
        .toList();
  }

  public static void fuzzerTestOneInput(byte[] data) {
    Indicator key = Indicator.of(new String(data, UTF_8));
    assertThat(Indicator.of(key.text())).isEqualTo(key);
  }

  @Test
  void itsSeedsPass() {
    assertThat(seeds()).allSatisfy(IndicatorFuzzTest::fuzzerTestOneInput);
  }
}
