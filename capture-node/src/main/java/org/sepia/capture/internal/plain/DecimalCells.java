package org.sepia.capture.internal.plain;

import static org.sepia.capture.internal.BadInputException.quote;

import com.google.common.primitives.ImmutableLongArray;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;

/**
 * A vector's cells as exact signed decimals. Whether 1.250 has a decimal mark or a thousands
 * separator is decided by the rest of the file, so all cells are seen before any is read.
 */
final class DecimalCells {
  /** More than this are a binary fraction's noise, unless the user asks for them. */
  private static final int MOST_FITTED = 9;

  private static final BigDecimal LARGEST = BigDecimal.valueOf(PlainText.LARGEST);

  private record Cell(String text, TextLine line, int index) {
    BadInputException error(String cause, String remedy) {
      return new BadInputException(line.place(index), quote(text) + " " + cause, remedy);
    }
  }

  private final List<Cell> cells = new ArrayList<>();

  /** The decimal marks for which there is evidence. */
  private final Set<Character> marks = new HashSet<>();

  void add(String text, TextLine line, int index, char separator) throws BadInputException {
    Cell cell = new Cell(text.replace('\u2212', '-'), line, index);
    if (text.isEmpty()) {
      throw new BadInputException(line.place(index), "the cell is empty", "write 0 for none");
    }
    if (text.length() > CountParser.LONGEST || !CountParser.isNumber(cell.text())) {
      throw cell.error("is not a number", "write one like -1.5");
    }
    cells.add(cell);
    int at = markAt(cell.text());
    if (at >= 0 && !hasTwoReadings(cell)) {
      char mark = text.charAt(at);
      marks.add(text.indexOf(mark) == at ? mark : mark == '.' ? ',' : '.');
    } else if (at >= 0 && separator == ',' && text.charAt(at) == '.') {
      marks.add('.');
    }
  }

  private static int markAt(String text) {
    return Math.max(text.lastIndexOf('.'), text.lastIndexOf(','));
  }

  private static boolean hasTwoReadings(Cell cell) {
    return CountParser.hasTwoReadings(cell.text().replace('-', '+'));
  }

  private BigDecimal read(Cell cell) throws BadInputException {
    String text = cell.text();
    if (!hasTwoReadings(cell)) {
      return CountParser.decimal(text);
    }
    if (marks.size() != 1) {
      throw cell.error(
          "could have a thousands separator or a decimal mark",
          "leave out the separator, or add a 0 to the decimals");
    }
    BigDecimal value = new BigDecimal(text.replace(',', '.'));
    return marks.contains(text.charAt(markAt(text))) ? value : value.movePointRight(3);
  }

  /** With so many places, rounded half to even, or if that is null with as many as any cell has. */
  PlainText.Vector finish(@Nullable Integer decimals, List<String> warnings)
      throws BadInputException {
    List<BigDecimal> exact = new ArrayList<>();
    int most = 0;
    for (Cell cell : cells) {
      BigDecimal value = read(cell).stripTrailingZeros();
      if (decimals == null && value.scale() > MOST_FITTED) {
        throw cell.error(
            "has more than " + MOST_FITTED + " decimal places",
            "say with --decimals how many to keep");
      }
      most = Math.max(most, value.scale());
      exact.add(value);
    }
    int places = decimals == null ? most : decimals;
    ImmutableLongArray.Builder values = ImmutableLongArray.builder(cells.size());
    for (int i = 0; i < cells.size(); i++) {
      BigDecimal scaled = exact.get(i).movePointRight(places).setScale(0, RoundingMode.HALF_EVEN);
      if (scaled.abs().compareTo(LARGEST) >= 0) {
        throw cells
            .get(i)
            .error(
                "with " + places + " decimal places is beyond 2^62",
                "use a coarser unit or fewer places");
      }
      values.add(scaled.longValueExact());
    }
    if (most > places) {
      // No value is named: a daemon logs its warnings.
      warnings.add(
          "%s: values with more decimal places than %s are rounded, a half to the even digit."
              .formatted(BadInputException.escape(cells.get(0).line().file()), places));
    }
    return new PlainText.Vector(values.build(), places, List.copyOf(warnings));
  }
}
