package org.sepia.capture.internal.plain;

import com.google.common.math.LongMath;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;

/**
 * An operator's pattern for the lines of a text log. Attackers write parts of those lines, so it
 * runs on RE2/J, whose time is linear in a line's length whatever the pattern.
 */
public final class KeyPattern {
  private static final int LONGEST = 2000;
  private static final int MOST_INSTRUCTIONS = 5000;

  /** A counted repetition of a group. Nested ones multiply when they are compiled. */
  private static final Pattern REPETITION = Pattern.compile("\\)\\{(?:\\d*,)?(\\d{1,4}),?\\}");

  private static final long MOST_REPETITIONS = 4096;

  private final Pattern pattern;

  private KeyPattern(Pattern pattern) {
    this.pattern = pattern;
  }

  /** Messages call it {@code place}. */
  public static KeyPattern compile(String place, String regex) throws BadInputException {
    long copies = 1;
    for (Matcher counted = REPETITION.matcher(regex); counted.find(); ) {
      copies = LongMath.saturatedMultiply(copies, Math.max(1, Long.parseLong(counted.group(1))));
    }
    Pattern pattern;
    try {
      pattern =
          regex.length() > LONGEST || copies > MOST_REPETITIONS ? null : Pattern.compile(regex);
    } catch (PatternSyntaxException e) {
      throw new BadInputException(
          place,
          "this is no pattern (" + e.getDescription() + ")",
          "use RE2's syntax, which has no lookaround and no backreference");
    }
    if (pattern == null || pattern.programSize() > MOST_INSTRUCTIONS) {
      throw new BadInputException(
          place,
          "the pattern is too large",
          "shorten it, and use + for large counts such as {1000}");
    }
    if (!pattern.namedGroups().containsKey("key")) {
      throw new BadInputException(
          place, "the pattern has no group named key", "mark one, as in 'from (?<key>\\S+)$'");
    }
    return new KeyPattern(pattern);
  }

  public boolean has(String group) {
    return pattern.namedGroups().containsKey(group);
  }

  /** The groups of the first match in the line by name, or null. */
  public @Nullable Function<String, @Nullable String> find(String line) {
    Matcher found = pattern.matcher(line);
    return found.find() ? name -> has(name) ? found.group(name) : null : null;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KeyPattern that && pattern.pattern().equals(that.pattern.pattern());
  }

  @Override
  public int hashCode() {
    return pattern.pattern().hashCode();
  }
}
