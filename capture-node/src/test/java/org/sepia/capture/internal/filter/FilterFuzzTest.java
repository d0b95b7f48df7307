package org.sepia.capture.internal.filter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;

/** Any text is a filter whose negation selects the other flows, or refused as bad input. */
public class FilterFuzzTest {
  public static List<byte[]> seeds() {
    return Stream.of(
            "proto udp and dst port 53",
            "not (src net 10.0.0.0/8 or host ::1) and bytes > 1k",
            "flags S and port in [22 23]")
        .map(text -> text.getBytes(UTF_8))
        .toList();
  }

  public static void fuzzerTestOneInput(byte[] data) {
    try {
      FlowFilter filter = FlowFilter.parse(new String(data, UTF_8));
      FlowRecord flow = new FlowRecord();
      assertThat(FlowFilter.parse("not (" + filter + "\n)").matches(flow))
          .isNotEqualTo(filter.matches(flow));
    } catch (BadInputException e) {
      assertThat(e.getMessage()).endsWith(".");
    }
  }

  @Test
  void itsSeedsPass() {
    assertThat(seeds()).allSatisfy(FilterFuzzTest::fuzzerTestOneInput);
  }
}
