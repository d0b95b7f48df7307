package org.sepia.results.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.ImmutableLongArray;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.daemon.internal.store.Database;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.internal.window.Outcome;
import org.sepia.mpc.Cost;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Result;
import org.sepia.protocols.Sum;

class ResultFilesTest {
  private static final Batch BATCH =
      new Batch(
          SampleConclusions.edition(1, SampleConclusions.START, 60, SampleConclusions.TOTAL),
          "flows",
          SampleConclusions.START);
  private static final String ROW = "\"2026-01-01T00:00:00Z\",\"total\",";

  record Item(String key, long weight) {}

  record Items(List<Item> items) {}

  private static Conclusion computed(JobTerms job, Object value) {
    Outcome outcome =
        new Outcome(
            List.of("a", "c"), Map.of("b", "Out of bounds."), false, ImmutableLongArray.of());
    return new Conclusion.Computed(
        BATCH,
        job,
        outcome,
        new Result<>(value, outcome.inputs(), outcome.disqualified(), false, Cost.NONE));
  }

  @Test
  void aResultReplacesAFailureInBothFiles(@TempDir Path folder) {
    ResultFiles files = new ResultFiles(folder);
    files.accept(new Conclusion.Failed(BATCH, SampleConclusions.TOTAL, "d was missing.", true));
    assertThat(folder.resolve("total/20260101T000000Z.csv"))
        .content()
        .contains(ROW + "\"d was missing.\"");
    files.accept(computed(SampleConclusions.TOTAL, Map.of("values", List.of(4, 0))));
    assertThat(folder.resolve("total/20260101T000000Z.csv"))
        .hasContent(
            "\"window\",\"job\",\"position\",\"value\",\"version\"\n"
                + ROW
                + "0,4,1\n"
                + ROW
                + "1,0,1\n");
    assertThat(folder.resolve("total/20260101T000000Z.json"))
        .content()
        .startsWith("{\"version\":1,")
        .contains("\"missing\":[\"d\"],\"disqualified\":[\"b\"]", "\"result\":{\"values\":[4,0]}")
        .doesNotContain("reason");
  }

  @Test
  void noKeyBecomesAFormula(@TempDir Path folder) {
    new ResultFiles(folder)
        .accept(
            computed(
                SampleConclusions.TOTAL,
                new Items(
                    Stream.of("=1+1", " @x", "a;-2", "a,\"b\"")
                        .map(key -> new Item(key, 1))
                        .toList())));
    assertThat(folder.resolve("total/20260101T000000Z.csv"))
        .content()
        .contains(
            ROW + "\"'=1+1\",1",
            ROW + "\"' @x\",1",
            ROW + "\"a;'-2\",1",
            ROW + "\"a,\"\"b\"\"\",1");
  }

  @Test
  void positionsHaveTheirLabels(@TempDir Path folder) {
    JobTerms volume =
        SampleConclusions.job("total", "flows", new Sum(), Bounds.vector(1, 9), Map.of());
    new ResultFiles(folder)
        .accept(
            computed(volume, ImmutableMap.of("labels", List.of("flows_in"), "values", List.of(7))));
    assertThat(folder.resolve("total/20260101T000000Z.csv"))
        .content()
        .contains(ROW + "0,\"flows_in\",7");
  }

  @Test
  void theStoreKeepsAResultAgainstALaterFailure() {
    ResultStore store = SampleConclusions.journal(Database.inMemory()).results();
    assertThat(store.put(computed(SampleConclusions.TOTAL, Map.of("count", 3)))).isTrue();
    assertThat(store.put(new Conclusion.Failed(BATCH, SampleConclusions.TOTAL, "Late.", false)))
        .isFalse();
    assertThat(store.list(null, Span.ALWAYS, 9))
        .singleElement()
        .extracting(store::document)
        .asString()
        .contains("\"count\":3");
  }
}
