package org.sepia.privacypeer.internal.daemon;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.json.JsonMapper;

/**
 * Records as JSON, for coordination messages and the journal. None holds a share, and none a null
 * or a missing field unless it says so.
 */
final class RecordJson {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .build();

  private RecordJson() {}

  static String write(Object value) {
    try {
      return JSON.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  static <T> T read(String text, Class<T> type) {
    try {
      T value = JSON.readValue(text, type);
      checkArgument(value != null, "A %s is empty.", type.getSimpleName());
      return value;
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("A " + type.getSimpleName() + " is malformed.", e);
    }
  }
}
