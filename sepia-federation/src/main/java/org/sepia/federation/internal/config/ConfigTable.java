package org.sepia.federation.internal.config;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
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
public final class ConfigTable {
  /** The format of cards and peers' files. */
  static final int FORMAT = 1;

  private static final int MAX_NESTING = 16;

  private final String file;
  private final String path;
  private final String place;
  private final TomlTable table;
  private final boolean numbered;

  /** Whether quotes around a value, and brackets around a single one, make no difference. */
  private final boolean lenient;

  private ConfigTable(
      String file, String path, String place, TomlTable table, boolean numbered, boolean lenient) {
    this.file = file;
    this.path = path;
    this.place = place;
    this.table = table;
    this.numbered = numbered;
    this.lenient = lenient;
  }

  /** The top of a card or a peer's file. */
  static ConfigTable parse(String file, String text) {
    return parse(file, text, FORMAT);
  }

  /** The top of a file in a format that this version reads. */
  static ConfigTable parse(String file, String text, int latestFormat) {
    return top(file, toml(file, text), latestFormat, true);
  }

  /** With {@code numbered} off for text that is in no file yet, whose lines would mislead. */
  static ConfigTable top(String file, TomlTable table, int latestFormat, boolean numbered) {
    ConfigTable top = new ConfigTable(file, "", file, table, numbered, false);
    if (!top.has("format")) {
      throw new ConfigException(
          file, "'format' is missing", "check that it is the right file, and add format = 1");
    }
    long format = top.number("format", 1, Long.MAX_VALUE);
    if (format > latestFormat) {
      throw top.error(
          "format",
          "this is format %s, and this version of SEPIA reads such a file up to format %s"
              .formatted(format, latestFormat),
          "upgrade SEPIA");
    }
    return top;
  }

  static TomlParseResult toml(String file, String text) {
    TomlParseResult toml;
    try {
      toml = Toml.parse(text, TomlParseOptions.defaults().withMaxNestingDepth(MAX_NESTING));
    } catch (AssertionError e) {
      // The parser asserts too much after a fault, as in a comment that has a control character.
      throw new ConfigException(
          file, "this is not TOML", "look for stray characters after a heading");
    }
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
  public void allow(Collection<String> known) {
    for (String key : keys()) {
      if (!known.contains(key)) {
        String within = path.isEmpty() ? "" : " in [" + path + "]";
        throw error(
            key, "there is no key " + Spelling.quote(key) + within, Spelling.remedy(key, known));
      }
    }
  }

  /** The last word of its heading. */
  public String name() {
    return path.substring(path.lastIndexOf('.') + 1);
  }

  public Set<String> keys() {
    return table.keySet();
  }

  public boolean has(String key) {
    return table.contains(List.of(key));
  }

  /** The file and the key's line, or the table's if the key is absent. */
  public String place(String key) {
    TomlPosition position = numbered ? table.inputPositionOf(List.of(key)) : null;
    return position == null ? place : file + ", line " + position.line();
  }

  String place() {
    return place;
  }

  public ConfigException error(String key, String cause, String remedy) {
    return new ConfigException(place(key), cause, remedy);
  }

  private <T> T get(String key, Class<T> type, String expected) {
    Object value = table.get(List.of(key));
    if (value == null) {
      String within = path.isEmpty() ? "" : " from [" + path + "]";
      throw error(key, Spelling.quote(key) + " is missing" + within, "add it, as " + expected);
    }
    if (lenient) {
      value = coerce(key, type);
    }
    if (!type.isInstance(value)) {
      throw mistyped(key, expected);
    }
    return type.cast(value);
  }

  private Object coerce(String key, Class<?> type) {
    if (texts(key).size() != 1) {
      throw error(key, key + " is a list", "give one value");
    }
    String text = texts(key).get(0);
    if (type == Long.class) {
      return requireNonNullElse(Longs.tryParse(text), text);
    }
    return text;
  }

  private ConfigException mistyped(String key, String expected) {
    return error(key, Spelling.quote(key) + " has the wrong kind of value", "give " + expected);
  }

  public String text(String key) {
    return get(key, String.class, "text in quotes");
  }

  public String text(String key, String byDefault) {
    return has(key) ? text(key) : byDefault;
  }

  /** One of some words, by default the first. */
  public String choice(String key, String... words) {
    String word = text(key, words[0]);
    if (!List.of(words).contains(word)) {
      throw error(
          key, key + " cannot be " + Spelling.quote(word), "use " + String.join(" or ", words));
    }
    return word;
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

  public long number(String key, long min, long max, long byDefault) {
    return has(key) ? number(key, min, max) : byDefault;
  }

  Number decimal(String key) {
    return get(key, Number.class, "a number without quotes, such as 0.5");
  }

  /** A number or a list of them. TOML's floats are doubles, so one of many digits needs quotes. */
  List<BigDecimal> exactNumbers(String key) {
    Object value = get(key, Object.class, "a number");
    List<BigDecimal> numbers = new ArrayList<>();
    for (Object each : value instanceof TomlArray array ? array.toList() : List.of(value)) {
      BigDecimal number = null;
      if (each instanceof Long whole) {
        number = BigDecimal.valueOf(whole);
      } else if (each instanceof Double real && Double.isFinite(real)) {
        BigDecimal written = new BigDecimal(real, new MathContext(15)).stripTrailingZeros();
        number = written.doubleValue() == real ? written : null;
      } else if (each instanceof String text && text.matches("-?\\d{1,19}\\.\\d{1,19}")) {
        number = new BigDecimal(text);
      }
      if (number == null) {
        throw mistyped(
            key,
            "a number or a list of numbers, with quotes only around a decimal of more than 15 digits");
      }
      numbers.add(number);
    }
    return numbers;
  }

  boolean flag(String key, boolean byDefault) {
    return has(key) ? get(key, Boolean.class, "true or false without quotes") : byDefault;
  }

  public Optional<Duration> duration(String key) {
    return has(key)
        ? Optional.of(
            Values.duration(place(key), get(key, String.class, "a duration such as \"5m\"")))
        : Optional.empty();
  }

  /** The zone of times that name none; by default the host's. */
  public ZoneId zone() {
    try {
      return has("time-zone") ? ZoneId.of(text("time-zone")) : ZoneId.systemDefault();
    } catch (DateTimeException e) {
      throw error("time-zone", "there is no such time zone", "write it like UTC or Europe/Zurich");
    }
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
  public List<String> texts(String key) {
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

  /** Reads one element of a list, or refuses it with a sentence. */
  public interface Parser<T> {
    T parse(String text) throws Exception;
  }

  /** The {@link #texts} as a type that this module does not know. */
  @CanIgnoreReturnValue
  public <T> List<T> list(String key, Parser<T> parser) {
    List<T> values = new ArrayList<>();
    for (String text : texts(key)) {
      try {
        values.add(parser.parse(text));
      } catch (Exception refusal) {
        Throwables.throwIfUnchecked(refusal);
        throw new ConfigException(place(key), refusal);
      }
    }
    return List.copyOf(values);
  }

  /** Absolute. Those that are written as relative start from the file's folder. */
  public List<Path> paths(String key) {
    return texts(key).stream()
        .map(text -> resolve(key, text).toAbsolutePath().normalize())
        .toList();
  }

  public Optional<Path> path(String key) {
    return has(key)
        ? Optional.of(resolve(key, text(key)).toAbsolutePath().normalize())
        : Optional.empty();
  }

  Path resolve(String key, String text) {
    if (text.isBlank() || CharMatcher.javaIsoControl().matchesAnyOf(text)) {
      throw error(key, "'" + key + "' is not a path", "give one, with / between its folders");
    }
    return Path.of(file).resolveSibling(text);
  }

  ConfigTable table(String key) {
    String inner = path.isEmpty() ? key : path + "." + key;
    TomlTable found = get(key, TomlTable.class, "a table under the heading [" + inner + "]");
    return new ConfigTable(
        file, inner, numbered ? place(key) : file + ", [" + inner + "]", found, numbered, false);
  }

  /** An empty table in place of one that the file does not have. */
  ConfigTable absent(String heading) {
    return new ConfigTable(file, heading, file, Toml.parse(""), false, false);
  }

  /** The same with values of any kind, as sources and outputs have been read since 1.0.0. */
  ConfigTable lenient() {
    keys().forEach(this::texts); // refuses tables and dates
    return new ConfigTable(file, path, place, table, numbered, true);
  }

  /** The tables {@code [key.NAME]}, by name. */
  SortedMap<String, ConfigTable> named(String key) {
    SortedMap<String, ConfigTable> named = new TreeMap<>();
    if (has(key)) {
      ConfigTable all = table(key);
      for (String name : all.keys()) {
        if (!all.table.isTable(List.of(name))) {
          throw all.error(
              name,
              Spelling.quote(name) + " is directly under [" + key + "]",
              "put it under a heading with a name, [" + key + ".NAME]");
        }
        named.put(Values.name(all.place(name), name), all.table(name));
      }
    }
    return named;
  }
}
