package org.sepia.federation.internal.edition;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.internal.window.Layout;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Job;
import org.sepia.protocols.Entropy;

class LayoutMemoryTest {
  private static final int BINS = 4096;

  /** What active security adds to a Shannon entropy, whose bins are converted to words. */
  private static long extra(int threshold, int bins) {
    Job job =
        Job.of(3, Bounds.vector(bins, 65_535))
            .with(Entropy.Q, 1)
            .withPrivacyPeers(3 * threshold + 1, threshold);
    return new Layout(new Entropy(), job.withActiveSecurity(true)).memory()
        - new Layout(new Entropy(), job).memory();
  }

  /** Each group has a term of each bin, whose 62 or more bits are shared in 3 or 4 planes. */
  @ParameterizedTest
  @CsvSource({"1, 4, 3", "2, 21, 3", "3, 120, 4"})
  void activeSecurityCountsEachGroupsTerms(int threshold, int groups, int planes) {
    assertThat(extra(threshold, BINS)).isGreaterThan((long) BINS * groups * (8 + 62 * planes / 8));
  }

  @Test
  void theyAreConvertedInBatchesSoALongerVectorNeedsNoMore() {
    assertThat(extra(3, 1 << 20)).isEqualTo(extra(3, 1 << 16));
  }
}
