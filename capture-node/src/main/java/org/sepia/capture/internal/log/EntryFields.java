package org.sepia.capture.internal.log;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.flow.FlowRecord;

/** The named values of one entry, be it a row under a header or a JSON object. */
final class EntryFields {
  private static final ObjectReader JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .build()
          .reader();

  /** As a spreadsheet saves a whole number. 1.000 is left out, as it may be a thousand. */
  private static final Pattern RESAVED =
      Pattern.compile("\\d{1,19}([.,]00?)?|\\d([.,]\\d{1,18})?[eE]\\+?\\d{1,2}");

  private final Function<String, @Nullable String> values;

  EntryFields(Function<String, @Nullable String> values) {
    this.values = values;
  }

  /**
   * The members of the object that ends the entry; syslog puts its own words before it. The name
   * {@code a.b} also finds {@code b} within {@code a}, and {@code a_b}.
   */
  static EntryFields ofJson(String entry) throws BadEntryException {
    int start = entry.indexOf('{');
    if (start < 0) {
      throw new BadEntryException("it is not a JSON object");
    }
    JsonNode object;
    try {
      object = JSON.readTree(entry.substring(start));
    } catch (JsonProcessingException | NumberFormatException e) {
      throw new BadEntryException("its JSON is cut off, run together or malformed");
    }
    return new EntryFields(name -> member(object, name));
  }

  private static @Nullable String member(JsonNode object, String name) {
    JsonNode value = object.get(name);
    int dot = name.indexOf('.');
    if (value == null && dot > 0) {
      value = object.path(name.substring(0, dot)).get(name.substring(dot + 1));
      value = value != null ? value : object.get(name.replace('.', '_'));
    }
    if (value == null || value.isNull()) {
      return null;
    }
    return value.isValueNode() ? value.asText() : value.toString();
  }

  boolean has(String name) {
    return values.apply(name) != null;
  }

  /** The first of these names that has a value, or else the first. */
  String either(String first, String second) {
    return has(first) || !has(second) ? first : second;
  }

  String text(String name) throws BadEntryException {
    String value = values.apply(name);
    if (value == null) {
      throw new BadEntryException("it has no " + name);
    }
    return value;
  }

  /** A whole number up to {@code max}, or 0 if there is none. */
  long number(String name, long max) throws BadEntryException {
    String text = values.apply(name);
    return text == null ? 0 : number(name, text, max);
  }

  static long number(String name, String text, long max) throws BadEntryException {
    Long number = Longs.tryParse(text);
    if (number == null && RESAVED.matcher(text).matches()) {
      try {
        number = new BigDecimal(text.replace(',', '.')).longValueExact();
      } catch (ArithmeticException e) {
        number = null;
      }
    }
    if (number == null || number < 0 || number > max) {
      throw new BadEntryException("its " + name + " is not a whole number from 0 to " + max);
    }
    return number;
  }

  /** A count of packets, bytes or flows. Two of them add up without overflow. */
  long counter(String name) throws BadEntryException {
    return number(name, (1L << 62) - 1);
  }

  int port(String name) throws BadEntryException {
    return (int) number(name, 0xffff);
  }

  int octet(String name) throws BadEntryException {
    return (int) number(name, 0xff);
  }

  /** Gives the record these addresses, either or both of which may be missing. */
  void addresses(String source, String destination, FlowRecord record) throws BadEntryException {
    Endpoints.setAddresses(values.apply(source), values.apply(destination), record);
  }

  /** The protocol, by name or number, or 0 if there is none. */
  int protocol(String name) throws BadEntryException {
    return has(name) ? Endpoints.protocol(text(name)) : 0;
  }
}
