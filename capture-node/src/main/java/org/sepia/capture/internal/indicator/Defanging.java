package org.sepia.capture.internal.indicator;

import com.google.common.base.CharMatcher;
import java.util.regex.Pattern;

/** The ways in which reports write an indicator so that nobody can click on it. */
public final class Defanging {
  private static final CharMatcher MARKS = CharMatcher.anyOf("[({\\").precomputed();
  private static final Pattern DOT =
      Pattern.compile("(?i) ?[\\[({] ?(?:\\.|dot) ?[\\])}] ?|\\\\\\.");
  private static final Pattern BRACKETED =
      Pattern.compile("(?i)\\[(://|:|//?|@|tt|t|xx)\\]|\\((://|:)\\)");
  private static final Pattern WEB = Pattern.compile("(?i)^h(?:xx|xt|tx|\\*\\*|__)p(?=s?://)");
  private static final Pattern FTP = Pattern.compile("(?i)^fxp(?=s?://)");

  /** What copying from a page or a chat leaves around one: quotes, and marks of direction. */
  private static final CharMatcher WRAPPING =
      CharMatcher.anyOf("`\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb\u200e\u200f")
          .or(CharMatcher.inRange('\u202a', '\u202e'))
          .or(CharMatcher.inRange('\u2066', '\u2069'));

  private Defanging() {}

  /** Undoes it in any text. The result means something only if it is an indicator. */
  public static String undo(String text) {
    String plain = WRAPPING.trimFrom(text);
    if (MARKS.matchesAnyOf(text)) {
      // [::] is an address; [:] is a colon.
      plain = BRACKETED.matcher(DOT.matcher(plain).replaceAll(".")).replaceAll("$1$2");
    }
    return plain.contains("://")
        ? FTP.matcher(WEB.matcher(plain).replaceFirst("http")).replaceFirst("ftp")
        : plain;
  }

  static boolean hasDefangedScheme(String text) {
    return WEB.matcher(text).lookingAt() || FTP.matcher(text).lookingAt();
  }
}
