package org.sepia.capture.internal.plain;

import static org.sepia.capture.internal.BadInputException.quote;

import com.google.common.primitives.ImmutableLongArray;
import java.util.ArrayList;
import java.util.List;
import org.sepia.capture.internal.BadInputException;

/** Reads a vector. A value's position is its meaning, so nothing between values may be dropped. */
final class VectorParser {
  private static final int MOST_HEADINGS = 10;

  private interface CellSink {
    void add(String cell, TextLine line, int index, char separator) throws BadInputException;
  }

  private VectorParser() {}

  static PlainText.Vector parse(String name, List<TextLine> lines, NumberSyntax numbers)
      throws BadInputException {
    if (lines.isEmpty()) {
      throw new BadInputException(
          name + ", line 1", "the file holds no values", "write a vector such as 1,0,3");
    }
    List<String> warnings = new ArrayList<>();
    int first = headings(lines);
    lines.subList(0, first).forEach(line -> warnings.add(line.warning("is taken as a heading")));
    List<TextLine> data = lines.subList(first, lines.size());
    DecimalCells decimals = new DecimalCells();
    ImmutableLongArray.Builder counts = ImmutableLongArray.builder();
    CellSink sink =
        numbers.signed()
            ? decimals::add
            : (cell, line, index, separator) -> counts.add(CountParser.parse(cell, line, index));
    if (data.size() == 1) {
      row(data.get(0), sink);
    } else {
      column(data, warnings, sink);
    }
    return numbers.signed()
        ? decimals.finish(numbers.decimals(), warnings)
        : new PlainText.Vector(counts.build(), 0, List.copyOf(warnings));
  }

  static boolean resembles(List<TextLine> lines) {
    List<TextLine> data = lines.subList(headings(lines), lines.size());
    if (data.size() == 1) {
      return CountParser.isNumber(roughCells(data.get(0)).get(0));
    }
    return !data.isEmpty()
        && data.stream()
            .map(VectorParser::roughCells)
            .allMatch(cells -> cells.size() == 1 && CountParser.isNumber(cells.get(0)));
  }

  private static void row(TextLine line, CellSink sink) throws BadInputException {
    char separator = separator(line);
    List<String> cells = line.cells(separator);

    for (int i = 0; i < cells.size(); i++) {
      String cell = cells.get(i);
      if (cell.indexOf(' ') >= 0
          && (Character.isDigit(cell.charAt(0)) || cell.matches("[-\u2212]\\d.*"))) {
        throw new BadInputException(
            line.place(i),
            quote(cell) + " could be one value or several",
            "use one kind of separator, and none inside a number");
      }
      // Nobody pads one value to three digits and not its neighbour: 1,050 is a single number.
      if ((separator == ',' || separator == ' ')
          && i > 0
          && cell.length() == 3
          && cell.charAt(0) == '0'
          && cell.charAt(1) != '.'
          && cells.get(i - 1).length() < 3) {
        throw new BadInputException(
            line.place(i),
            quote(cells.get(i - 1) + separator + cell) + " could be one value or two",
            "write numbers without thousands separators or leading zeros");
      }
      sink.add(cell, line, i, separator);
    }
  }

  private static void column(List<TextLine> lines, List<String> warnings, CellSink sink)
      throws BadInputException {

    int expected = lines.get(0).number();
    boolean warned = false;
    for (TextLine line : lines) {
      List<String> cells = line.cells(separator(line));
      if (cells.size() > 1) {
        throw new BadInputException(
            line.place(1),
            quote(line.text()) + " has several cells, in a file of several lines",
            "write a vector on one line or as one value a line (key,weight tables are for"
                + " correlate and top-k)");
      }
      if (line.number() != expected && !warned) {
        warnings.add(line.warning("follows a line without a value, which takes no position"));
        warned = true;
      }
      expected = line.number() + 1;
      sink.add(cells.get(0), line, 0, '\n');
    }
  }

  /** The last line is never a heading, so a file of words is refused for its words. */
  private static int headings(List<TextLine> lines) {
    int count = 0;
    while (count < lines.size() && isHeading(lines.get(count))) {
      count++;
    }
    if (count == 0 || count == lines.size() || count > MOST_HEADINGS) {
      return 0;
    }
    // Directly above a column of values, "about 7" is more likely a bad value than a title.
    TextLine last = lines.get(count - 1);
    boolean inColumn = lines.size() - count > 1 && last.number() + 1 == lines.get(count).number();
    return inColumn && roughCells(last).stream().anyMatch(CountParser::isNumber)
        ? count - 1
        : count;
  }

  private static boolean isHeading(TextLine line) {
    List<String> cells = roughCells(line);
    String first = cells.get(0);
    if (first.isEmpty() || !(Character.isLetter(first.charAt(0)) || first.charAt(0) == '#')) {
      return false;
    }
    // Between spaces a number may be part of a title, as in "Week 12".
    return separator(line) == ' '
        ? !CountParser.isMissing(first)
        : cells.stream()
            .noneMatch(cell -> CountParser.isNumber(cell) || CountParser.isMissing(cell));
  }

  private static List<String> roughCells(TextLine line) {
    return line.tryCells(separator(line)).orElse(List.of(line.text()));
  }

  private static char separator(TextLine line) {
    TextLine trimmed =
        new TextLine(line.file(), line.number(), TextLine.PADDING.trimFrom(line.text()));
    for (char separator : List.of(';', ',', '\t')) {
      if (trimmed.has(separator)) {
        // Commas beside tabs are decimal marks, unless the tab only pads the comma.
        boolean tabs = separator == ',' && trimmed.has('\t') && !line.text().contains(",\t");
        return tabs ? '\t' : separator;
      }
    }
    return ' ';
  }
}
