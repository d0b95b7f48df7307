package org.sepia.federation.internal.config;

import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.sepia.federation.internal.edition.Term;
import org.tomlj.MutableTomlTable;
import org.tomlj.TomlInvalidTypeException;
import org.tomlj.TomlWriteOptions;

/** A TOML file being changed by a command. Its comments and layout stay as they are. */
final class TomlDocument {

  private static final Pattern DECIMAL =
      Pattern.compile("-?(\\d*\\.\\d+|\\d+(?=[eE]))([eE][+-]?\\d{1,2})?");

  private final String file;
  private final MutableTomlTable toml;

  TomlDocument(String file, String text) {
    this.file = file;
    this.toml = ConfigTable.toml(file, text);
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
  void assign(List<String> table, String assignment, Function<String, Term.Syntax> syntax) {
    List<String> sides = Splitter.on('=').limit(2).trimResults().splitToList(assignment);
    if (sides.size() < 2 || sides.get(0).isEmpty()) {
      throw new ConfigException(
          "Argument " + Spelling.quote(assignment),
          "this is not a setting",
          "write KEY=VALUE, in quotes if it has spaces");
    }
    List<String> path = new ArrayList<>(table);
    Splitter.on('.').limit(3).split(sides.get(0)).forEach(path::add);
    set(path, value(syntax.apply(path.get(path.size() - 1)), sides.get(1)));
  }

  private static Object value(Term.Syntax syntax, String text) {
    if (syntax == Term.Syntax.LIST) {
      return Splitter.on(',').trimResults().omitEmptyStrings().splitToList(text);
    }
    if (syntax == Term.Syntax.NUMBERS) {
      List<Object> each =
          Splitter.on(',').trimResults().splitToStream(text).map(TomlDocument::limit).toList();
      return each.size() == 1 ? each.get(0) : each;
    }
    if (syntax == Term.Syntax.TEXT) {
      return text;
    }
    if (text.equals("true") || text.equals("false")) {
      return Boolean.valueOf(text);
    }
    if (syntax == Term.Syntax.OPTION && DECIMAL.matcher(text).matches()) {
      return Double.valueOf(text);
    }
    Long number = Longs.tryParse(text);
    return number == null ? text : number;
  }

  /** A double would alter a long decimal, and 000 is what is left of a thousands separator. */
  private static Object limit(String text) {
    boolean quoted =
        text.matches("0\\d+") || (text.length() > 15 && DECIMAL.matcher(text).matches());
    return quoted ? text : value(Term.Syntax.OPTION, text);
  }

  String text() {
    return toml.toToml(TomlWriteOptions.defaults().withLineSeparator("\n"));
  }

  /** The text as it would be read back. Errors name tables, since its lines are in no file. */
  ConfigTable reread(int latestFormat) {
    return ConfigTable.top(file, ConfigTable.toml(file, text()), latestFormat, false);
  }
}
