package org.sepia.cli.internal.output;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.sepia.capture.internal.BadInputException;
import org.sepia.results.internal.store.ResultCsv;
import org.sepia.results.internal.text.Text;
import org.sepia.results.internal.text.TextTable;

/** The answer to a question, for its asker. */
public record AnswerReport(ObjectNode document) {
  private static final int KEYS_NAMED = 3;

  private boolean isIncomplete() {
    return document.path("incomplete").asBoolean();
  }

  private static String names(JsonNode list) {
    return list.valueStream().map(JsonNode::asText).collect(Collectors.joining(", "));
  }

  private List<JsonNode> answers() {
    return document.path("answers").valueStream().toList();
  }

  /**
   * Each row says who answered and whether its count is a lower bound, so that it can stand alone.
   */
  public String csv() {
    List<JsonNode> rows = new ArrayList<>();
    for (JsonNode answer : answers()) {
      ObjectNode row =
          answer instanceof ObjectNode fields
              ? fields.deepCopy()
              : document.objectNode().set("value", answer);
      rows.add(row.put("incomplete", isIncomplete()).set("inputs", document.path("inputs")));
    }
    return ResultCsv.table(
        document.path("asked").asText(),
        document.path("job").asText(),
        rows,
        List.of("key", "peers"));
  }

  public String text() {
    List<List<String>> rows = new ArrayList<>();
    for (JsonNode answer : answers()) {
      List<String> cells =
          new ArrayList<>(
              List.of(
                  answer.path("key").asText(),
                  (isIncomplete() ? "at least " : "") + answer.path("peers").asText()));
      if (answer.has("reporters")) {
        cells.add(names(answer.path("reporters")));
      }
      rows.add(cells);
    }
    List<List<String>> facts = new ArrayList<>();
    facts.add(
        List.of(
            "seen",
            "%s of %s"
                .formatted(
                    Text.number(rows.size()), Text.count(document.path("keys").asLong(), "key"))));
    facts.add(
        List.of(
            "between",
            document.path("since").asText() + " and " + document.path("until").asText()));
    facts.add(List.of("answered by", names(document.path("inputs"))));
    for (String field : List.of("missing", "disqualified")) {
      if (!document.path(field).isEmpty()) {
        facts.add(List.of(field, names(document.path(field))));
      }
    }
    facts.add(List.of("histories", isIncomplete() ? "some are incomplete" : "complete"));
    return (rows.isEmpty()
            ? ""
            : new TextTable(List.of("key", "others", "who").subList(0, rows.get(0).size()), rows)
                    .text("")
                + "\n")
        + new TextTable(List.of(), facts).text("");
  }

  /** What a key's absence from the answer does not mean. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (isIncomplete()) {
      warnings.add(
          "Some member's history is incomplete, so the counts are lower bounds, and a key that is not listed may have been seen.");
    }
    Multimaps.index(document.path("not_asked"), key -> key.path("reason").asText())
        .asMap()
        .forEach(
            (reason, keys) ->
                warnings.add(
                    "Not asked, %s: %s (%s%s)."
                        .formatted(
                            switch (reason) {
                              case "benign" -> "as the job lists them as benign";
                              case "never-share" -> "as they are on the never-share list";
                              default -> "as the job takes no such keys";
                            },
                            Text.count(keys.size(), "key"),
                            keys.stream()
                                .limit(KEYS_NAMED)
                                .map(key -> BadInputException.quote(key.path("key").asText()))
                                .collect(Collectors.joining(", ")),
                            keys.size() > KEYS_NAMED ? " and more" : "")));
    return warnings;
  }
}
