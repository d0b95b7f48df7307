package org.sepia.federation.internal.edition;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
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
    Edition edition = FederationFile.read(Samples.path("test-only-1.0.0/federation.toml"));
    Samples.matchText("layout-1/submissions.txt", layouts(edition));
  }

  @ParameterizedTest
  @ValueSource(strings = {"active", "passive"})
  void soItDoesInFormat2(String security) throws IOException {
    String text = Files.readString(Samples.path("test-only-1.1.0/federation.toml"));
    Edition edition =
        FederationFile.parse("sample", text.replace("\"active\"", '"' + security + '"'));
    assertThat(edition.isActive()).isEqualTo(security.equals("active"));
    Samples.matchText("layout-1/format-2-" + security + ".txt", layouts(edition));
  }

  private static Map<String, String> layouts(Edition edition) {
    Map<String, String> layouts = new TreeMap<>();
    for (JobGroup group : edition.groups()) {
      for (JobTerms job : new Batch(edition, group.name(), edition.effective()).jobs()) {
        Layout layout = job.layout();
        Input input = input(layout.job().bounds());
        Hasher values = Hashing.sha256().newHasher();
        // The seeds of noise are random.
        for (long[] section :
            layout.isNoisy() ? layout.protocol().share(job.job(), input) : layout.encode(input)) {
          values.putInt(section.length);
          Arrays.stream(section).forEach(values::putLong);
        }
        layouts.put(
            job.name(),
            "digest %s bytes %d values %s"
                .formatted(layout.digest(), layout.size(), values.hash()));
      }
    }
    return layouts;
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
