package org.sepia.capture.internal.plain;

import static org.sepia.capture.internal.BadInputException.quote;

import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.plain.PlainText.Row;
import org.sepia.files.internal.Unicode;

/** Reads a table of keys and weights. */
final class Tables {
  private static final int LINES_SAMPLED = 200;
  private static final int LONGEST_KEY = 1024;

  /** What a row looks like when its weight follows something other than the file's separator. */
  private static final Pattern KEY_WITH_WEIGHT =
      Pattern.compile("(.*[,;|\t]\\s*|\\S+\\s+)[+-]?\\d[\\d.]*");

  /** An integer after a spreadsheet or a data frame has made it floating-point. */
  private static final Pattern FLOATING_KEY =
      Pattern.compile("\\d{1,18}\\.0+|\\d(?:[.,]\\d{1,18})?[eE]\\+(\\d\\d)");

  /** From 12 digits on, a spreadsheet rounds what it saves in exponent form. */
  private static final int FIRST_ROUNDED_EXPONENT = 11;

  private static final Pattern TOTAL = Pattern.compile("(?i)(grand )?total:?|sum:?");

  private Tables() {}

  static PlainText.Table parse(List<TextLine> lines) throws BadInputException {
    char separator = separator(lines);
    List<List<String>> cells = new ArrayList<>(lines.size());
    for (TextLine line : lines) {
      cells.add(List.copyOf(line.cells(separator)));
    }
    List<String> warnings = new ArrayList<>();
    int first = new Headers(lines, cells).firstDataRow(warnings);

    Map<String, Row> rows = new LinkedHashMap<>();
    long sumAbove = 0;
    boolean warned = false;
    for (int i = first; i < lines.size(); i++) {
      TextLine line = lines.get(i);
      Row row = row(line, cells.get(i));
      if (!warned && cells.get(i).size() == 1 && line.has(separator)) {
        warnings.add(line.warning("is the first row with an empty weight, which counts as 1"));
        warned = true;
      }
      if (i == lines.size() - 1
          && i > first
          && row.weight() == sumAbove
          && TOTAL.matcher(row.key()).matches()) {
        throw new BadInputException(
            line.place(),
            quote(row.key()) + " could be a key or the sum of the rows above",
            "delete the row, or move it up if it is a key");
      }
      sumAbove = LongMath.saturatedAdd(sumAbove, row.weight());
      Row earlier = rows.get(row.key());
      rows.put(row.key(), earlier == null ? row : sum(earlier, row, line));
    }
    return new PlainText.Table(List.copyOf(rows.values()), List.copyOf(warnings));
  }

  private static Row row(TextLine line, List<String> cells) throws BadInputException {
    if (cells.size() > 2) {
      throw new BadInputException(
          line.place(2),
          "the row has " + cells.size() + " cells",
          "keep only a key and a weight, and quote a key that holds the separator");
    }
    String key = key(cells.get(0), line);
    if (cells.size() == 2) {
      return new Row(key, CountParser.parse(cells.get(1), line, 1), line.number());
    }
    if (KEY_WITH_WEIGHT.matcher(key).matches()) {
      throw new BadInputException(
          line.place(0),
          quote(key) + " could be a key alone or a key and its weight",
          "give the weight after a comma, semicolon or tab, the same in every row");
    }
    return new Row(key, 1, line.number());
  }

  private static String key(String cell, TextLine line) throws BadInputException {
    if (cell.isEmpty()) {
      throw new BadInputException(
          line.place(0), "the key is empty", "fill it in or delete the row");
    }
    if (cell.length() > LONGEST_KEY) {
      throw new BadInputException(
          line.place(0), "the key is longer than " + LONGEST_KEY + " characters", "shorten it");
    }
    // Peers that guessed at different code pages would never match this key.
    if (cell.indexOf(Unicode.REPLACEMENT) >= 0) {
      throw new BadInputException(
          line.place(0), "the key " + quote(cell) + " is not Unicode", "save the file as UTF-8");
    }
    Matcher floating = FLOATING_KEY.matcher(cell);
    if (!floating.matches()) {
      return cell;
    }
    if (floating.group(1) != null
        && Integer.parseInt(floating.group(1)) >= FIRST_ROUNDED_EXPONENT) {
      throw new BadInputException(
          line.place(0), "the key " + quote(cell) + " may have been rounded", "write it in full");
    }
    return Long.toString(CountParser.parse(cell, line, 0));
  }

  private static Row sum(Row earlier, Row later, TextLine line) throws BadInputException {
    if (later.weight() > PlainText.LARGEST - earlier.weight()) {
      throw new BadInputException(
          line.place(1),
          "the weights of " + quote(later.key()) + " add up to more than 2^62",
          "use a coarser unit");
    }
    return new Row(earlier.key(), earlier.weight() + later.weight(), earlier.line());
  }

  /**
   * The separator that most often has a number after it; titles and keys may hold the others.
   * Failing that, any that occurs, so that a bad weight is refused and not taken into its key.
   */
  private static char separator(List<TextLine> lines) {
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
