package org.sepia.capture.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.ByteStreams;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.sepia.capture.internal.BadInputException;

/** Any bytes unpack, or are refused in words. */
public class DecompressingStreamFuzzTest {
  public static List<byte[]> seeds() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (String packing : List.of("gzip", "zstd", "bzip2")) {
      seeds.add(DecompressingStreamTest.pack(packing, "192.0.2.1,7\n".repeat(40).getBytes(UTF_8)));
    }
    return seeds;
  }

  public static void fuzzerTestOneInput(byte[] data) {
    try (InputStream in = DecompressingStream.of("file", new ByteArrayInputStream(data))) {
      ByteStreams.exhaust(in);
    } catch (IOException e) {
      assertThat(e).hasCauseInstanceOf(BadInputException.class);
    }
  }

  @Test
  void itsSeedsPass() throws IOException {
    assertThat(seeds()).allSatisfy(DecompressingStreamFuzzTest::fuzzerTestOneInput);
  }
}
