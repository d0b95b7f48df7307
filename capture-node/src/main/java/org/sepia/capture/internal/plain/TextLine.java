package org.sepia.capture.internal.plain;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.sepia.capture.internal.BadInputException;

/**
 * A line that is neither blank nor a comment.
 *
 * @param number counted from 1, as an editor shows it
 */
record TextLine(String file, int number, String text) {
  /** Rarest first: a semicolon file may hold decimal commas, but a comma file no semicolons. */
  static final List<Character> SEPARATORS = List.of('\t', ';', ',');

  /** White space, and the two kinds of zero-width space that pasting leaves behind. */
  static final CharMatcher PADDING =
      CharMatcher.whitespace().or(CharMatcher.anyOf("\uFEFF\u200B")).precomputed();

  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"");
  private static final CsvFactory CSV =
      CsvFactory.builder().enable(CsvParser.Feature.TRIM_SPACES).build();

  /** Other text in the same place. */
  TextLine with(String other) {
    return new TextLine(file, number, other);
  }

  /** Whether the character occurs outside quotes. */
  boolean has(char separator) {
    return text.indexOf(separator) >= 0
        && (text.indexOf('"') < 0 || QUOTED.matcher(text).replaceAll("").indexOf(separator) >= 0);
  }

  /** The trimmed cells, at least one, without the empty ones that a spreadsheet pads a row with. */
  List<String> cells(char separator) throws BadInputException {
    return tryCells(separator)
        .orElseThrow(
            () ->
                new BadInputException(
                    place(),
                    "a quote is left open, or text follows the closing quote",
                    "close the quote and double any inside it, or read a log with --pattern"));
  }

  Optional<List<String>> tryCells(char separator) {
    List<String> cells = new ArrayList<>();
    String row = separator == ' ' ? PADDING.trimAndCollapseFrom(text, ' ') : text;
    if (row.indexOf('"') < 0) {
      Splitter.on(separator).trimResults(PADDING).split(row).forEach(cells::add);
    } else {
      try (CsvParser parser = CSV.createParser(row)) {
        parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
        for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
          if (token.isScalarValue()) {
            cells.add(PADDING.trimFrom(parser.getText()));
          }
        }
      } catch (IOException e) {
        return Optional.empty();
      }
    }
    while (cells.size() > 1 && cells.get(cells.size() - 1).isEmpty()) {
      cells.remove(cells.size() - 1);
    }
    return Optional.of(cells);
  }

  String place() {
    return file + ", line " + number;
  }

  /** The place of the cell with this index; columns are cells, counted from 1. */
  String place(int index) {
    return place() + ", column " + (index + 1);
  }

  /** A warning about this line. */
  String warning(String whatWasDone) {
    return BadInputException.escape(place())
        + ": "
        + BadInputException.quote(PADDING.trimFrom(text))
        + " "
        + whatWasDone
        + ".";
  }
}
