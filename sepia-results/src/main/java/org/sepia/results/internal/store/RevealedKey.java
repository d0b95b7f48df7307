package org.sepia.results.internal.store;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.protocol.ResultType;

/** A {@link ResultType.Row} as it is stored. */
public record RevealedKey(
    String key, @Nullable Integer peers, @Nullable Long weight, @Nullable List<String> reporters) {
  static RevealedKey of(ResultType.Row row) {
    return new RevealedKey(row.key().toString(), row.peers(), row.weight(), row.reporters());
  }

  static RevealedKey of(JsonNode item) {
    return new RevealedKey(
        (item.isObject() ? item.path("key") : item).asText(),
        item.has("peers") ? item.path("peers").asInt() : null,
        item.has("weight") ? item.path("weight").asLong() : null,
        item.has("reporters")
            ? item.path("reporters").valueStream().map(JsonNode::asText).toList()
            : null);
  }

  /** Those of a stored {@link ResultDocument}, in its order. */
  public static List<RevealedKey> in(JsonNode document) {
    return ResultComponent.keys(document.has("keys") ? document : document.path("result"));
  }
}
