package org.sepia.results.internal.config;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.federation.internal.config.ConfigException;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.Values;

/**
 * One {@code [data.NAME]} or {@code [outputs.NAME]} of a peer's file. Every complaint names the
 * line.
 */
public final class DataTable {
  private final PeerFile file;
  private final String heading;
  private final String data;
  private final Map<String, List<String>> values;

  public DataTable(PeerFile file, String data) {
    this(file, "data", data, file.sources());
  }

  private DataTable(
      PeerFile file, String kind, String name, Map<String, Map<String, List<String>>> tables) {
    this.file = file;
    heading = kind + "." + name;
    data = name;
    values = tables.getOrDefault(name, Map.of());
  }

  public static DataTable output(PeerFile file, String name) {
    return new DataTable(file, "outputs", name, file.outputs());
  }

  public String data() {
    return data;
  }

  public Set<String> keys() {
    return values.keySet();
  }

  public boolean has(String key) {
    return values.containsKey(key);
  }

  /** The file and the key's line, or the table's if the key is absent. */
  public String place(String key) {
    return file.place(has(key) ? heading + "." + key : heading);
  }

  public ConfigException error(String key, String cause, String remedy) {
    return new ConfigException(place(key), cause, remedy);
  }

  /** A list's elements or a single value; none if the key is absent. */
  public List<String> texts(String key) {
    return values.getOrDefault(key, List.of());
  }

  public Optional<String> text(String key) {
    if (has(key) && texts(key).size() != 1) {
      throw error(key, key + " is a list", "give one value");
    }
    return texts(key).stream().findAny();
  }

  /** One of some words, by default the first. */
  public String choice(String key, String... words) {
    String word = text(key).orElse(words[0]);
    if (!List.of(words).contains(word)) {
      throw error(
          key,
          key + " cannot be " + BadInputException.quote(word),
          "use " + String.join(" or ", words));
    }
    return word;
  }

  public long number(String key, long min, long max, long byDefault) {
    Long number = Longs.tryParse(text(key).orElse(Long.toString(byDefault)));
    if (number == null || number < min || number > max) {
      throw error(key, key + " is out of range", "give a whole number from " + min + " to " + max);
    }
    return number;
  }

  public Optional<Duration> duration(String key) {
    return text(key).map(text -> Values.duration(place(key), text));
  }

  /** Relative to the peer's file. */
  public List<Path> paths(String key) {
    if (texts(key).stream()
        .anyMatch(text -> text.isBlank() || CharMatcher.javaIsoControl().matchesAnyOf(text))) {
      throw error(key, key + " is not a path", "give one, with / between its folders");
    }
    return texts(key).stream()
        .map(text -> file.path().toAbsolutePath().resolveSibling(text).normalize())
        .toList();
  }

  public Optional<Path> path(String key) {
    return text(key).map(text -> paths(key).get(0));
  }

  public List<Prefix> prefixes(String key) {
    return prefixes(place(key), texts(key));
  }

  /** The same for any list in the file. */
  @CanIgnoreReturnValue
  public static List<Prefix> prefixes(String place, List<String> texts) {
    return texts.stream()
        .map(
            text ->
                Prefix.tryParse(text.strip())
                    .orElseThrow(
                        () ->
                            new ConfigException(
                                place,
                                BadInputException.quote(text) + " is no prefix",
                                "write it like 192.0.2.0/24 or 2001:db8::/32")))
        .toList();
  }

  /** The zone of times that name none; by default the host's. */
  public ZoneId zone() {
    try {
      return text("time-zone").map(ZoneId::of).orElseGet(ZoneId::systemDefault);
    } catch (DateTimeException e) {
      throw error("time-zone", "there is no such time zone", "write it like UTC or Europe/Zurich");
    }
  }
}
