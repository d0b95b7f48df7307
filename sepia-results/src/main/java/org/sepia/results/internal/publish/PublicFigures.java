package org.sepia.results.internal.publish;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.sepia.federation.internal.feature.FeatureSpec;
import org.sepia.protocol.Key;
import org.sepia.protocol.Noise;
import org.sepia.protocol.ResultType;
import org.sepia.results.internal.analysis.JobHistory;
import org.sepia.results.internal.analysis.StoredTerms;
import org.sepia.results.internal.analysis.Timeline;
import org.sepia.results.internal.history.ResultJournal;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.NoiseLevel;
import org.sepia.results.internal.store.ResultComponent;
import org.sepia.results.internal.store.ResultCsv;
import org.sepia.results.internal.store.ResultStore;
import org.sepia.results.internal.store.Span;
import org.sepia.results.internal.store.Tlp;

/**
 * All that may be shown to outsiders, as scripts read it. It is made of the noisy values and the
 * terms alone, so every member that has the same results publishes the same.
 */
public record PublicFigures(int version, String federation, List<Period> results) {
  /** The chance that a result shows any cell whose true value is 0. */
  private static final double FALSE_CELL = 0.01;

  private static final int MAX_CELLS = 1_000_000;
  private static final String STANDARD_ERROR = "standard_error";

  /**
   * One result.
   *
   * @param measures what the values are, in a few words
   * @param threshold the least value that is shown
   */
  public record Period(
      String job,
      String measures,
      String start,
      String end,
      double epsilon,
      long sensitivity,
      long threshold,
      List<Cell> cells) {}

  /** A value that stands out of the noise. */
  public record Cell(String item, long value, double standardDeviation) {}

  /** Whether a job with these {@link JobTerms#terms} has noise, and may be passed on to anyone. */
  public static boolean allows(Map<String, String> terms) {
    return NoiseLevel.of(terms).isPresent() && Tlp.of(terms) == Tlp.CLEAR;
  }

  /** Each result of these jobs in a span, if the terms under which it was made allow that. */
  public static PublicFigures of(
      String federation, ResultJournal journal, Collection<String> jobs, Span span) {
    List<Period> results = new ArrayList<>();
    long cells = 0;
    for (String job : jobs) {
      Timeline timeline = journal.history().job(job, span).map(JobHistory::timeline).orElse(null);
      for (int i = 0; timeline != null && i < timeline.size(); i++) {
        StoredTerms terms = timeline.terms(i);
        // The noise's error is that of the values only where they are sums or counts.
        boolean fit = allows(terms.settings()) && terms.shape().additive() && !terms.shape().own();
        Optional<JsonNode> document =
            (fit
                    ? journal.results().find(job, timeline.start(i))
                    : Optional.<ResultStore.Entry>empty())
                .map(entry -> Json.parse(journal.results().document(entry)))
                .filter(
                    found ->
                        found.has("noise") && found.path("edition").asInt() == terms.edition());
        if (document.isPresent()) {
          Period period = period(terms, document.get());
          results.add(period);
          cells += 1 + period.cells().size();
          checkArgument(
              cells <= MAX_CELLS,
              "There are over a million values to publish; narrow them with --job, --since or --until.");
        }
      }
    }
    return new PublicFigures(1, federation, results);
  }

  private static Period period(StoredTerms terms, JsonNode document) {
    NoiseLevel noise = NoiseLevel.in(document).orElseThrow();
    JsonNode result = document.path("result");
    List<ResultComponent> components = ResultComponent.of(result, "result");
    boolean isVector = terms.shape().kind() == ResultType.Kind.VECTOR;
    List<JsonNode> values =
        isVector
            ? components.stream()
                .filter(ResultComponent::isVector)
                .limit(1)
                .flatMap(ResultComponent::items)
                .toList()
            : components.stream()
                .map(ResultComponent::value)
                .filter(JsonNode::isNumber)
                .limit(1)
                .toList();
    long threshold = noise.reach(FALSE_CELL / Math.max(1, values.size()));
    double error =
        result.has(STANDARD_ERROR)
            ? NoiseLevel.rounded(result.path(STANDARD_ERROR).asDouble())
            : noise.standardDeviation();
    List<Cell> cells = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      if (values.get(i).asLong() >= threshold) {
        String item = isVector ? label(terms, i) : terms.shape().names().get(0);
        cells.add(new Cell(item, values.get(i).asLong(), error));
      }
    }
    return new Period(
        terms.job(),
        measures(terms, isVector),
        document.path("window").asText(),
        document.path("window_end").asText(),
        noise.epsilon(),
        Long.parseLong(terms.settings().getOrDefault(Noise.SENSITIVITY.name(), "1")),
        threshold,
        cells);
  }

  private static String label(StoredTerms terms, int position) {
    FeatureSpec feature =
        FeatureSpec.parse(terms.settings().getOrDefault("feature", "")).orElse(null);
    if (feature != null && feature.parts().get(0) instanceof FeatureSpec.Masked prefix) {
      return Key.ipv4(position << (Integer.SIZE - prefix.ipv4Length())) + "/" + prefix.ipv4Length();
    }
    return terms.label(position);
  }

  /** A filter may name members' addresses, so it is only said that there is one. */
  private static String measures(StoredTerms terms, boolean isVector) {
    Map<String, String> settings = terms.settings();
    FeatureSpec feature = FeatureSpec.parse(settings.getOrDefault("feature", "")).orElse(null);
    if (feature == null) {
      return terms.shape().names().get(0);
    }
    return (isVector
            ? settings.getOrDefault("count", feature.usualCount()) + " by " + feature
            : terms.shape().names().get(0) + " values of " + feature)
        + (settings.containsKey("filter") ? ", in selected records" : "");
  }

  /** One row for each cell. */
  public String csv() {
    StringBuilder table = new StringBuilder();
    List<String> columns = List.of("window_end", "item", "value", "standard_deviation", "epsilon");
    String heading = ResultCsv.table("", "", List.of(), columns);
    for (Period period : results) {
      List<JsonNode> rows = new ArrayList<>();
      for (Cell cell : period.cells()) {
        ObjectNode row = JsonNodeFactory.instance.objectNode().put("window_end", period.end());
        rows.add(
            row.<ObjectNode>setAll((ObjectNode) Json.tree(cell)).put("epsilon", period.epsilon()));
      }
      table.append(
          ResultCsv.table(period.start(), period.job(), rows, columns).substring(heading.length()));
    }
    return heading + table;
  }
}
