package org.sepia.capture.internal.plain;

import static org.sepia.capture.internal.BadInputException.quote;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.indicator.Indicator;
import org.sepia.capture.internal.indicator.Indicator.Kind;

/**
 * Reads a list of keys, each perhaps with a weight, where nobody has said which column is which. It
 * refuses what may be a log or records, since a whole line of those would leave as a key.
 */
final class ListReader {
  private static final int MOST_TITLES = 10;
  private static final String CHOOSE =
      "give --weight-column 2 if these are weights, and otherwise --key-column 1";

  /** Ports that are also everyday counts, and ports that are not. */
  private static final Set<Long> LOW_PORTS =
      Set.of(21L, 22L, 23L, 25L, 53L, 80L, 110L, 123L, 135L, 139L, 143L, 161L);

  private static final Set<Long> HIGH_PORTS =
      Set.of(
          389L, 443L, 445L, 447L, 449L, 465L, 587L, 993L, 995L, 1080L, 1433L, 2222L, 2323L, 3128L,
          3306L, 3389L, 4443L, 4444L, 5060L, 5432L, 5555L, 5900L, 6379L, 6667L, 7547L, 8080L, 8081L,
          8443L, 8888L, 9001L, 27017L);

  private final Statements statements;
  private final TableRows out;
  private final boolean ofHosts;
  private final char separator;
  private final List<TextLine> lines = new ArrayList<>();
  private final List<List<String>> rows = new ArrayList<>();

  /** Empty if there is none. */
  private final List<String> header;

  private final int firstRow;
  private long indicators;
  private long others;
  private @Nullable TextLine firstOther;
  private final List<Long> weights = new ArrayList<>();

  ListReader(Statements statements, TableRows out) throws BadInputException {
    this.statements = statements;
    this.out = out;
    ofHosts = isOfHosts(statements);
    for (TextLine line : statements.sample()) {
      List<String> hosts = ofHosts ? ListSyntax.blockedHosts(bare(line).text()) : null;
      if (hosts == null || !hosts.isEmpty()) {
        lines.add(hosts == null ? bare(line) : line.with(hosts.get(0)));
      }
    }
    separator = Tables.separator(lines);
    for (TextLine line : lines) {
      rows.add(line.tryCells(separator).orElse(List.of(line.text())));
    }
    firstRow = findFirstRow();
    header = firstRow == 0 ? List.of() : rows.get(firstRow - 1);
    for (int i = firstRow; i < rows.size(); i++) {
      List<String> row = rows.get(i);
      if (row.size() == 2
          && CountParser.isNumber(row.get(1))
          && !(header.size() == 1 && isCutUrl(lines.get(i), row))) {
        if (header.size() < 2 && Indicator.of(row.get(1)).isRecognised()) {
          throw new BadInputException(
              lines.get(i).place(1),
              quote(row.get(1)) + " could be a weight or an address",
              CHOOSE);
        }
        weights.add(CountParser.parse(row.get(1), lines.get(i), 1));
      }
    }
  }

  static boolean isOfHosts(Statements statements) {
    return statements.sample().stream()
        .anyMatch(line -> ListSyntax.blocksHosts(ListSyntax.withoutRemark(line.text(), true)));
  }

  private TextLine bare(TextLine line) {
    return line.with(ListSyntax.withoutRemark(line.text(), !statements.semicolonsSeparate()));
  }

  private int findFirstRow() throws BadInputException {
    if (!rows.isEmpty() && rows.get(0).size() == 1 && rows.get(0).get(0).equalsIgnoreCase("key")) {
      return 1;
    }
    if (rows.size() == 1 && rows.get(0).size() == 1 && ColumnNames.isKey(rows.get(0).get(0))) {
      out.warn(lines.get(0), "is taken as the header of a list without rows");
      return 1;
    }
    int words = 0;
    while (words < rows.size() && !isData(rows.get(words))) {
      words++;
    }
    if (words > 0
        && words <= MOST_TITLES + 1
        && words < rows.size()
        && headsIndicators(words - 1)) {
      for (int i = 0; i < words - 1; i++) {
        out.warn(lines.get(i), "is taken as a title");
      }
      if (!ColumnNames.isKey(rows.get(words - 1).get(0))) {
        out.warn(lines.get(words - 1), "is taken as the header");
      }
      return words;
    }
    boolean saysKey =
        rows.stream().limit(MOST_TITLES + 1).anyMatch(row -> row.get(0).equalsIgnoreCase("key"));
    if (!saysKey && !rows.isEmpty() && isRecord(rows.get(rows.size() - 1).get(0))) {
      int first = Iterables.indexOf(rows, row -> isRecord(row.get(0)));
      if (rows.get(first).size() == 1) {
        Tables.checkAlone(rows.get(first).get(0), lines.get(first));
      }
      throw record(lines.get(first));
    }
    if (!rows.isEmpty() && isWholeUrl(lines.get(0), rows.get(0)) && isMostlyOneColumn()) {
      return 0;
    }
    List<String> warnings = new ArrayList<>();
    int first = new Headers(lines, rows).firstDataRow(warnings);
    warnings.forEach(out::warn);
    if (first == 0 && words > 0 && rows.size() > 1 && rows.get(0).size() == 1) {
      String word = rows.get(0).get(0);
      if (ColumnNames.isKey(word)) {
        throw new BadInputException(
            lines.get(0).place(0),
            quote(word) + " could be a heading or a key",
            "give --key-column with that name, or put the header key above it");
      }
      if (words == 1 && warnings.isEmpty() && ColumnNames.couldBeOne(word) && areIndicators(1)) {
        out.warn(lines.get(0), "is taken as a key, not as a heading");
      }
    }
    return first;
  }

  private static boolean isData(List<String> row) {
    return Indicator.of(row.get(0)).kind() != Kind.TEXT
        || CountParser.isNumber(row.get(0))
        || (row.size() > 1 && CountParser.isNumber(row.get(1)));
  }

  /** Whether this row, the last above the first indicator, is a heading, and those above titles. */
  private boolean headsIndicators(int at) {
    String name = rows.get(at).get(0);
    if (!Indicator.of(rows.get(at + 1).get(0)).isRecognised()
        || !rows.get(at).stream().allMatch(ColumnNames::couldBeOne)
        || !lines.subList(0, at).stream().allMatch(above -> above.text().contains(" "))) {
      return false;
    }
    if (ColumnNames.isKey(name)) {
      return true;
    }
    List<List<String>> below = rows.subList(at + 1, rows.size());
    boolean uniform =
        below.size() > 2 && below.stream().map(row -> family(row.get(0))).distinct().count() == 1;
    return areIndicators(at + 1)
        && (ColumnNames.mentionsKey(name)
            || name.contains(" ")
            || rows.get(at).size() > 1
            || uniform);
  }

  private static Kind family(String key) {
    Kind kind = Indicator.of(key).kind();
    return kind.isNumeric() ? Kind.RANGE : kind;
  }

  private boolean areIndicators(int from) {
    return rows.stream().skip(from).allMatch(row -> Indicator.of(row.get(0)).isRecognised());
  }

  private boolean isMostlyOneColumn() {
    return 2 * rows.stream().filter(row -> row.size() == 1).count() >= rows.size();
  }

  private boolean saysKey() {
    return !header.isEmpty() && header.get(0).equalsIgnoreCase("key");
  }

  private static boolean isRecord(String cell) {
    return !Indicator.of(cell).isRecognised()
        && !CountParser.isNumber(cell)
        && ListSyntax.hasFields(cell);
  }

  private static BadInputException record(TextLine line) {
    return new BadInputException(
        line.place(),
        quote(TextLine.PADDING.trimFrom(line.text()))
            + " looks like a record or a line of a log, not like one key",
        "choose a field with --key-column or --pattern, or put the header key above whole keys");
  }

  /** Whether the line is one URL as it stands, and the separator cuts it. */
  private static boolean isCutUrl(TextLine line, List<String> cells) {
    return cells.size() > 1
        && Indicator.of(cells.get(0)).kind() == Kind.URL
        && Indicator.of(TextLine.PADDING.trimFrom(line.text())).kind() == Kind.URL;
  }

  private static boolean isWholeUrl(TextLine line, List<String> cells) {
    return isCutUrl(line, cells) && !(cells.size() == 2 && CountParser.isNumber(cells.get(1)));
  }

  /** Whether each row is a key and no more. */
  boolean hasOneColumn() {
    return header.size() < 2 && weights.isEmpty();
  }

  List<String> header() {
    return header;
  }

  void read() throws BadInputException {
    boolean weightsNamed = !weights.isEmpty() && areWeightsNamed();
    if (!weights.isEmpty() && !weightsNamed) {
      checkWeights();
    }
    boolean allWeighted = weights.size() == rows.size() - firstRow;
    boolean wholeLines = header.size() == 1 && saysKey() && weights.isEmpty();
    boolean urlsWhole = header.size() == 1 || (header.isEmpty() && isMostlyOneColumn());
    int headerLine = firstRow == 0 ? 0 : lines.get(firstRow - 1).number();
    boolean warned = false;
    for (TextLine written : statements) {
      if (written.number() <= headerLine) {
        continue;
      }
      TextLine line = bare(written);
      List<String> hosts = ofHosts ? ListSyntax.blockedHosts(line.text()) : null;
      if (hosts != null) {
        for (String host : hosts) {
          out.add(line, 0, host, 1);
        }
        continue;
      }
      String whole = TextLine.PADDING.trimFrom(line.text());
      List<String> cells =
          wholeLines && !whole.startsWith("\"") ? List.of(whole) : line.cells(separator);
      if (cells.equals(header) && !wholeLines) {
        continue; // files that were joined
      }
      if (!weightsNamed && header.size() < 2 && isCutUrl(line, cells)) {
        if (header.size() == 1 || (urlsWhole && isWholeUrl(line, cells))) {
          cells = List.of(whole);
        } else if (!allWeighted || CharMatcher.anyOf("?=").matchesAnyOf(cells.get(0))) {
          throw new BadInputException(
              line.place(),
              quote(whole) + " could be one URL, or a URL and another cell",
              "put the header key above whole URLs or key,weight above weighted ones, or give --key-column and --weight-column");
        }
      }
      if (!warned && cells.size() == 1 && !cells.get(0).equals(whole) && line.has(separator)) {
        out.warn(line, "is the first row with an empty weight, which counts as 1");
        warned = true;
      }
      add(line, cells, wholeLines);
    }
    // A footer, a total or a mistyped address.
    if (firstOther != null && indicators > others && !saysKey()) {
      out.warn(
          firstOther,
          "is the first of the rows ("
              + others
              + ") that are no indicator, unlike the rest; each is a key as it stands");
    }
  }

  private void add(TextLine line, List<String> cells, boolean wholeLines) throws BadInputException {
    String key = cells.get(0);
    boolean text = !wholeLines && !Indicator.of(key).isRecognised();
    indicators += text ? 0 : 1;
    firstOther = text && others++ == 0 ? line : firstOther;
    if (text && cells.size() == 1) {
      Tables.checkAlone(key, line);
    }
    if (text && !saysKey() && isRecord(key)) {
      throw record(line);
    }
    Tables.checkWidth(cells, line);
    if (cells.size() == 1) {
      out.add(line, 0, key, 1);
    } else if (CountParser.isNumber(cells.get(1)) || CountParser.isMissing(cells.get(1))) {
      out.addWeighted(line, 0, key, CountParser.parse(cells.get(1), line, 1));
    } else {
      throw new BadInputException(
          line.place(1),
          quote(cells.get(1)) + " is not a number",
          "correct the weight, or choose a field with --key-column or --pattern");
    }
  }

  /**
   * Whether a header, perhaps in a comment, calls the second column a weight. Refuses other names.
   */
  private boolean areWeightsNamed() throws BadInputException {
    if (header.size() > 1) {
      checkName(lines.get(firstRow - 1), header.get(1));
      return true;
    }
    for (TextLine comment : header.isEmpty() ? statements.preamble() : List.<TextLine>of()) {
      List<String> names = comment.tryCells(separator).orElse(List.of());
      if (names.size() == 2
          && (ColumnNames.isKey(names.get(0))
              || (!names.get(0).contains(" ") && ColumnNames.couldBeOne(names.get(0))))
          && (ColumnNames.isWeight(names.get(1)) || Headers.wordsOf(names.get(1)).size() <= 3)
          && ColumnNames.couldBeOne(names.get(1))) {
        checkName(comment, names.get(1));
        return true;
      }
    }
    return false;
  }

  private void checkName(TextLine line, String name) throws BadInputException {
    if (!ColumnNames.isWeight(name) && !saysKey()) {
      throw new BadInputException(line.place(1), quote(name) + " does not name a weight", CHOOSE);
    }
  }

  /** Without a name, numbers are weights unless they look like something else. */
  private void checkWeights() throws BadInputException {
    long high = weights.stream().filter(this::isUnlikelyCount).count();
    long known = high + weights.stream().filter(LOW_PORTS::contains).count();
    boolean ports =
        2 * known > weights.size() && (high > 0 || known > 2) && all(weight -> weight < 65_536);
    boolean times =
        all(
                weight ->
                    isUnixTime(weight)
                        || isUnixTime(weight / 1000)
                        || isDate(weight)
                        || isDate(weight / 1_000_000))
            && !all(weight -> weight % 1_000_000 == 0);
    if (ports || times) {
      throw new BadInputException(
          lines.get(firstRow).place(1),
          "the second column has no name, and looks like " + (ports ? "ports" : "times"),
          CHOOSE);
    }
  }

  /** Beside a host, any number above the system ports may well be a port. */
  private boolean isUnlikelyCount(long number) {
    Kind kind = Indicator.of(rows.get(firstRow).get(0)).kind();
    return HIGH_PORTS.contains(number)
        || (number >= 1024 && (kind == Kind.IPV4 || kind == Kind.IPV6 || kind == Kind.DOMAIN));
  }

  private boolean all(LongPredicate test) {
    return weights.stream().allMatch(test::test);
  }

  /** From 2010 to 2039. */
  private static boolean isUnixTime(long seconds) {
    return seconds >= 1_262_304_000L && seconds < 2_208_988_800L;
  }

  private static boolean isDate(long digits) {
    long month = digits / 100 % 100;
    return digits > 2010_00_00
        && digits < 2040_00_00
        && month >= 1
        && month <= 12
        && digits % 100 >= 1
        && digits % 100 <= 31;
  }
}
