package org.sepia.local.internal.demo;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import org.sepia.results.internal.text.Text;

/** The demo's question in words, from what {@code sepia ask --json} would print. */
public record DemoAnswer(JsonNode document) {
  public Instant asked() {
    return Instant.parse(document.path("asked").asText());
  }

  public String headline() {
    return "We asked: who else has seen the %s that probed us?"
        .formatted(Text.count(document.path("keys").asInt(), "source"));
  }

  /** What was answered, and what that showed the others. */
  public List<String> sentences() {
    List<String> seen =
        document
            .path("answers")
            .valueStream()
            .map(each -> each.path("key").asText() + " by " + each.path("peers").asInt())
            .toList();
    return List.of(
        seen.isEmpty()
            ? "None was seen by another network."
            : "Seen by other networks: " + String.join(", ", seen) + ".",
        (document.path("incomplete").asBoolean()
                ? "A history has a gap, so these are lower bounds. "
                : "")
            + "Nobody else learned the sources or the answer.");
  }
}
