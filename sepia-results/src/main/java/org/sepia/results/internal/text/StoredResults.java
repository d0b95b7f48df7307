package org.sepia.results.internal.text;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import org.sepia.capture.internal.BadInputException;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.NoiseLevel;
import org.sepia.results.internal.store.ResultStore;

/** The endings in an input peer's journal, as text. */
public final class StoredResults {
  private StoredResults() {}

  /** Each entry under a heading, with its whole result if it has one. */
  public static String inFull(ResultStore store, List<ResultStore.Entry> entries) {
    List<String> blocks = new ArrayList<>();
    for (ResultStore.Entry entry : entries) {
      JsonNode document = Json.parseExactly(store.document(entry));
      String heading =
          BadInputException.escape(
              entry.job() + ", window " + entry.window() + ": " + entry.summary());
      blocks.add(
          heading
              + NoiseLevel.in(document).map(noise -> "; noise of " + noise.clause()).orElse("")
              + (document.path("clipped").asBoolean() ? "; some input was clipped\n" : "\n")
              + (document.has("result") ? Text.of(document.path("result")) : ""));
    }
    return String.join("\n", blocks);
  }
}
