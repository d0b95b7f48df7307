package org.sepia.capture.internal.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;

/** Whatever a list holds, it gives no more hosts than it has lines. Nothing is looked up. */
public class ScanTargetFuzzTest {
  public static List<byte[]> seeds() {
    return Stream.of(
            "example.org # a\n[2001:db8::1]:8443\n", "a.example:1 192.0.2.1", "192.0.2.0/24")
        .map(text -> text.getBytes(UTF_8))
        .toList();
  }

  public static void fuzzerTestOneInput(byte[] data) {
    String text = new String(data, UTF_8);
    try {
      assertThat(ScanTarget.parse("fuzz", text))
          .hasSizeLessThanOrEqualTo((int) text.lines().count())
          .allMatch(target -> target.isNamed() || target.address() != null);
    } catch (BadInputException e) {
      assertThat(e).hasMessageStartingWith("fuzz");
    }
  }

  @Test
  void itsSeedsPass() {
    assertThat(seeds()).isNotEmpty().allSatisfy(ScanTargetFuzzTest::fuzzerTestOneInput);
  }
}
