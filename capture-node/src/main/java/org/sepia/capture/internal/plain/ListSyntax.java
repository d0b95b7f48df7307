package org.sepia.capture.internal.plain;

import static org.sepia.capture.internal.plain.TextLine.PADDING;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.indicator.Indicator;
import org.sepia.capture.internal.indicator.Indicator.Kind;

/** What block lists put on a line beside a key, and what shows that a line is no key at all. */
final class ListSyntax {
  private static final int MOST_MARKS_TRIED = 4;
  private static final int LONGEST_ENTRY = 4096;
  private static final CharMatcher MARKS = CharMatcher.anyOf("#;/").precomputed();
  private static final CharMatcher CELL_END = CharMatcher.anyOf(",;\t");

  private static final Pattern SINKHOLE =
      Pattern.compile(
          "(?:0|0\\.0\\.0\\.0|127(?:\\.\\d{1,3}){3}|255\\.255\\.255\\.255|::[01]?|f[ef]\\w\\w::\\d?(?:%\\w+)?)[ \t]++");
  private static final Pattern HOST_NAME =
      Pattern.compile("0\\.0\\.0\\.0|[^,;|\"=/:]*\\p{L}[^,;|\"=/:]*");
  private static final Pattern OWN_HOST =
      Pattern.compile("(?i)localhost(\\d?\\.localdomain\\d?)?|broadcasthost|ip6-[a-z]+");
  private static final Pattern ADBLOCK = Pattern.compile("\\|\\|([^|^/$*]++)\\^");
  private static final Splitter WORDS = Splitter.on(PADDING).omitEmptyStrings();

  private static final CharMatcher BETWEEN_FIELDS =
      PADDING.or(CharMatcher.anyOf(",;|=\"'<>")).precomputed();
  private static final CharMatcher AROUND_FIELD = CharMatcher.anyOf("[]():.");

  /** A time of day, a date, Unix time with a fraction, or the kernel's uptime. */
  private static final Pattern TIME =
      Pattern.compile(
          "(?:(?<![\\w:])|(?<=\\dT|/\\d{4}:))\\d\\d?:\\d\\d:\\d\\d(?![\\w:]*:\\w\\w:)"
              + "|^\\[?(?:\\d{4}[-/]\\d\\d[-/]\\d\\d|1\\d{9}(?:\\.\\d+)?\\s| *\\d+\\.\\d{6}\\])");

  private static final Pattern ONLY_TIME = Pattern.compile("[\\d\\s:./,+TZ-]*(?:UTC|[AP]M)?");

  /** Several assignments or bars, a tab, a remark, or a rule of a resolver or an ad blocker. */
  private static final Pattern FIELDS =
      Pattern.compile(
          "\\w=\\S*+\\s++[\\w.-]++=|\\|[^|]*+\\||\t|\\s[#;]\\s|^@@|^(?:address|server|local)=/");

  private ListSyntax() {}

  /**
   * The text up to a remark. That begins with {@code #}, {@code //} or perhaps {@code ;}, and only
   * after what is plainly a whole entry, since any other text may be part of a key.
   */
  static String withoutRemark(String text, boolean alsoSemicolon) {
    int tried = 0;
    for (int at = MARKS.indexIn(text, Math.min(1, text.length()));
        at > 0 && at < LONGEST_ENTRY && tried < MOST_MARKS_TRIED;
        at = MARKS.indexIn(text, at + 1)) {
      char mark = text.charAt(at);
      boolean spaced = PADDING.matches(text.charAt(at - 1));
      if (mark == '#'
          || (mark == '/' && spaced && text.startsWith("//", at))
          || (mark == ';' && alsoSemicolon && isProse(text.substring(at + 1), spaced))) {
        String entry = PADDING.trimTrailingFrom(text.substring(0, at));
        if (isWhole(entry, spaced)) {
          return entry;
        }
        tried++;
      }
    }
    return text;
  }

  /** Not a weight, be it a bad one, nor the next field of a record. */
  private static boolean isProse(String rest, boolean spaced) {
    String first =
        PADDING
            .or(CharMatcher.is('"'))
            .trimFrom(Splitter.on(CharMatcher.anyOf(";#")).split(rest).iterator().next());
    if (CountParser.isNumber(first) || CountParser.isMissing(first)) {
      return false;
    }
    return spaced
        || (rest.indexOf(';') < 0
            && !first.isEmpty()
            && Character.isLetter(first.charAt(0))
            && !Indicator.of(first).isRecognised());
  }

  private static boolean isWhole(String entry, boolean spaced) {
    Kind kind = Indicator.of(CharMatcher.is('"').trimFrom(PADDING.trimFrom(entry))).kind();
    if (kind != Kind.TEXT) {
      return spaced || (kind != Kind.URL && kind != Kind.INTEGER);
    }
    int cell = CELL_END.lastIndexIn(entry);
    return hosts(entry) != null
        || (spaced
            && cell > 0
            && CountParser.isNumber(PADDING.trimFrom(entry.substring(cell + 1))));
  }

  /** Whether the line shows that its file is a hosts file, or an ad blocker's list of domains. */
  static boolean blocksHosts(String line) {
    List<String> names = hosts(line);
    return names != null
        && names.stream().anyMatch(name -> name.contains(".") || OWN_HOST.matcher(name).matches());
  }

  /** The names on such a line less the host's own, or null if it is another sort of line. */
  static @Nullable List<String> blockedHosts(String line) {
    List<String> names = hosts(line);
    return names == null
        ? null
        : names.stream()
            .filter(
                name ->
                    name.contains(".")
                        && !name.equals("0.0.0.0")
                        && !OWN_HOST.matcher(name).matches())
            .toList();
  }

  private static @Nullable List<String> hosts(String line) {
    if (line.length() > LONGEST_ENTRY) {
      return null;
    }
    String text = PADDING.trimFrom(line);
    Matcher rule = ADBLOCK.matcher(text);
    if (rule.matches()) {
      return List.of(rule.group(1));
    }
    Matcher sinkhole = SINKHOLE.matcher(text);
    if (!sinkhole.lookingAt()) {
      return null;
    }
    List<String> names = WORDS.splitToList(text.substring(sinkhole.end()));
    return names.stream()
            .allMatch(name -> name.indexOf('#') < 0 && HOST_NAME.matcher(name).matches())
        ? names
        : null;
  }

  /** Whether text that is no indicator has several fields, as a line of a log or a record has. */
  static boolean hasFields(String text) {
    String start = text.substring(0, Math.min(text.length(), LONGEST_ENTRY));
    if (FIELDS.matcher(start).find()) {
      return true;
    }
    if (BETWEEN_FIELDS.matchesNoneOf(start)) {
      return false;
    }
    if (TIME.matcher(start).find()) {
      return !ONLY_TIME.matcher(start).matches();
    }
    List<String> fields = Splitter.on(BETWEEN_FIELDS).omitEmptyStrings().splitToList(start);
    for (int i = 0; i < fields.size(); i++) {
      String field = fields.get(i);
      Indicator found = Indicator.of(field);
      found = found.isRecognised() ? found : Indicator.of(AROUND_FIELD.trimFrom(field));
      // A user agent has a URL in it, and is one key.
      if (found.isRecognised()
          && (found.kind() != Kind.URL || i == 0 || field.startsWith("http"))) {
        return true;
      }
    }
    return false;
  }
}
