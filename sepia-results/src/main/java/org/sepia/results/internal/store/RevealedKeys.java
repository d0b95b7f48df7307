package org.sepia.results.internal.store;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the keys in a result of {@code correlate}, {@code top-k} or a set operation. */
public final class RevealedKeys {
  /** A key, with as much as the job reveals of it. */
  public record Revealed(
      String key,
      @Nullable Integer peers,
      @Nullable Long weight,
      @Nullable List<String> reporters) {}

  private RevealedKeys() {}

  /** In the result's order; none if it has no keys. */
  public static List<Revealed> of(JsonNode result) {
    return Stream.of("events", "items", "keys")
        .flatMap(list -> result.path(list).valueStream())
        .map(
            item ->
                new Revealed(
                    (item.isObject() ? item.path("key") : item).asText(),
                    item.has("peers") ? item.path("peers").asInt() : null,
                    item.has("weight") ? item.path("weight").asLong() : null,
                    item.has("reporters")
                        ? item.path("reporters").valueStream().map(JsonNode::asText).toList()
                        : null))
        .toList();
  }
}
