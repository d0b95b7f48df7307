package org.sepia.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.sepia;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.testsupport.Samples;

/** {@code sepia sightings}, on the journal that release 1.0.0 left. */
class SightingsTest {
  private final Path home;

  SightingsTest(@TempDir Path folder) throws IOException {
    home = Samples.copy("test-only-1.0.0", folder).resolve("a");
  }

  Invocation sightings(String options) {
    return sepia("sightings " + options, "--config", home);
  }

  @Test
  void findsWhatTheStoredResultsRevealed() throws IOException {
    assertThat(sightings("192.0.2.1 --job common").text())
        .containsPattern(
            "192.0.2.1 +common +\\w+ +2026-12-25T15:52:30Z +2026-12-25T15:53:00Z +1 +3 +yes");
    assertThat(sightings("192.0.2.0/24 --job any --json").json().findValuesAsText("key"))
        .containsExactly("192.0.2.1", "192.0.2.2", "192.0.2.3");
    assertThat(sightings("--last 1").text()).hasLineCount(3).contains("There are more");
  }

  @Test
  void aMissExplainsItselfAndAMistakeIsNoMiss() throws IOException {
    assertThat(sightings("192.0.2.10").text()).contains("no such sighting", "threshold");
    assertThat(sightings("--since 2026-12-26 --json").json().path("sightings")).isEmpty();
    sightings("192.0.2").isRefused("neither an address nor a prefix");
    sightings("192.0.2.0/33").isRefused("neither an address nor a prefix");
    sightings("--job comon").isRefused("\"comon\"");
  }
}
