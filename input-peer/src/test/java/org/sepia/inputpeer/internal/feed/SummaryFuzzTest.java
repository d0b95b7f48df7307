package org.sepia.inputpeer.internal.feed;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.edition.Batch;

/** Any bytes are a summary that survives being written again, or refused as bad input. */
public class SummaryFuzzTest {
  private static final Batch BATCH = EventWindowsFixture.batch(0);

  public static List<byte[]> seeds() {
    return List.of(SummaryFile.write(BATCH, "east", SummaryFeedTest.part(5, "flows-0")));
  }

  public static void fuzzerTestOneInput(byte[] data) throws BadInputException {
    CollectorPart part;
    try {
      part = SummaryFile.read("file", data, BATCH, BATCH.jobs(), "east", List.of());
    } catch (BadInputException e) {
      assertThat(e.getMessage()).startsWith("file: ");
      return;
    }
    CollectorPart again =
        SummaryFile.read(
            "file", SummaryFile.write(BATCH, "east", part), BATCH, BATCH.jobs(), "east", List.of());
    assertThat(EventWindowsFixture.ports(again.reading()))
        .isEqualTo(EventWindowsFixture.ports(part.reading()));
    assertThat(again.reading().input(EventWindowsFixture.TOP).events())
        .isEqualTo(part.reading().input(EventWindowsFixture.TOP).events());
  }

  @Test
  void itsSeedsPass() {
    assertThat(seeds()).allSatisfy(SummaryFuzzTest::fuzzerTestOneInput);
  }
}
