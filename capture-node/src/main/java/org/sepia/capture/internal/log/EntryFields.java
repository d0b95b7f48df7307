package org.sepia.capture.internal.log;

import static java.util.stream.Collectors.toUnmodifiableMap;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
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
    JsonNode object = json(entry);
    return new EntryFields(
        name -> {
          JsonNode value = member(object, name);
          return value == null ? null : value.isValueNode() ? value.asText() : value.toString();
        });
  }

  static JsonNode json(String entry) throws BadEntryException {
    int start = entry.indexOf('{');
    if (start < 0) {
      throw new BadEntryException("it is not a JSON object");
    }
    try {
      return JSON.readTree(entry.substring(start));
    } catch (JsonProcessingException | NumberFormatException e) {
      throw new BadEntryException("its JSON is cut off, run together or malformed");
    }
  }

  /**
   * Follows a path, in which a number is a place in an array. An array of one element stands for
   * that element, and the path ends early at any longer one.
   */
  static @Nullable JsonNode member(JsonNode node, String path) {
    if (node.isArray() && !path.isEmpty() && !Character.isDigit(path.charAt(0))) {
      return node.size() > 1 ? node : member(node.path(0), path);
    }
    JsonNode value = child(node, path);
    int dot = path.indexOf('.');
    if (value == null && dot > 0) {
      for (; value == null && dot > 0; dot = path.indexOf('.', dot + 1)) {
        JsonNode inner = child(node, path.substring(0, dot));
        value = inner == null ? null : member(inner, path.substring(dot + 1));
      }
      value = value != null ? value : node.get(path.replace('.', '_'));
    }
    return value == null || value.isNull() ? null : value;
  }

  private static @Nullable JsonNode child(JsonNode node, String name) {
    Integer index = node.isArray() ? Ints.tryParse(name) : null;
    return index != null ? node.get(index) : node.get(name);
  }

  /** Reads lines such as {@code src srcaddr pkt-srcaddr}: a name, then what a log calls it. */
  static Map<String, List<String>> synonyms(String lines) {
    return lines
        .lines()
        .map(Splitter.on(' ')::splitToList)
        .collect(toUnmodifiableMap(names -> names.get(0), names -> names.subList(1, names.size())));
  }

  /** These values under other names. Each has that of the first of its synonyms that has one. */
  EntryFields renamed(Map<String, List<String>> synonyms) {
    return new EntryFields(
        name -> {
          for (String synonym : synonyms.getOrDefault(name, List.of())) {
            String value = values.apply(synonym);
            if (value != null) {
              return value;
            }
          }
          return null;
        });
  }

  @Nullable String get(String name) {
    return values.apply(name);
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

  /** Gives the record these ports, either or both of which may be missing. */
  void ports(String source, String destination, FlowRecord record) throws BadEntryException {
    record.srcPort = port(source);
    record.dstPort = port(destination);
    record.absent |=
        (has(source) ? 0 : FlowRecord.SRC_PORT) | (has(destination) ? 0 : FlowRecord.DST_PORT);
  }

  /** The protocol, by name or number, or 0 if there is none. */
  int protocol(String name) throws BadEntryException {
    return has(name) ? Endpoints.protocol(text(name)) : 0;
  }
}
