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

  private Defanging() {}

  /** Undoes it in any text. The result means something only if it is an indicator. */
  public static String undo(String text) {
    String plain = text;
    if (MARKS.matchesAnyOf(text)) {
      // [::] is an address; [:] is a colon.
      plain = BRACKETED.matcher(DOT.matcher(text).replaceAll(".")).replaceAll("$1$2");
    }
    return plain.contains("://")
        ? FTP.matcher(WEB.matcher(plain).replaceFirst("http")).replaceFirst("ftp")
        : plain;
  }

  static boolean hasDefangedScheme(String text) {
    return WEB.matcher(text).lookingAt() || FTP.matcher(text).lookingAt();
  }
}
