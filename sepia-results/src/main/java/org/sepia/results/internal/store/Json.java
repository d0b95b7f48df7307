package org.sepia.results.internal.store;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.sepia.protocol.Key;

/**
 * Records as JSON: components in snake_case, null ones left out, an empty optional as {@code null}
 * and a {@link Key} as a string. The text is ASCII, so no key can send commands to a terminal.
 */
public final class Json {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .defaultPropertyInclusion(
              JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
          .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES) // or 100 is 1E+2
          .addModule(new Jdk8Module())
          .addModule(new SimpleModule().addSerializer(Key.class, ToStringSerializer.instance))
          .build();

  private Json() {}

  /** The value on one line, with its line break. */
  public static String line(Object value) {
    try {
      return MAPPER.writeValueAsString(value) + "\n";
    } catch (JsonProcessingException e) {
      throw unprintable(e);
    }
  }

  /** Reads back what {@link #line} wrote. */
  public static JsonNode parse(String line) {
    return parse(MAPPER.reader(), line);
  }

  /** The same for printing it again, with every digit of a number that no double holds. */
  public static JsonNode parseExactly(String line) {
    return parse(MAPPER.reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS), line);
  }

  private static JsonNode parse(ObjectReader reader, String line) {
    try {
      return reader.readTree(line);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException("A stored result is damaged.", e);
    }
  }

  /** Reads back a record. The error quotes nothing, as the text may be private. */
  public static <T> T parse(String line, Class<T> type) {
    try {
      return MAPPER.readValue(line, type);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(
          "A stored " + type.getSimpleName() + " is damaged.",
          new IOException(e.getClass().getName()));
    }
  }

  public static JsonNode tree(Object value) {
    try {
      return MAPPER.valueToTree(value);
    } catch (IllegalArgumentException e) {
      throw unprintable(e);
    }
  }

  private static IllegalStateException unprintable(Exception cause) {
    return new IllegalStateException(
        "the result cannot be printed; make it a record of numbers, strings, keys and lists",
        cause);
  }
}
