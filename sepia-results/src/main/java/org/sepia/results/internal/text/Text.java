package org.sepia.results.internal.text;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.sepia.capture.internal.BadInputException;
import org.sepia.mpc.Cost;
import org.sepia.results.internal.store.Json;
import org.sepia.results.internal.store.ResultComponent;

/** Any record for people to read, from its JSON tree: a stored result needs no plug-in. */
public final class Text {
  /** A longer vector shows only the positions that are not 0. */
  private static final int LONGEST_IN_FULL = 32;

  private Text() {}

  /** Scalars as a name and a value on each line, then each list as a table. */
  public static String of(Object value) {
    JsonNode tree = Json.tree(value);
    List<ResultComponent> components = ResultComponent.of(tree, "values");
    if (!tree.isObject()) {
      return tree.isArray() ? list(components.get(0)) : BadInputException.escape(cell(tree)) + "\n";
    }
    boolean labelling =
        components.stream()
            .anyMatch(each -> each.isLabelled() || (each.isList() && each.value().isEmpty()));
    List<List<String>> scalars = new ArrayList<>();
    List<String> blocks = new ArrayList<>();
    for (ResultComponent component : components) {
      if (!component.isList() || component.value().isEmpty()) {
        scalars.add(List.of(words(component.name()), cell(component.value())));
      } else if (!(labelling && component.holdsLabels())) {
        blocks.add(list(component));
      }
    }
    if (!scalars.isEmpty()) {
      blocks.add(0, new TextTable(List.of(), scalars).text(""));
    }
    return String.join("\n", blocks);
  }

  private static String list(ResultComponent component) {
    String name = words(component.name());
    JsonNode items = component.value();
    if (component.isVector()) {
      return vector(name, component);
    }
    if (!items.valueStream().allMatch(JsonNode::isObject)) {
      return new TextTable(List.of(name), items.valueStream().map(i -> List.of(cell(i))).toList())
          .text("");
    }
    List<String> columns =
        items
            .valueStream()
            .flatMap(JsonNode::propertyStream)
            .map(Map.Entry::getKey)
            .distinct()
            .toList();
    List<List<String>> rows =
        items
            .valueStream()
            .map(item -> columns.stream().map(column -> cell(item.path(column))).toList())
            .toList();
    return new TextTable(columns.stream().map(Text::words).toList(), rows).text("");
  }

  private static String vector(String name, ResultComponent vector) {
    JsonNode values = vector.value();
    boolean labelled = vector.isLabelled();
    List<List<String>> rows = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      if (values.size() <= LONGEST_IN_FULL || values.get(i).doubleValue() != 0) {
        rows.add(
            List.of(
                labelled ? cell(vector.labels().get(i)) : Integer.toString(i),
                cell(values.get(i))));
      }
    }
    String table = new TextTable(List.of(labelled ? "label" : "position", name), rows).text("");
    int zeros = values.size() - rows.size();
    if (zeros == 0) {
      return table;
    }
    return rows.isEmpty()
        ? "All " + number(zeros) + " positions are 0.\n"
        : table + "(0 at " + count(zeros, "other position") + ")\n";
  }

  private static String cell(JsonNode node) {
    if (node.isMissingNode()) {
      return "-";
    }
    if (node.isNull() || (node.isContainerNode() && node.isEmpty())) {
      return "none";
    }
    if (node.isArray()) {
      return node.valueStream().map(Text::nested).collect(joining(", "));
    }
    if (node.isObject()) {
      return node.propertyStream()
          .map(field -> words(field.getKey()) + " " + nested(field.getValue()))
          .collect(joining(", "));
    }
    if (node.isBoolean()) {
      return node.booleanValue() ? "yes" : "no";
    }
    return (node.isDouble() || node.isBigDecimal()) && Double.isFinite(node.doubleValue())
        ? node.decimalValue().stripTrailingZeros().toPlainString()
        : node.asText();
  }

  private static String nested(JsonNode node) {
    return node.isContainerNode() ? "(" + cell(node) + ")" : cell(node);
  }

  private static String words(String snakeCase) {
    return snakeCase.replace('_', ' ');
  }

  /** Such as {@code 1,200}. */
  public static String number(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  /** Such as {@code 1 round} or {@code 1,200 rounds}. */
  public static String count(long value, String noun) {
    return number(value) + " " + noun + (value == 1 ? "" : "s");
  }

  /** Such as {@code 512 B} or {@code 1.3 MB}. */
  public static String bytes(long bytes) {
    if (bytes < 1000) {
      return bytes + " B";
    }
    int unit = Math.min(5, (int) Math.log10((double) bytes) / 3);
    return String.format(
        Locale.ROOT, "%.1f %sB", bytes / Math.pow(1000, unit), "kMGTP".charAt(unit - 1));
  }

  /** Such as {@code 3 rounds, 12 multiplications, 1.3 kB sent per privacy peer}. */
  public static String cost(Cost cost) {
    return "%s, %s, %s sent per privacy peer"
        .formatted(
            count(cost.rounds(), "round"),
            count(cost.multiplications(), "multiplication"),
            bytes(cost.bytes()));
  }
}
