package org.sepia.federation.internal.config;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.sepia.federation.internal.edition.JobTerms;
import org.tomlj.MutableTomlTable;
import org.tomlj.TomlInvalidTypeException;
import org.tomlj.TomlWriteOptions;

/** A TOML file being changed by a command. Its comments and layout stay as they are. */
final class TomlDocument {
  private static final Set<String> LISTS =
      Set.of("labels", "key-kinds", "own-prefixes", "never-share");
  private static final Set<String> TEXTS =
      ImmutableSet.<String>builder().addAll(JobTerms.SUMMARY_KEYS).add("data", "protocol").build();

  private final String file;
  private final MutableTomlTable toml;

  TomlDocument(String file, String text) {
    this.file = file;
    this.toml = Section.toml(file, text);
  }

  boolean has(String... path) {
    return toml.contains(List.of(path));
  }

  void set(List<String> path, Object value) {
    try {
      toml.set(path, value);
    } catch (TomlInvalidTypeException e) {
      throw new ConfigException(
          file, String.join(".", path) + " lies within a value that is not a table", "correct it");
    }
  }

  void remove(String... path) {
    toml.remove(List.of(path));
  }

  /** Sets {@code KEY=VALUE} from a command line, where a value needs no quotes. */
  void assign(List<String> table, String assignment) {
    List<String> sides = Splitter.on('=').limit(2).trimResults().splitToList(assignment);
    if (sides.size() < 2 || sides.get(0).isEmpty()) {
      throw new ConfigException(
          "Argument " + Spelling.quote(assignment),
          "this is not a setting",
          "write KEY=VALUE, in quotes if it has spaces");
    }
    List<String> path = new ArrayList<>(table);
    Splitter.on('.').limit(3).split(sides.get(0)).forEach(path::add);
    set(path, value(path.get(path.size() - 1), sides.get(1)));
  }

  private static Object value(String key, String text) {
    if (LISTS.contains(key)) {
      return Splitter.on(',').trimResults().omitEmptyStrings().splitToList(text);
    }
    if (TEXTS.contains(key)) {
      return text;
    }
    if (text.equals("true") || text.equals("false")) {
      return Boolean.valueOf(text);
    }
    Long number = Longs.tryParse(text);
    return number == null ? text : number;
  }

  String text() {
    return toml.toToml(TomlWriteOptions.defaults().withLineSeparator("\n"));
  }

  /** The text as it would be read back. Errors name tables, since its lines are in no file. */
  Section reread() {
    return Section.top(file, Section.toml(file, text()), false);
  }
}
