package org.sepia.capture.internal.plain;

import static org.sepia.capture.internal.BadInputException.quote;

import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.files.internal.Unicode;

/** Checks the keys that any reader of tables finds, and hands the rows on one by one. */
final class TableRows {
  static final int LONGEST_KEY = 1024;

  /** An integer after a spreadsheet or a data frame has made it floating-point. */
  private static final Pattern FLOATING_KEY =
      Pattern.compile("\\d{1,18}\\.0+|\\d(?:[.,]\\d{1,18})?[eE]\\+(\\d\\d)");

  /** From 12 digits on, a spreadsheet rounds what it saves in exponent form. */
  private static final int FIRST_ROUNDED_EXPONENT = 11;

  private static final Pattern TOTAL = Pattern.compile("(?i)(grand )?total:?|sum:?");

  private final PlainText.RowSink sink;
  private final List<String> warnings = new ArrayList<>();
  private long rows;
  private long sum;
  private boolean weighted;

  /** The refusal that is due if the latest row is the last. */
  private @Nullable BadInputException total;

  TableRows(PlainText.RowSink sink) {
    this.sink = sink;
  }

  /** Takes a row whose weight the file gives. */
  void addWeighted(TextLine line, int column, String cell, long weight) throws BadInputException {
    weighted = true;
    add(line, column, cell, weight);
  }

  void add(TextLine line, int column, String cell, long weight) throws BadInputException {
    String key = key(cell, line, column);
    total =
        rows > 0 && weight == sum && TOTAL.matcher(key).matches()
            ? new BadInputException(
                line.place(),
                quote(key) + " could be a key or the sum of the rows above",
                "delete the row, or move it up if it is a key")
            : null;
    rows++;
    sum = LongMath.saturatedAdd(sum, weight);
    sink.add(new PlainText.Row(key, weight, line.number()));
  }

  boolean isEmpty() {
    return rows == 0;
  }

  void warn(TextLine line, String whatWasDone) {
    warn(line.warning(whatWasDone));
  }

  void warn(String sentence) {
    warnings.add(sentence);
  }

  PlainText.Remarks finish() throws BadInputException {
    if (total != null) {
      throw total;
    }
    return new PlainText.Remarks(weighted, List.copyOf(warnings));
  }

  private static String key(String cell, TextLine line, int column) throws BadInputException {
    if (cell.isEmpty()) {
      throw new BadInputException(
          line.place(column), "the key is empty", "fill it in or delete the row");
    }
    if (cell.length() > LONGEST_KEY) {
      throw new BadInputException(
          line.place(column),
          "the key is longer than " + LONGEST_KEY + " characters",
          "shorten it");
    }
    if (cell.indexOf('\n') >= 0) {
      throw new BadInputException(
          line.place(column),
          "a quote is left open, so the key runs over several lines",
          "put each key on one line, and double any quote inside it");
    }
    // Peers that guessed at different code pages would never match this key.
    if (cell.indexOf(Unicode.REPLACEMENT) >= 0) {
      throw new BadInputException(
          line.place(column),
          "the key " + quote(cell) + " is not Unicode",
          "save the file as UTF-8");
    }
    Matcher floating = FLOATING_KEY.matcher(cell);
    if (!floating.matches()) {
      return cell;
    }
    if (floating.group(1) != null
        && Integer.parseInt(floating.group(1)) >= FIRST_ROUNDED_EXPONENT) {
      throw new BadInputException(
          line.place(column),
          "the key " + quote(cell) + " may have been rounded",
          "write it in full");
    }
    return Long.toString(CountParser.parse(cell, line, column));
  }
}
