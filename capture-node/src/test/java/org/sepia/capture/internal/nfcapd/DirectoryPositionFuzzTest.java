package org.sepia.capture.internal.nfcapd;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;

/** A stored position is refused, or survives being stored again. */
public class DirectoryPositionFuzzTest {
  public static List<byte[]> seeds() {
    return Stream.of("5|0", "5|3|a/nfcapd.1|7|b|8", "v2|5|nfcapd.1|7|100|3|-9", "v3|5", "v2|5|a|7")
        .map(text -> text.replace('|', '\0').getBytes(UTF_8))
        .toList();
  }

  public static void fuzzerTestOneInput(byte[] data) throws BadInputException {
    String stored;
    try {
      stored = DirectoryPosition.parse("fuzz", new String(data, UTF_8)).toString();
    } catch (BadInputException e) {
      assertThat(e).hasMessageStartingWith("fuzz");
      return;
    }
    assertThat(DirectoryPosition.parse("fuzz", stored)).hasToString(stored);
  }

  @Test
  void itsSeedsPass() {
    assertThat(seeds()).allSatisfy(DirectoryPositionFuzzTest::fuzzerTestOneInput);
  }
}
