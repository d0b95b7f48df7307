package org.sepia.results.internal.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One component of a result as JSON. Documents outlive their plug-ins, so they are printed by the
 * layout of their version 1, which is read only here: a list named {@code labels} names the
 * positions of the other lists, and those named {@code events}, {@code items} and {@code keys} hold
 * revealed keys.
 *
 * @param labels of the whole result, or a missing node
 */
public record ResultComponent(String name, JsonNode value, JsonNode labels) {
  static final String LABELS = "labels";
  private static final List<String> KEY_LISTS = List.of("events", "items", "keys");

  /** In the record's order. A result that is no record is one component, of the given name. */
  public static List<ResultComponent> of(JsonNode result, String name) {
    return result.isObject()
        ? result
            .propertyStream()
            .map(
                field -> new ResultComponent(field.getKey(), field.getValue(), result.path(LABELS)))
            .toList()
        : List.of(new ResultComponent(name, result, MissingNode.getInstance()));
  }

  static List<RevealedKey> keys(JsonNode result) {
    return KEY_LISTS.stream()
        .flatMap(list -> result.path(list).valueStream())
        .map(RevealedKey::of)
        .toList();
  }

  public boolean isList() {
    return value.isArray();
  }

  /** Whether it is a list of numbers. */
  public boolean isVector() {
    return isList() && items().allMatch(JsonNode::isNumber);
  }

  /** Whether it is a vector with a name for every position. */
  public boolean isLabelled() {
    return labels.path(0).isTextual() && labels.size() == value.size() && isVector();
  }

  public boolean holdsLabels() {
    return name.equals(LABELS);
  }

  boolean holdsKeys() {
    return KEY_LISTS.contains(name) && isList() && items().noneMatch(JsonNode::isNumber);
  }

  public Stream<JsonNode> items() {
    return value.valueStream();
  }

  Optional<JsonNode> label(int position) {
    return Optional.ofNullable(labels.get(position));
  }
}
