package org.sepia.capture.internal.plain;

import com.google.common.base.Throwables;
import com.google.common.math.LongMath;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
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

  /**
   * From a pattern and a line to the bounds of each group, or null. RE2/J's {@link Matcher} runs
   * over a match twice, once to find it and once for its groups; its one-pass search is not public.
   */
  private static final MethodHandle SEARCH = onePassSearch();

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
    int[] bounds = search(line);
    if (bounds == null) {
      return null;
    }
    return name -> {
      Integer group = pattern.namedGroups().get(name);
      return group == null || 2 * group >= bounds.length || bounds[2 * group] < 0
          ? null
          : line.substring(bounds[2 * group], bounds[2 * group + 1]);
    };
  }

  private int @Nullable [] search(String line) {
    try {
      return (int[]) SEARCH.invokeExact(pattern, line);
    } catch (Throwable e) {
      Throwables.throwIfUnchecked(e);
      throw new IllegalStateException(e);
    }
  }

  private static MethodHandle onePassSearch() {
    try {
      MethodHandles.Lookup lookup =
          MethodHandles.privateLookupIn(Pattern.class, MethodHandles.lookup());
      Class<?> engine = lookup.findClass("com.google.re2j.RE2");
      return MethodHandles.filterArguments(
          lookup.findVirtual(
              engine, "findSubmatchIndex", MethodType.methodType(int[].class, String.class)),
          0,
          lookup.findVirtual(Pattern.class, "re2", MethodType.methodType(engine)));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This is not the version of RE2/J that SEPIA was built with.", e);
    }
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
