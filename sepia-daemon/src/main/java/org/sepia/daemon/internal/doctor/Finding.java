package org.sepia.daemon.internal.doctor;

import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.Ascii;

/**
 * What one check found.
 *
 * @param check what was checked, such as {@code key} or {@code link}
 * @param sentence the finding and, unless all is well, the remedy
 */
public record Finding(String check, Level level, String sentence) {
  /** A warning is for what does not stop this peer now. */
  public enum Level {
    OK,
    WARNING,
    PROBLEM;

    @JsonValue
    @Override
    public String toString() {
      return Ascii.toLowerCase(name());
    }
  }

  public static Finding ok(String check, String sentence) {
    return new Finding(check, Level.OK, sentence);
  }

  public static Finding warning(String check, String sentence) {
    return new Finding(check, Level.WARNING, sentence);
  }

  public static Finding problem(String check, String sentence) {
    return new Finding(check, Level.PROBLEM, sentence);
  }
}
