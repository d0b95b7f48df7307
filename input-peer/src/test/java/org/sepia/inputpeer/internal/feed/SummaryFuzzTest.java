package org.sepia.inputpeer.internal.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.protocol.Input;

/** Each job's totals survive being written again, or are refused with the file's name. */
public class SummaryFuzzTest {
  private static final Batch BATCH = EventWindowsFixture.batch(0);

  public static List<byte[]> seeds() {
    byte[] whole = SummaryFile.write(BATCH, "east", SummaryFeedTest.part(5, "flows-0"));
    String otherTerms = new String(whole, UTF_8).replace(EventWindowsFixture.TOP.approval(), "0");
    return List.of(whole, otherTerms.getBytes(UTF_8));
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
    for (JobTerms job : BATCH.jobs()) {
      if (part.reading().has(job)) {
        assertThat(totals(again, job)).isEqualTo(totals(part, job));
      } else {
        assertThat(part.reading().unmet().get(job.name())).contains("file: ");
        assertThat(again.reading().has(job)).isFalse();
      }
    }
  }

  private static Object totals(CollectorPart part, JobTerms job) {
    Input input = part.reading().input(job);
    return input.kind() == Input.Kind.EVENTS ? input.events() : input.values();
  }

  @Test
  void itsSeedsPass() {
    assertThat(seeds()).allSatisfy(SummaryFuzzTest::fuzzerTestOneInput);
  }
}
