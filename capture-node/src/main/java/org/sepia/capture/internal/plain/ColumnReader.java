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
import org.sepia.capture.internal.plain.TableShapes.Shape;

/** Reads one column of a table of any width as keys, and perhaps another as their weights. */
final class ColumnReader {

  private static final int MOST_NAMES_SHOWN = 20;

  private final Statements statements;
  private final List<TextLine> sample;
  private final TableRows out;
  private final TableShapes shapes;

  ColumnReader(Statements statements, TableRows out) {
    this.statements = statements;
    this.out = out;
    sample = statements.sample();
    shapes = new TableShapes(statements, out);
  }

  /**
   * Reads the file if its header has a column named {@code key}, and it is not simply keys and
   * their weights.
   */
  boolean readIfKeyIsNamed() throws BadInputException {
    Shape shape = shapes.named("key", List.of('\t', ';', ',', '|'), List.of());
    if (shape == null) {
      return false;
    }
    List<String> names = shape.names();
    if (names.size() == 2 && names.get(0).equalsIgnoreCase("key") && shape.separator() != '|') {
      boolean numbers =
          shapes.rowsOf(shape).stream()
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
    Shape shape =
        name == null ? null : shapes.named(name, TableShapes.SEPARATORS, statements.preamble());
    if (shape == null && weight == null && key != null && readAsList(key)) {
      return;
    }
    if (shape == null) {
      shape =
          shapes.numbered(
              key == null || name != null ? 0 : index(key, List.of()),
              weight != null && isNumber(weight) ? index(weight, List.of()) : 0,
              name == null);
    }
    read(shape, key, weight);
  }

  /** Members' files differ, so a list that has only the one column needs no header. */
  private boolean readAsList(String key) throws BadInputException {
    boolean ofHosts = ListReader.isOfHosts(statements) && !key.strip().equals("1");
    if (isNumber(key) && !ofHosts && (index(key, List.of()) > 0 || shapes.separator() != null)) {
      return false;
    }
    for (TextLine line : Iterables.limit(sample, TableShapes.MOST_TITLES + 1)) {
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
            && (ofHosts || shapes.separator() == null || isOfIndicators()))) {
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
            : shapes.rowsOf(shape).stream().mapToInt(List::size).findFirst().orElse(0);
    TextLine firstEmpty = null;
    long empty = 0;
    for (TextLine line : statements) {
      if (line.number() <= shape.above()) {
        if (line.number() < shape.above() || names.isEmpty()) {
          out.warn(line, "is taken as a title");
        }
        continue;
      }
      List<String> cells = TableShapes.strictCells(line, shape.separator());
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
    List<List<String>> rows = shapes.rowsOf(shape);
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
                  && shapes.rowsOf(shape).stream()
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
