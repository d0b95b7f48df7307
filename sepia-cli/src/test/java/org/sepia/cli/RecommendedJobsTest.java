package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.federation.internal.config.EditionWarnings;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.edition.Timing;

class RecommendedJobsTest {
  private static final List<Path> CARDS = new ArrayList<>();

  @TempDir Path folder;

  @BeforeAll
  static void makeTwelveMembers(@TempDir Path homes) {
    FederationFolder setup = new FederationFolder(homes);
    for (int i = 0; i < 12; i++) {
      CARDS.add(setup.keygen("a" + i));
    }
    for (int i = 0; i < 5; i++) {
      CARDS.add(setup.keygen("p" + i, "--address", "p" + i + ".example"));
    }
  }

  private Edition init(String options) {
    FederationFolder setup = new FederationFolder(folder);
    setup.federation("init exchange --recommended-jobs " + options, CARDS).text();
    Edition edition = setup.edition();
    assertThat(EditionWarnings.of(edition, Instant.now())).isEmpty();
    return edition;
  }

  @ParameterizedTest
  @CsvSource({
    "1s, passive, 3s, 1m",
    "10s, active, 30s, 10m",
    "5m, passive, 1h, 7d",
    "5m, active, 1h, 7d",
    "7m, passive, 1h3m, 7d",
    "31d, active, 31d, 217d"
  })
  void theySuitTheWindowAndFitTheDefaultHeapOfAHostWithFourGigabytes(
      String window, String security, String every, String over) {
    Edition edition = init("--window " + window + " --security " + security);
    JobTerms slow = edition.job("slow-scanners").orElseThrow();
    assertThat(Timing.spell(slow.every(edition.timing().window()))).isEqualTo(every);
    assertThat(Timing.spell(slow.over(edition.timing().window()))).isEqualTo(over);
    assertThat(edition.jobs())
        .hasSize(window.endsWith("s") ? 4 : 5)
        .allSatisfy(
            job ->
                assertThat(job.layout().memory())
                    .as(job.name())
                    .isLessThan((4L << 30) * 3 / 4 / 2));
  }

  @Test
  void formatOneGetsThoseThatItCanCompute() {
    assertThat(init("--format 1").jobs())
        .extracting(JobTerms::name)
        .containsExactlyInAnyOrder("volume", "port-entropy", "scanners");
  }
}
