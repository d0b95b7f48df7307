package org.sepia.capture.internal.plain;

import static java.util.stream.Collectors.joining;
import static org.sepia.capture.internal.BadInputException.quote;
import static org.sepia.capture.internal.plain.TextLine.PADDING;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.indicator.Indicator;
import org.sepia.capture.internal.indicator.Indicator.Kind;

/** Reads one column of a table of any width as keys, and perhaps another as their weights. */
final class ColumnReader {
  private static final int MOST_TITLES = 10;
  private static final int MOST_NAMES_SHOWN = 20;
  private static final List<Character> SEPARATORS = List.of('\t', ';', ',', '|', ' ');

  /**
   * How a file is divided.
   *
   * @param names the header, or empty if there is none
   * @param above the number of the last line that is not data
   */
  private record Shape(char separator, List<String> names, int above) {}

  private final Statements statements;
  private final List<TextLine> sample;
  private final TableRows out;

  ColumnReader(Statements statements, TableRows out) {
    this.statements = statements;
    this.out = out;
    sample = statements.sample();
  }

  /**
   * Reads the file if its header has a column named {@code key}, and it is not simply keys and
   * their weights.
   */
  boolean readIfKeyIsNamed() throws BadInputException {
    Shape shape = named("key", List.of('\t', ';', ',', '|'), List.of());
    if (shape == null) {
      return false;
    }
    List<String> names = shape.names();
    if (names.size() == 2 && names.get(0).equalsIgnoreCase("key") && shape.separator() != '|') {
      boolean numbers =
          rowsOf(shape).stream()
              .anyMatch(row -> row.size() > 1 && CountParser.isNumber(row.get(1)));
      if (ColumnNames.isWeight(names.get(1))
          || (numbers && !ColumnNames.isNoWeight(names.get(1)))) {
        return false;
      }
    }
    read(shape, "key", null);
    return true;
  }

  /** At least one of the columns is given. */
  void read(@Nullable String key, @Nullable String weight) throws BadInputException {
    if (sample.isEmpty()) {
      return;
    }
    String name =
        key != null && !isNumber(key) ? key : weight != null && !isNumber(weight) ? weight : null;
    Shape shape = name == null ? null : named(name, SEPARATORS, statements.preamble());
    if (shape == null && weight == null && key != null && readAsList(key)) {
      return;
    }
    if (shape == null) {
      shape =
          numbered(key == null || name != null ? 0 : index(key, List.of()), weight, name == null);
    }
    read(shape, key, weight);
  }

  /** Members' files differ, so a list that has only the one column needs no header. */
  private boolean readAsList(String key) throws BadInputException {
    boolean ofHosts = ListReader.isOfHosts(statements) && !key.strip().equals("1");
    if (isNumber(key) && !ofHosts && (index(key, List.of()) > 0 || separator() != null)) {
      return false;
    }
    for (TextLine line : Iterables.limit(sample, MOST_TITLES + 1)) {
      if (CharMatcher.is('"').trimFrom(PADDING.trimFrom(line.text())).equalsIgnoreCase(key.strip())
          && !isNumber(key)) {
        read(new Shape('\n', List.of(key.strip()), line.number()), key, null);
        return true;
      }
    }
    ListReader list;
    try {
      list = new ListReader(statements, out);
    } catch (BadInputException notAList) {
      if (isNumber(key)) {
        throw notAList;
      }
      return false;
    }
    if (!isNumber(key)
        && !(list.hasOneColumn()
            && list.header().isEmpty()
            && (ofHosts || separator() == null || isOfIndicators()))) {
      return false;
    }
    list.read();
    return true;
  }

  private boolean isOfIndicators() {
    return sample.stream()
        .allMatch(
            line ->
                Indicator.of(PADDING.trimFrom(ListSyntax.withoutRemark(line.text(), true)))
                    .isRecognised());
  }

  private static boolean isNumber(String column) {
    return Ints.tryParse(column.strip()) != null;
  }

  /** The shape under a header that has this name: among the first rows, or else in a comment. */
  private @Nullable Shape named(String name, List<Character> separators, List<TextLine> comments) {
    if (sample.isEmpty()) {
      return null;
    }
    for (TextLine line : Iterables.concat(Iterables.limit(sample, MOST_TITLES + 1), comments)) {
      for (char separator : separators) {
        List<String> names = cells(line, separator);
        if (names.size() > 1
            && names.stream().anyMatch(name.strip()::equalsIgnoreCase)
            && names.stream().noneMatch(ColumnReader::isValue)) {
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
  private Shape numbered(int key, @Nullable String weight, boolean strict)
      throws BadInputException {
    Character found = separator();
    char separator = found == null ? '\n' : found;
    List<List<String>> rows = rowsOf(new Shape(separator, List.of(), 0));
    int needed =
        1 + Math.max(key, weight != null && isNumber(weight) ? index(weight, List.of()) : 0);
    int first = 0;
    while (first < Math.min(rows.size(), MOST_TITLES + 1)
        && rows.get(first).stream().noneMatch(ColumnReader::isValue)) {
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
          && rows.get(i).stream().noneMatch(ColumnReader::isValue)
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
  private @Nullable Character separator() {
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
      long score = rows.size() + rows.stream().filter(ColumnReader::hasIndicator).count();
      if (2 * rows.size() >= sample.size() && score > bestScore) {
        best = separator;
        bestScore = score;
      }
    }
    return best;
  }

  private List<List<String>> rowsOf(Shape shape) {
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
  private static List<String> strictCells(TextLine line, char separator) throws BadInputException {
    String text = PADDING.trimFrom(line.text());
    if (separator == '\n') {
      return text.startsWith("\"") ? line.cells(',') : List.of(text);
    }
    // Markdown and database clients draw a border.
    return (separator == '|' && text.startsWith("|") ? line.with(text.substring(1)) : line)
        .cells(separator);
  }

  private int index(String column, List<String> names) throws BadInputException {
    String name = column.strip();
    Integer number = Ints.tryParse(name);
    if (number != null && number < 1) {
      throw new BadInputException(
          sample.get(0).file(), "there is no column " + number, "count columns from 1");
    }
    if (number != null) {
      return number - 1;
    }
    int[] matches =
        IntStream.range(0, names.size()).filter(i -> names.get(i).equalsIgnoreCase(name)).toArray();
    if (matches.length == 1) {
      return matches[0];
    }
    String known =
        names.stream().limit(MOST_NAMES_SHOWN).map(BadInputException::quote).collect(joining(", "));
    throw new BadInputException(
        sample.get(0).file(),
        matches.length > 1
            ? "several columns are named " + quote(name)
            : "no header that fits the rows has a column " + quote(name),
        "give the column's number, from 1"
            + (matches.length > 1 || names.isEmpty() ? "" : ", or one of " + known));
  }

  private void read(Shape shape, @Nullable String keyColumn, @Nullable String weightColumn)
      throws BadInputException {
    List<String> names = shape.names();
    int weight = weightColumn == null ? -1 : index(weightColumn, names);
    int key = keyColumn == null ? impliedKey(shape, weight) : index(keyColumn, names);
    if (key == weight) {
      throw new BadInputException(
          sample.get(0).file(),
          "column " + (key + 1) + " cannot hold both keys and weights",
          "correct --key-column or --weight-column");
    }
    weight = weightColumn == null ? impliedWeight(shape, key) : weight;
    int width =
        !names.isEmpty()
            ? names.size()
            : rowsOf(shape).stream().mapToInt(List::size).findFirst().orElse(0);
    TextLine firstEmpty = null;
    long empty = 0;
    for (TextLine line : statements) {
      if (line.number() <= shape.above()) {
        if (line.number() < shape.above() || names.isEmpty()) {
          out.warn(line, "is taken as a title");
        }
        continue;
      }
      List<String> cells = strictCells(line, shape.separator());
      if (cells.equals(names)) {
        continue; // files that were joined
      }
      String text = key < cells.size() ? ListSyntax.withoutRemark(cells.get(key), true) : "";
      if (cells.size() > width && mayBeCut(shape, cells, key, weight)) {
        throw new BadInputException(
            line.place(width),
            "the row has %s cells, and the %s has %s"
                .formatted(cells.size(), names.isEmpty() ? "first" : "header", width),
            "quote any cell that holds the separator, or put a header above the rows");
      }
      if (text.isEmpty()
          || (CountParser.isMissing(text)
              && !CharMatcher.forPredicate(Character::isLetter).matchesAllOf(text))) {
        firstEmpty = empty++ == 0 ? line : firstEmpty;
      } else if (weight < 0) {
        out.add(line, key, text, 1);
      } else {
        String amount =
            weight < cells.size() ? ListSyntax.withoutRemark(cells.get(weight), true) : "";
        out.addWeighted(line, key, text, CountParser.parse(amount, line, weight));
      }
    }
    if (firstEmpty != null && out.isEmpty()) {
      throw new BadInputException(
          firstEmpty.place(key), "no row has a key in this column", "correct --key-column");
    }
    if (firstEmpty != null) {
      out.warn(
          firstEmpty, "is the first of the rows without a key (" + empty + "), which are left out");
    }
  }

  /** Whether a separator inside a cell may have cut or moved a column that is read. */
  private static boolean mayBeCut(Shape shape, List<String> cells, int key, int weight) {
    if (shape.separator() == ' ' && shape.names().isEmpty()) {
      return false;
    }
    if (key >= cells.size()) {
      return true;
    }
    Indicator found = Indicator.of(cells.get(key));
    // Without a header, rows differ in width where their last cells are empty.
    return !found.isRecognised()
        ? !shape.names().isEmpty() || key + 2 >= cells.size()
        : found.kind() == Kind.URL || (!shape.names().isEmpty() && (key > 0 || weight > 1));
  }

  private int impliedKey(Shape shape, int weight) throws BadInputException {
    int named = Iterables.indexOf(shape.names(), "key"::equalsIgnoreCase);
    List<List<String>> rows = rowsOf(shape);
    if (named >= 0) {
      return named;
    }
    if (weight < 2 && rows.stream().allMatch(row -> row.size() <= 2)) {
      return 1 - weight;
    }
    if (rows.stream().allMatch(row -> Indicator.of(row.get(0)).isRecognised())) {
      return 0;
    }
    throw new BadInputException(
        sample.get(0).file(), "it is not clear which column holds the keys", "add --key-column");
  }

  /**
   * The column named weight, or the only other one if its name says so. Otherwise a row counts 1.
   */
  private int impliedWeight(Shape shape, int key) {
    List<String> names = shape.names();
    List<String> candidates = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      int column = i;
      if (i != key
          && (names.get(i).equalsIgnoreCase("weight")
              || (ColumnNames.isWeight(names.get(i))
                  && rowsOf(shape).stream()
                      .anyMatch(
                          row -> column < row.size() && CountParser.isNumber(row.get(column)))))) {
        if (names.get(i).equalsIgnoreCase("weight") || names.size() == 2) {
          return i;
        }
        candidates.add(quote(names.get(i)));
      }
    }
    if (!candidates.isEmpty()) {
      out.warn(
          BadInputException.escape(sample.get(0).file())
              + ": each row counts 1; --weight-column would take the weights from "
              + String.join(" or ", candidates)
              + ".");
    }
    return -1;
  }
}
