package org.sepia.testsupport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

@Isolated // it sets a system property, and its examples leave errors for the next test that ends
class NeedsTest {
  private final String corpus = System.getProperty("sepia.corpus", "corpus");

  @TempDir Path folder;

  /** Run only by the tests below: Surefire leaves nested classes out. */
  @TestMethodOrder(MethodOrderer.MethodName.class)
  static class Examples {
    @Test
    @Needs(Need.CORPUS)
    void declares() {
      assertThat(Corpus.file("")).isDirectory();
    }

    @Test
    void forgets() {
      assertThat(Corpus.file("")).isDirectory();
    }

    @Test
    void forgetsAndCatches() {
      assertThatThrownBy(() -> Need.NFDUMP.command("-V")).isInstanceOf(AssertionError.class);
    }
  }

  @AfterEach
  void restore() {
    System.setProperty("sepia.corpus", corpus);
  }

  private static Map<String, String> outcomes(Path corpus, boolean requireAll) {
    System.setProperty("sepia.corpus", corpus.toString());
    Map<String, String> outcomes = new TreeMap<>();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request()
                .selectors(selectClass(Examples.class))
                .configurationParameter("sepia.requireAll", Boolean.toString(requireAll))
                .build(),
            new TestExecutionListener() {
              @Override
              public void executionSkipped(TestIdentifier test, String reason) {
                outcomes.put(test.getDisplayName(), "skipped: " + reason);
              }

              @Override
              public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                outcomes.put(
                    test.getDisplayName(),
                    result.getThrowable().map(e -> "failed: " + e.getMessage()).orElse("passed"));
              }
            });
    return outcomes;
  }

  @Test
  void onlyATestThatDeclaresWhatIsPresentMayUseIt() {
    assertThat(outcomes(folder, false))
        .containsEntry("declares()", "passed")
        .containsEntry("forgets()", "failed: This test uses CORPUS without @Needs(CORPUS).")
        .containsEntry(
            "forgetsAndCatches()", "failed: This test uses NFDUMP without @Needs(NFDUMP).");
  }

  @Test
  void whatIsAbsentSkipsATestUnlessAllAreRequired() {
    Path absent = folder.resolve("absent");
    String reason = "There is no corpus at " + absent + ".";

    assertThat(outcomes(absent, false)).containsEntry("declares()", "skipped: " + reason);
    assertThat(outcomes(absent, true).get("declares()")).startsWith("failed").contains(reason);
  }
}
