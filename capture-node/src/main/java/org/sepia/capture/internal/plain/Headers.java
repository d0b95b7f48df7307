package org.sepia.capture.internal.plain;

import static org.sepia.capture.internal.BadInputException.quote;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.Prefix;

/**
 * Finds where the rows of a table begin. The header is optional, keys may be any text and weights
 * may be left out, so a header must give itself away: by its words, or by standing as words above a
 * column of addresses or integers. A header of {@code key,weight} settles every doubt.
 */
final class Headers {
  private static final int MOST_TITLES = 10;
  private static final String ADD_HEADER = "put the header key,weight directly above the first row";

  static final Set<String> WEIGHT_WORDS =
      words(
          "weight weights count counts cnt value values val hits flows packets pkts bytes octets"
              + " total sum score number num n frequency freq alerts events amount severity"
              + " occurrences connections attempts requests volume");
  static final Set<String> KEY_WORDS =
      words(
          "key keys ip ips ipv4 ipv6 address addresses addr src dst srcip dstip source destination"
              + " host hostname port ports prefix as asn domain name id event signature item");

  private static final Splitter WORDS =
      Splitter.on(CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('0', '9')).negate())
          .omitEmptyStrings();
  private static final Pattern CAMEL_HUMP = Pattern.compile("(?<=[a-z])(?=[A-Z][a-z])");
  private static final Pattern LABEL = Pattern.compile("[\\p{L}\uFFFD#][\\p{L}\uFFFD _()#-]*");

  private final List<TextLine> lines;
  private final List<List<String>> rows;

  Headers(List<TextLine> lines, List<List<String>> rows) {
    this.lines = lines;
    this.rows = rows;
  }

  /** Returns the index of the first row of data, and warns of any line whose role was inferred. */
  int firstDataRow(List<String> warnings) throws BadInputException {
    int header = -1;
    boolean certain = false;
    for (int i = 0; i < Math.min(rows.size(), MOST_TITLES + 1) && !isData(i) && !certain; i++) {
      certain = namesColumns(i);
      if (certain || labelsColumns(i)) {
        header = i;
      }
    }
    if (header < 0) {
      checkFirstRow(warnings);
    }
    for (int i = 0; i < header; i++) {
      warnings.add(lines.get(i).warning("is taken as a title"));
    }
    if (header >= 0 && !certain) {
      warnings.add(lines.get(header).warning("is taken as the header"));
    }
    return header + 1;
  }

  private boolean isData(int i) {
    List<String> row = rows.get(i);
    return isTyped(row.get(0)) || (row.size() > 1 && CountParser.isNumber(row.get(1)));
  }

  private boolean namesColumns(int i) throws BadInputException {
    List<String> row = rows.get(i);
    String key = row.get(0);
    if (row.size() == 1) {
      // Single words above it are more likely keys than titles, and then so is this one.
      return rows.subList(0, i).stream().allMatch(above -> above.get(0).contains(" "))
          && (key.equalsIgnoreCase("key") || (isKeyName(key) && onlyTypedKeysAfter(i)))
          && !(i + 1 < rows.size() && !isData(i + 1) && rows.get(i + 1).size() > 1);
    }
    boolean weightSecond = mentions(row.get(1), WEIGHT_WORDS) && isLabel(row.get(1));
    if (!weightSecond && mentions(key, WEIGHT_WORDS) && isKeyName(row.get(1))) {
      throw new BadInputException(
          lines.get(i).place(),
          "the header puts the weight before the key",
          "swap the columns, or give --key-column 2 --weight-column 1");
    }
    return weightSecond && (isLabel(key) || mentions(key, KEY_WORDS));
  }

  private boolean labelsColumns(int i) {
    List<String> row = rows.get(i);
    return row.size() > 1
        && isLabel(row.get(0))
        && isLabel(row.get(1))
        && (row.get(0).equalsIgnoreCase("key") || onlyTypedKeysAfter(i));
  }

  /** With no header in sight, the first row is data unless it could as well be something else. */
  private void checkFirstRow(List<String> warnings) throws BadInputException {
    if (rows.isEmpty() || isData(0)) {
      return;
    }
    List<String> row = rows.get(0);
    String key = row.get(0);
    TextLine line = lines.get(0);
    if (row.size() > 1) {
      throw new BadInputException(
          line.place(1),
          quote(row.get(1)) + " is not a number, and the line is not a recognisable header",
          "correct the weight, choose a field with --key-column or --pattern, or " + ADD_HEADER);
    }
    boolean standsOut =
        onlyTypedKeysAfter(0)
            || (rows.size() > 1 && rows.stream().skip(1).allMatch(below -> below.size() > 1));
    boolean weightName = WEIGHT_WORDS.contains(key.toLowerCase(Locale.ROOT));
    if (isKeyName(key) || (standsOut && (weightName || key.contains(" ")))) {
      throw new BadInputException(
          line.place(0),
          quote(key) + " could be a heading or a key",
          ADD_HEADER + ", or name the heading with --key-column");
    }
    if (standsOut && isLabel(key)) {
      warnings.add(line.warning("is taken as a key, not as a heading"));
    }
  }

  private boolean onlyTypedKeysAfter(int i) {
    return i + 1 < rows.size() && rows.stream().skip(i + 1L).allMatch(row -> isTyped(row.get(0)));
  }

  /** Whether a key is a number or an address, which no heading is. */
  private static boolean isTyped(String key) {
    return CountParser.isNumber(key) || Prefix.tryParse(key).isPresent();
  }

  private static boolean isLabel(String cell) {
    return LABEL.matcher(cell).matches() && !CountParser.isMissing(cell);
  }

  private static boolean isKeyName(String cell) {
    List<String> words = wordsOf(cell);
    return !words.isEmpty() && !cell.contains(".") && KEY_WORDS.containsAll(words);
  }

  private static boolean mentions(String cell, Set<String> vocabulary) {
    return wordsOf(cell).stream().anyMatch(vocabulary::contains);
  }

  static List<String> wordsOf(String cell) {
    return WORDS.splitToList(CAMEL_HUMP.matcher(cell).replaceAll(" ").toLowerCase(Locale.ROOT));
  }

  static Set<String> words(String spaced) {
    return Set.of(spaced.split(" "));
  }
}
