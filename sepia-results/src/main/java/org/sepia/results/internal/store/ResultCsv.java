package org.sepia.results.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Any protocol's result as one table: a row for each item of its list, or else a single row. */
public final class ResultCsv {
  /** Quotes always, so that a spreadsheet which splits at semicolons starts no cell within text. */
  private static final CsvFactory CSV =
      new CsvFactory().enable(CsvGenerator.Feature.ALWAYS_QUOTE_STRINGS);

  /** Keys come from other members and from outsiders. These would start a formula. */
  private static final Pattern FORMULA =
      Pattern.compile("(^|[;\\t\\r\\n])(?=[\\s\"]*[=+\\-@\\uff1d\\uff0b\\uff0d\\uff20])");

  private static final List<String> COMMON =
      List.of("inputs", "field", "item", "value", "peers", "reporters");

  /** The first line of a table of {@link #common} rows. */
  public static final String COMMON_HEADING =
      "\"window\",\"job\",\"" + String.join("\",\"", COMMON) + "\",\"version\"\n";

  /** Of a longer vector, a common table has only the positions that are not 0. */
  private static final int LONGEST_IN_FULL = 64;

  /** The last cell of every row, so that it stays with rows that are cut out or joined. */
  private static final JsonNode VERSION = IntNode.valueOf(1);

  private ResultCsv() {}

  /** A conclusion's JSON object as one row or more, in columns that suit every job. */
  public static String common(String json) {
    JsonNode document = Json.parseExactly(json);
    List<ObjectNode> rows = new ArrayList<>();
    for (String part : List.of("reason", "result", "keys")) {
      if (document.has(part)) {
        ResultComponent.of(document.get(part), part).stream()
            .filter(component -> !component.holdsLabels())
            .forEachOrdered(component -> rows.addAll(commonRows(component)));
      }
    }
    NoiseLevel.in(document)
        .ifPresent(
            noise ->
                Json.tree(noise)
                    .forEachEntry(
                        (item, value) ->
                            rows.add(
                                row()
                                    .put("field", "noise")
                                    .put("item", item)
                                    .set("value", value))));
    if (rows.isEmpty()) {
      rows.add(row()); // so that the window shows
    }
    rows.forEach(row -> row.put("inputs", document.path("inputs").size()));
    return lines(
        document.path("window").asText(), document.path("job").asText(), rows, COMMON, VERSION);
  }

  private static List<ObjectNode> commonRows(ResultComponent component) {
    String field = component.name();
    JsonNode value = component.value();
    if (!component.isList()) {
      return List.of(row().put("field", field).<ObjectNode>set("value", value));
    }
    List<ObjectNode> rows = new ArrayList<>();
    for (int i = 0; i < value.size(); i++) {
      JsonNode item = value.get(i);
      ObjectNode row = row().put("field", field);
      if (item.isTextual()) {
        row.set("item", item);
      } else if (item.has("key")) {
        row.set("item", item.path("key"));
        row.set("value", item.get("weight"));
        row.set("peers", item.get("peers"));
        row.set("reporters", item.get("reporters"));
      } else if (value.size() > LONGEST_IN_FULL && item.isNumber() && item.asDouble() == 0) {
        continue;
      } else {
        row.set("item", component.label(i).orElse(IntNode.valueOf(i)));
        row.set("value", item);
      }
      rows.add(row);
    }
    return rows;
  }

  /** Of a {@link ResultDocument}. */
  static byte[] of(JsonNode document) {
    List<JsonNode> rows = rows(document);
    NoiseLevel noise = NoiseLevel.in(document).orElse(null);
    if (noise != null) {
      rows =
          Lists.transform(
              rows,
              row ->
                  row.<ObjectNode>deepCopy()
                      .put("noise_standard_deviation", noise.standardDeviation()));
    }
    return table(document.path("window").asText(), document.path("job").asText(), rows, List.of())
        .getBytes(UTF_8);
  }

  /**
   * These objects as rows, with a column for each field, and for some even if there are no rows.
   */
  public static String table(String window, String job, List<JsonNode> rows, List<String> always) {
    Set<String> columns = new LinkedHashSet<>(rows.isEmpty() ? always : List.of());
    rows.forEach(row -> row.fieldNames().forEachRemaining(columns::add));
    ObjectNode heading = row();
    columns.forEach(column -> heading.put(column, column));
    return lines("window", "job", List.of(heading), columns, new TextNode("version"))
        + lines(window, job, rows, columns, VERSION);
  }

  private static List<JsonNode> rows(JsonNode document) {
    JsonNode result = document.get("result");
    if (result == null) {
      return List.of(row().put("reason", document.path("reason").asText()));
    }
    ResultComponent list =
        ResultComponent.of(result, "result").stream()
            .filter(component -> component.isList() && !component.holdsLabels())
            .findFirst()
            .orElse(null);
    if (list == null) {
      return List.of(result.isObject() ? result : row().set("value", result));
    }
    List<JsonNode> rows = new ArrayList<>();
    for (int i = 0; i < list.value().size(); i++) {
      JsonNode item = list.value().get(i);
      ObjectNode row = row();
      if (item instanceof ObjectNode fields) {
        row.setAll(fields);
      } else {
        row.put("position", i);
        list.label(i).ifPresent(label -> row.set("label", label));
        row.set("value", item);
      }
      rows.add(row);
    }
    return rows;
  }

  private static ObjectNode row() {
    return JsonNodeFactory.instance.objectNode();
  }

  private static String lines(
      String window,
      String job,
      List<? extends JsonNode> rows,
      Collection<String> columns,
      JsonNode version) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = CSV.createGenerator(bytes)) {
      for (JsonNode row : rows) {
        out.writeStartArray();
        out.writeString(window);
        out.writeString(inert(job));
        for (JsonNode cell :
            Iterables.concat(Iterables.transform(columns, row::path), List.of(version))) {
          if (cell.isNumber()) {
            out.writeRawValue(cell.asText()); // unquoted, and exact however large
          } else {
            out.writeString(inert(text(cell)));
          }
        }
        out.writeEndArray();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toString(UTF_8);
  }

  private static String text(JsonNode cell) {
    if (cell.isArray()) {
      return cell.valueStream().map(ResultCsv::text).collect(Collectors.joining(" "));
    }
    return cell.isObject() ? cell.toString() : cell.isNull() ? "" : cell.asText();
  }

  private static String inert(String text) {
    return FORMULA.matcher(text).replaceAll("$1'");
  }
}
