package org.sepia.federation.internal.edition;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.sepia.federation.internal.config.FederationFile;
import org.sepia.internal.window.Layout;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;
import org.sepia.testsupport.Samples;

/**
 * Peers that agree on a job's digest must put the same values in the same places, down to a
 * sketch's hashing and the range proofs. Those run to megabytes, so the samples are their hashes.
 */
class LayoutSampleTest {
  @Test
  void aJobsDigestStandsForTheSameSubmission() throws IOException {
    Map<String, String> layouts = new TreeMap<>();
    for (JobTerms job :
        FederationFile.read(Samples.path("test-only-1.0.0/federation.toml")).jobs()) {
      Layout layout = job.layout();
      Hasher values = Hashing.sha256().newHasher();
      for (long[] section : layout.encode(input(layout.job().bounds()))) {
        values.putInt(section.length);
        Arrays.stream(section).forEach(values::putLong);
      }
      layouts.put(
          job.name(),
          "digest %s bytes %d values %s".formatted(layout.digest(), layout.size(), values.hash()));
    }
    Samples.matchText("layout-1/submissions.txt", layouts);
  }

  private static Input input(Bounds bounds) {
    if (bounds.kind() == Input.Kind.EVENTS) {
      return Input.events(Map.of(Key.parse("192.0.2.1"), 5L, Key.parse("198.51.100.7"), 99L));
    }
    long[] values = new long[bounds.length()];
    Arrays.setAll(values, i -> i * 499L % 1000);
    return Input.vector(values);
  }
}
