package org.sepia.results.internal.text;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.sepia.capture.internal.BadInputException;

/**
 * Rows of text under a heading for each column.
 *
 * @param headings empty for rows that need none
 * @param rows equally long, and not yet escaped
 */
public record TextTable(List<String> headings, List<List<String>> rows) {
  private static final Pattern NUMBER = Pattern.compile("-|-?\\d[\\d,]*(\\.\\d+)?");

  /** A column too wide for a screen is not worth padding every other row for. */
  private static final int WIDEST_PADDING = 60;

  /** Whether a column under a heading holds only numbers, and so is aligned to the right. */
  private boolean isNumeric(int column) {
    return !headings.isEmpty()
        && rows.stream().allMatch(row -> NUMBER.matcher(row.get(column)).matches());
  }

  /** The aligned lines, each after {@code indent}, safe to print on a terminal. */
  public String text(String indent) {
    List<List<String>> lines = new ArrayList<>(rows);
    if (!headings.isEmpty()) {
      lines.add(0, headings);
    }
    lines.replaceAll(line -> line.stream().map(BadInputException::escape).toList());
    int columns = lines.isEmpty() ? 0 : lines.get(0).size();
    int[] widths = new int[columns];
    boolean[] numeric = new boolean[columns];
    for (int c = 0; c < columns; c++) {
      numeric[c] = isNumeric(c);
      for (List<String> line : lines) {
        widths[c] = Math.max(widths[c], Math.min(line.get(c).length(), WIDEST_PADDING));
      }
    }
    StringBuilder text = new StringBuilder();
    for (List<String> line : lines) {
      List<String> cells = new ArrayList<>();
      for (int c = 0; c < columns; c++) {
        cells.add(
            numeric[c]
                ? Strings.padStart(line.get(c), widths[c], ' ')
                : Strings.padEnd(line.get(c), widths[c], ' '));
      }
      text.append(indent).append(String.join("  ", cells).stripTrailing()).append('\n');
    }
    return text.toString();
  }
}
