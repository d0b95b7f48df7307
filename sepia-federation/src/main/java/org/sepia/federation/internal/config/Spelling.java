package org.sepia.federation.internal.config;

import com.google.common.base.Ascii;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;

/** What a mistyped word may have meant. */
public final class Spelling {
  private Spelling() {}

  /** The remedy for a word that is none of the choices: the nearest, or else all of them. */
  public static String remedy(String word, Collection<String> choices) {
    if (choices.isEmpty()) {
      return "there are none to choose from";
    }
    return nearest(word, choices)
        .map(near -> "did you mean " + quote(near) + "?")
        .orElseGet(() -> "use one of " + String.join(", ", choices));
  }

  /** The choice that a word is a slip away from, if any. */
  public static Optional<String> nearest(String word, Collection<String> choices) {
    String typed = Ascii.toLowerCase(Ascii.truncate(word, 100, "")).replace('_', '-');
    return choices.stream()
        .min(Comparator.comparingInt(choice -> distance(typed, choice)))
        .filter(near -> distance(typed, near) <= Math.max(1, near.length() / 3));
  }

  /** A user's text in quotes, cut short if it is long. */
  public static String quote(String text) {
    return "'" + Ascii.truncate(text, 70, "...") + "'";
  }

  /** The fewest insertions, deletions, changes and swaps of neighbours between two words. */
  private static int distance(String a, String b) {
    int[][] d = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          d[i][j] = i + j;
          continue;
        }
        int change = a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1;
        d[i][j] = Math.min(Math.min(d[i - 1][j], d[i][j - 1]) + 1, d[i - 1][j - 1] + change);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          d[i][j] = Math.min(d[i][j], d[i - 2][j - 2] + 1);
        }
      }
    }
    return d[a.length()][b.length()];
  }
}
