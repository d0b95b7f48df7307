package org.sepia.federation.internal.config;

import com.google.common.base.Ascii;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseOptions;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** One table of a TOML file, whose every complaint names the file, the line and the key. */
final class Section {
  static final int FORMAT = 1;

  private static final int MAX_NESTING = 16;

  private final String file;
  private final String path;
  private final String place;
  private final TomlTable table;
  private final boolean numbered;

  private Section(String file, String path, String place, TomlTable table, boolean numbered) {
    this.file = file;
    this.path = path;
    this.place = place;
    this.table = table;
    this.numbered = numbered;
  }

  /** The top of a file in a format that this version reads. */
  static Section parse(String file, String text) {
    return top(file, toml(file, text), true);
  }

  /** With {@code numbered} off for text that is in no file yet, whose lines would mislead. */
  static Section top(String file, TomlTable table, boolean numbered) {
    Section top = new Section(file, "", file, table, numbered);
    if (!top.has("format")) {
      throw new ConfigException(
          file, "'format' is missing", "check that it is the right file, and add format = 1");
    }
    if (top.number("format", 1, Long.MAX_VALUE) != FORMAT) {
      throw top.error("format", "this version of SEPIA reads format 1 only", "upgrade SEPIA");
    }
    return top;
  }

  static TomlParseResult toml(String file, String text) {
    TomlParseResult toml =
        Toml.parse(text, TomlParseOptions.defaults().withMaxNestingDepth(MAX_NESTING));
    if (toml.hasErrors()) {
      TomlParseError error = toml.errors().get(0);
      // The parser quotes what it did not expect, and the file may be a key given by mistake.
      throw text.contains("PRIVATE KEY-----")
          ? new ConfigException(
              file, "this holds a private key", "keep it to yourself, and give the right file")
          : new ConfigException(
              file + ", line " + error.position().line(),
              "this is not TOML ("
                  + Ascii.truncate(String.valueOf(error.getMessage()), 200, "...")
                  + ")",
              "correct it, with text in straight \"quotes\"");
    }
    return toml;
  }

  /** Refuses any other key. It comes first, so that a typo is not reported as a missing key. */
  void allow(Collection<String> known) {
    for (String key : keys()) {
      if (!known.contains(key)) {
        String within = path.isEmpty() ? "" : " in [" + path + "]";
        throw error(
            key, "there is no key " + Spelling.quote(key) + within, Spelling.remedy(key, known));
      }
    }
  }

  Set<String> keys() {
    return table.keySet();
  }

  boolean has(String key) {
    return table.contains(List.of(key));
  }

  /** The file and the key's line, or the table's if the key is absent. */
  String place(String key) {
    TomlPosition position = numbered ? table.inputPositionOf(List.of(key)) : null;
    return position == null ? place : file + ", line " + position.line();
  }

  String place() {
    return place;
  }

  ConfigException error(String key, String cause, String remedy) {
    return new ConfigException(place(key), cause, remedy);
  }

  /** The line of every key in and below this table, by its dotted path. */
  Map<String, Integer> lines() {
    Map<String, Integer> lines = new TreeMap<>();
    for (List<String> key : table.keyPathSet(true)) {
      TomlPosition position = table.inputPositionOf(key);
      if (position != null) {
        lines.put(String.join(".", key), position.line());
      }
    }
    return lines;
  }

  private <T> T get(String key, Class<T> type, String expected) {
    Object value = table.get(List.of(key));
    if (value == null) {
      String within = path.isEmpty() ? "" : " from [" + path + "]";
      throw error(key, Spelling.quote(key) + " is missing" + within, "add it, as " + expected);
    }
    if (!type.isInstance(value)) {
      throw mistyped(key, expected);
    }
    return type.cast(value);
  }

  private ConfigException mistyped(String key, String expected) {
    return error(key, Spelling.quote(key) + " has the wrong kind of value", "give " + expected);
  }

  String text(String key) {
    return get(key, String.class, "text in quotes");
  }

  String text(String key, String byDefault) {
    return has(key) ? text(key) : byDefault;
  }

  String name(String key) {
    return Values.name(place(key), text(key));
  }

  long number(String key, long min, long max) {
    long value = get(key, Long.class, "a whole number without quotes");
    if (value < min || value > max) {
      throw error(
          key,
          key + " = " + value + " is too " + (value < min ? "low" : "high"),
          "give a number from " + min + " to " + max);
    }
    return value;
  }

  long number(String key, long min, long max, long byDefault) {
    return has(key) ? number(key, min, max) : byDefault;
  }

  boolean flag(String key, boolean byDefault) {
    return has(key) ? get(key, Boolean.class, "true or false without quotes") : byDefault;
  }

  Duration duration(String key, Duration byDefault) {
    return has(key)
        ? Values.duration(place(key), get(key, String.class, "a duration such as \"5m\""))
        : byDefault;
  }

  Instant instant(String key) {
    String expected = "a time with its zone, such as 2030-01-31T12:00:00Z";
    if (table.get(List.of(key)) instanceof String quoted) {
      try {
        return OffsetDateTime.parse(quoted).toInstant();
      } catch (DateTimeParseException e) {
        throw mistyped(key, expected);
      }
    }
    return get(key, OffsetDateTime.class, expected).toInstant();
  }

  /** A list's elements or a single value, as text; none if the key is absent. */
  List<String> texts(String key) {
    Object value = table.get(List.of(key));
    if (value == null) {
      return List.of();
    }
    List<String> texts = new ArrayList<>();
    for (Object each : value instanceof TomlArray array ? array.toList() : List.of(value)) {
      if (!(each instanceof String || each instanceof Number || each instanceof Boolean)) {
        throw mistyped(key, "text in quotes, or a list such as [\"a\", \"b\"]");
      }
      texts.add(each.toString());
    }
    return List.copyOf(texts);
  }

  Section section(String key) {
    String inner = path.isEmpty() ? key : path + "." + key;
    TomlTable found = get(key, TomlTable.class, "a table under the heading [" + inner + "]");
    return new Section(
        file, inner, numbered ? place(key) : file + ", [" + inner + "]", found, numbered);
  }

  /** The tables {@code [key.NAME]}, by name. */
  SortedMap<String, Section> named(String key) {
    SortedMap<String, Section> named = new TreeMap<>();
    if (has(key)) {
      Section all = section(key);
      for (String name : all.keys()) {
        if (!all.table.isTable(List.of(name))) {
          throw all.error(
              name,
              Spelling.quote(name) + " is directly under [" + key + "]",
              "put it under a heading with a name, [" + key + ".NAME]");
        }
        named.put(Values.name(all.place(name), name), all.section(name));
      }
    }
    return named;
  }
}
