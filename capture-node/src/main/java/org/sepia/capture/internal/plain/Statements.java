package org.sepia.capture.internal.plain;

import static org.sepia.capture.internal.plain.TextLine.PADDING;

import com.google.common.base.CharMatcher;
import com.google.common.collect.AbstractIterator;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.indicator.Indicator;

/**
 * The rows of a list or table, its header included: its lines less those that are comments or
 * rules. A row goes on over several lines while a quoted cell is open.
 */
final class Statements implements Iterable<TextLine> {
  /** How many rows decide the shape of a file. */
  static final int SAMPLED = 200;

  private static final int MOST_LINES_IN_CELL = 1000;
  private static final int MOST_PREAMBLE = 50;
  private static final CharMatcher QUOTE = CharMatcher.is('"');
  private static final CharMatcher MARKS = CharMatcher.anyOf("#;!/");
  private static final CharMatcher RULE = PADDING.or(CharMatcher.anyOf("-=+|:")).precomputed();
  private static final Pattern COMMENT =
      Pattern.compile("#|//(?:\\s|$)|!(?:[\\s!-]|$)|\\[(?i:adblock)");

  private final Lines lines;
  private final boolean semicolonsSeparate;
  private final List<TextLine> sample;

  Statements(Lines lines) {
    this.lines = lines;
    boolean separate = false;
    for (int i = 0, seen = 0; i < lines.size() && seen < SAMPLED && !separate; i++) {
      TextLine line = lines.get(i);
      String text = PADDING.trimFrom(line.text());
      if (Lines.isSignificant(text)
          && !text.startsWith(";")
          && !COMMENT.matcher(text).lookingAt()) {
        seen++;
        separate = line.has(';') && !isRemarkAfterSemicolon(text);
      }
    }
    semicolonsSeparate = separate;
    sample = ImmutableList.copyOf(Iterables.limit(this, SAMPLED));
  }

  /**
   * {@code 192.0.2.0/24 ; SBL1} has a remark. {@code 192.0.2.1; 7} and {@code ip;hits} have cells.
   */
  private static boolean isRemarkAfterSemicolon(String text) {
    String bare = ListSyntax.withoutRemark(text, true);
    return bare.indexOf(';') < 0
        || (Indicator.of(bare).kind() == Indicator.Kind.URL && !hasWeight(bare));
  }

  private static boolean hasWeight(String text) {
    return CountParser.isNumber(PADDING.trimFrom(text.substring(text.lastIndexOf(';') + 1)));
  }

  /** Whether semicolons stand between cells, and so begin no comment. */
  boolean semicolonsSeparate() {
    return semicolonsSeparate;
  }

  List<TextLine> sample() {
    return sample;
  }

  /** The comments above the first row, nearest first and without their marks. */
  List<TextLine> preamble() {
    List<TextLine> comments = new ArrayList<>();
    int below = sample.isEmpty() ? 0 : sample.get(0).number() - 1;
    for (int i = below - 1; i >= 0 && comments.size() < MOST_PREAMBLE; i--) {
      TextLine line = lines.get(i);
      String text = PADDING.trimFrom(line.text());
      if (isComment(text) && CharMatcher.forPredicate(Character::isLetter).matchesAnyOf(text)) {
        String bare = CharMatcher.is(text.charAt(0)).and(MARKS).trimFrom(text);
        comments.add(line.with(CharMatcher.is(' ').trimFrom(bare)));
      }
    }
    return comments;
  }

  /** The first comment among the rows that has no space after its #, and so may be meant as one. */
  @Nullable TextLine doubtfulComment() {
    for (int i = sample.isEmpty() ? lines.size() : sample.get(0).number(); i < lines.size(); i++) {
      TextLine line = lines.get(i);
      if (line.text().startsWith("#")
          && Lines.isSignificant(line.text())
          && line.text().indexOf(' ') < 0
          && CharMatcher.forPredicate(Character::isLetterOrDigit).matchesAnyOf(line.text())
          && !Indicator.of(line.text().substring(1)).isRecognised()) {
        return line;
      }
    }
    return null;
  }

  private boolean isComment(String text) {
    if (!text.startsWith(";")) {
      return COMMENT.matcher(text).lookingAt();
    }
    // Between cells, it may as well end an empty first one.
    String rest = PADDING.or(CharMatcher.is(';')).trimFrom(text);
    return !semicolonsSeparate
        || (rest.indexOf(';') < 0
            && Indicator.of(rest).kind() == Indicator.Kind.TEXT
            && !CountParser.isNumber(rest));
  }

  private static boolean isRule(String text) {
    return text.length() > 3 && RULE.matchesAllOf(text);
  }

  @Override
  public Iterator<TextLine> iterator() {
    return new AbstractIterator<>() {
      private int next;

      @Override
      protected @Nullable TextLine computeNext() {
        while (next < lines.size()) {
          TextLine line = lines.get(next++);
          String text = PADDING.trimFrom(line.text());
          if (Lines.isSignificant(text) && !isComment(text) && !isRule(text)) {
            return opensCell(text) ? joined(line) : line;
          }
        }
        return endOfData();
      }

      /** A quote that is never closed is left for the reader of cells to report. */
      private TextLine joined(TextLine first) {
        StringBuilder row = new StringBuilder(first.text());
        for (int i = next; i < Math.min(lines.size(), next + MOST_LINES_IN_CELL); i++) {
          String more = lines.get(i).text();
          row.append('\n').append(more);
          if (QUOTE.countIn(more) % 2 == 1) {
            next = i + 1;
            return first.with(row.toString());
          }
        }
        return first;
      }
    };
  }

  /** Whether the line ends inside a quoted cell. A quote in the middle of a cell opens none. */
  private static boolean opensCell(String text) {
    if (text.indexOf('"') < 0) {
      return false;
    }
    boolean open = false;
    char before = ',';
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"' && (open || ",;\t|\"".indexOf(before) >= 0)) {
        open = !open;
      }
      before = c == ' ' ? before : c;
    }
    return open && ListSyntax.withoutRemark(text, true).equals(text);
  }
}
