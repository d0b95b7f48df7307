package org.sepia.capture.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;

/** A stored position is refused, or gives offsets that can be sought and survives being stored. */
public class PartitionPositionFuzzTest {
  public static List<byte[]> seeds() {
    return Stream.of("0:5,1:7", "0:5:100:200,1:0:-1:-1", "0:0:5:5", "0:-1", "0:1:2", "")
        .map(text -> text.getBytes(UTF_8))
        .toList();
  }

  public static void fuzzerTestOneInput(byte[] data) throws BadInputException {
    Map<Integer, PartitionPosition> positions;
    try {
      positions = PartitionPosition.parse("fuzz", new String(data, UTF_8));
    } catch (BadInputException e) {
      assertThat(e).hasMessageStartingWith("fuzz");
      return;
    }
    assertThat(positions.values()).allMatch(position -> position.resumeAt() >= 0);
    String stored = PartitionPosition.spell(positions);
    assertThat(PartitionPosition.spell(PartitionPosition.parse("fuzz", stored))).isEqualTo(stored);
  }

  @Test
  void itsSeedsPass() {
    assertThat(seeds()).allSatisfy(PartitionPositionFuzzTest::fuzzerTestOneInput);
  }
}
