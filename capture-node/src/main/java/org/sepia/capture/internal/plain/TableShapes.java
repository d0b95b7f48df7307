package org.sepia.capture.internal.plain;

import static org.sepia.capture.internal.plain.TextLine.PADDING;

import com.google.common.collect.Iterables;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.indicator.Indicator;

/** Finds the separator and the header of a table of any width, from its first rows. */
final class TableShapes {
  static final int MOST_TITLES = 10;
  static final List<Character> SEPARATORS = List.of('\t', ';', ',', '|', ' ');

  /**
   * How a file is divided.
   *
   * @param names the header, or empty if there is none
   * @param above the number of the last line that is not data
   */
  record Shape(char separator, List<String> names, int above) {}

  private final Statements statements;
  private final List<TextLine> sample;
  private final TableRows out;

  /** Warnings go to {@code out}. */
  TableShapes(Statements statements, TableRows out) {
    this.statements = statements;
    this.out = out;
    sample = statements.sample();
  }

  /** The shape under a header that has this name: among the first rows, or else in a comment. */
  @Nullable Shape named(String name, List<Character> separators, List<TextLine> comments) {
    if (sample.isEmpty()) {
      return null;
    }
    for (TextLine line : Iterables.concat(Iterables.limit(sample, MOST_TITLES + 1), comments)) {
      for (char separator : separators) {
        List<String> names = cells(line, separator);
        if (names.size() > 1
            && names.stream().anyMatch(name.strip()::equalsIgnoreCase)
            && names.stream().noneMatch(TableShapes::isValue)) {
          Shape shape = new Shape(separator, names, line.number());
          if (fits(shape, line.number() < sample.get(0).number())) {
            return shape;
          }
        }
      }
    }
    return null;
  }

  /** Any sentence is words between spaces, and a comment may be about anything. */
  private boolean fits(Shape shape, boolean commented) {
    if (sample.stream()
        .filter(line -> line.number() < shape.above())
        .anyMatch(line -> Indicator.of(cells(line, shape.separator()).get(0)).isRecognised())) {
      return false;
    }
    List<List<String>> rows = rowsOf(shape);
    return shape.separator() == ' '
        ? rows.stream().allMatch(row -> row.size() <= shape.names().size())
            && (rows.isEmpty() || rows.get(0).size() == shape.names().size())
        : !commented || rows.get(0).size() > 1;
  }

  /** The shape of a table whose header, if it has one, must give itself away. */
  Shape numbered(int key, int weight, boolean strict) {
    Character found = separator();
    char separator = found == null ? '\n' : found;
    List<List<String>> rows = rowsOf(new Shape(separator, List.of(), 0));
    int needed = 1 + Math.max(key, weight);
    int first = 0;
    while (first < Math.min(rows.size(), MOST_TITLES + 1)
        && rows.get(first).stream().noneMatch(TableShapes::isValue)) {
      first++;
    }
    if (first == Math.min(rows.size(), MOST_TITLES + 1)) { // text throughout
      List<String> top = rows.get(0);
      if (rows.size() > 1 && strict && top.stream().noneMatch(ColumnNames::isKey)) {
        out.warn(sample.get(0), "is taken as a row, not as the header");
        return new Shape(separator, List.of(), 0);
      }
      first = top.stream().anyMatch(ColumnNames::isKey) || !strict ? 1 : 0;
    }
    // A title may have a number in it, as in "Exported,2026-01-31", and is followed by the header.
    for (int i = first;
        i < Math.min(rows.size() - 1, MOST_TITLES + 1) && !hasIndicator(rows.get(i));
        i++) {
      if (rows.get(i).size() >= Math.max(2, needed)
          && rows.get(i).stream().noneMatch(TableShapes::isValue)
          && hasIndicator(rows.get(i + 1))) {
        first = i + 1;
      }
    }
    if (first + 1 < rows.size()
        && key < rows.get(first).size()
        && ColumnNames.isKey(rows.get(first).get(key))
        && hasIndicator(rows.get(first + 1))
        && !hasIndicator(rows.get(first))) {
      first++; // a header with a number in it, as in "ip,2025,2026"
    }
    if (first > 0) {
      if (rows.get(first - 1).size() < Math.max(2, needed) && found != null) {
        return new Shape(separator, List.of(), sample.get(first - 1).number());
      }
      if (strict
          && rows.get(first - 1).stream()
              .noneMatch(cell -> ColumnNames.mentionsKey(cell) || ColumnNames.isWeight(cell))) {
        out.warn(sample.get(first - 1), "is taken as the header");
      }
      return new Shape(separator, rows.get(first - 1), sample.get(first - 1).number());
    }
    int width = rows.get(0).size();
    return new Shape(
        separator,
        statements.preamble().stream()
            .map(comment -> cells(comment, separator))
            .filter(
                names ->
                    separator != ' '
                        && width > 1
                        && names.size() == width
                        && names.stream().allMatch(ColumnNames::couldBeOne))
            .findFirst()
            .orElse(List.of()),
        0);
  }

  private static boolean isValue(String cell) {
    return CountParser.isNumber(cell)
        || (Indicator.of(cell).isRecognised() && !ColumnNames.isFieldPath(cell));
  }

  private static boolean hasIndicator(List<String> row) {
    return row.stream().anyMatch(cell -> Indicator.of(cell).isRecognised());
  }

  /**
   * The separator that is in most rows, or null if none is in half of them. Cells hold the other
   * separators too, so the one that lays an indicator bare wins.
   */
  @Nullable Character separator() {
    Character best = null;
    long bestScore = 0;
    for (char separator : SEPARATORS) {
      if (separator == ' ' && best != null) {
        break;
      }
      List<List<String>> rows =
          rowsOf(new Shape(separator, List.of(), 0)).stream()
              .filter(row -> row.size() > 1)
              .toList();
      long score = rows.size() + rows.stream().filter(TableShapes::hasIndicator).count();
      if (2 * rows.size() >= sample.size() && score > bestScore) {
        best = separator;
        bestScore = score;
      }
    }
    return best;
  }

  List<List<String>> rowsOf(Shape shape) {
    return sample.stream()
        .filter(line -> line.number() > shape.above())
        .map(line -> cells(line, shape.separator()))
        .toList();
  }

  private static List<String> cells(TextLine line, char separator) {
    try {
      return strictCells(line, separator);
    } catch (BadInputException openQuote) {
      return List.of(line.text());
    }
  }

  /** A line feed as the separator stands for none. */
  static List<String> strictCells(TextLine line, char separator) throws BadInputException {
    String text = PADDING.trimFrom(line.text());
    if (separator == '\n') {
      return text.startsWith("\"") ? line.cells(',') : List.of(text);
    }
    // Markdown and database clients draw a border.
    return (separator == '|' && text.startsWith("|") ? line.with(text.substring(1)) : line)
        .cells(separator);
  }
}
