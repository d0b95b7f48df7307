package org.sepia.capture.internal.plain;

import static org.sepia.capture.internal.BadInputException.quote;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.sepia.capture.internal.BadInputException;

/** Reads a table of keys and weights as release 1.0.0 did, which format 1 keeps. */
final class Tables {
  private static final int LINES_SAMPLED = 200;

  /** What a row looks like when its weight follows something other than the file's separator. */
  private static final Pattern KEY_WITH_WEIGHT =
      Pattern.compile("(.*[,;|\t]\\s*|\\S+\\s+)[+-]?\\d[\\d.]*");

  private Tables() {}

  static void read(List<TextLine> lines, TableRows out) throws BadInputException {
    char separator = separator(lines);
    List<String> warnings = new ArrayList<>();
    List<List<String>> rows =
        Lists.transform(lines, line -> line.tryCells(separator).orElse(List.of("")));
    for (TextLine line : lines) {
      if (line.text().indexOf('"') >= 0) {
        var unused = line.cells(separator); // a broken quote is refused wherever it is
      }
    }
    int first = new Headers(lines, rows).firstDataRow(warnings);
    warnings.forEach(out::warn);
    boolean warned = false;
    for (TextLine line : lines.subList(first, lines.size())) {
      List<String> cells = line.cells(separator);
      checkWidth(cells, line);
      if (cells.size() == 2) {
        out.addWeighted(line, 0, cells.get(0), CountParser.parse(cells.get(1), line, 1));
        continue;
      }
      checkAlone(cells.get(0), line);
      out.add(line, 0, cells.get(0), 1);
      if (!warned && line.has(separator)) {
        out.warn(line, "is the first row with an empty weight, which counts as 1");
        warned = true;
      }
    }
  }

  static void checkWidth(List<String> cells, TextLine line) throws BadInputException {
    if (cells.size() > 2) {
      throw new BadInputException(
          line.place(2),
          "the row has " + cells.size() + " cells",
          "choose among them with --key-column and --weight-column, read a log with --pattern, or quote a key that holds the separator");
    }
  }

  static void checkAlone(String key, TextLine line) throws BadInputException {
    if (key.length() <= TableRows.LONGEST_KEY && KEY_WITH_WEIGHT.matcher(key).matches()) {
      throw new BadInputException(
          line.place(0),
          quote(key) + " could be a key alone or a key and its weight",
          "give the weight after a comma, semicolon or tab, the same in every row, or choose with --key-column and --weight-column");
    }
  }

  /**
   * The separator that most often has a number after it; titles and keys may hold the others.
   * Failing that, any that occurs, so that a bad weight is refused and not taken into its key.
   */
  static char separator(List<TextLine> lines) {
    char best = ',';
    long bestScore = 0;
    for (char separator : TextLine.SEPARATORS) {
      long score =
          lines.stream()
              .filter(line -> line.has(separator))
              .limit(LINES_SAMPLED)
              .flatMap(line -> line.tryCells(separator).stream())
              .mapToLong(
                  row -> row.size() > 1 && CountParser.isNumber(row.get(1)) ? LINES_SAMPLED : 1)
              .sum();
      if (score > bestScore) {
        best = separator;
        bestScore = score;
      }
    }
    return best;
  }
}
