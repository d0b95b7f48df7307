package org.sepia.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.Test;
import org.sepia.results.internal.store.Problems;
import org.sepia.testsupport.Jvm;

/** What a daemon's log says of a problem that stays. */
class LastingProblemTest {
  /**
   * Fails at each try with another file's name, as a full disk does; works once; and fails again.
   */
  static final class Retrying {
    private Retrying() {}

    public static void main(String[] args) {
      Problems problems = new Problems();
      for (int i = 0; i < 10; i++) {
        String file = "file-" + i;
        problems.raise("feed", "The feed is dead.");
        problems.attempt(
            "disk",
            () -> {
              if (!file.equals("file-5")) {
                throw new UncheckedIOException(file + " cannot be written.", new IOException());
              }
            });
      }
    }
  }

  @Test
  void aProblemIsLoggedOnceAndAgainOnlyAfterItHadPassed() throws Exception {
    Process process = Jvm.command(Retrying.class).redirectErrorStream(true).start();
    String log = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).isZero();
    assertThat(
            log.lines()
                .filter(line -> line.contains("WARN"))
                .map(line -> line.replaceAll(".* - ", "")))
        .containsExactly(
            "The feed is dead.", "file-0 cannot be written.", "file-6 cannot be written.");
  }
}
