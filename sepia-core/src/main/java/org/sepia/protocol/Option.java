package org.sepia.protocol;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * A public parameter of a protocol, such as the entropy's exponent. It appears on the command line
 * as {@code --name}, and a protocol reads it with {@link Job#get}.
 */
public final class Option {
  private final String name;
  private final String description;
  private final boolean flag;
  private final long min;
  private final long max;
  private final long defaultValue;
  private final long localDefault;

  private Option(
      String name, String description, boolean flag, long min, long max, long usual, long local) {
    checkArgument(name.matches("[a-z][a-z0-9-]*"), "'%s' is not a name for an option.", name);
    this.name = name;
    this.description = description;
    this.flag = flag;
    this.min = min;
    this.max = max;
    this.defaultValue = check(usual);
    this.localDefault = check(local);
  }

  /** An integer from {@code min} to {@code max}. */
  public static Option number(String name, String description, long byDefault, long min, long max) {
    return new Option(name, description, false, min, max, byDefault, byDefault);
  }

  /** A switch that is off (0) unless it is turned on (1). */
  public static Option flag(String name, String description) {
    return new Option(name, description, true, 0, 1, 0, 0);
  }

  /** The same with another default in a local run, where one person holds all the data. */
  public Option inLocalRun(long value) {
    return new Option(name, description, flag, min, max, defaultValue, value);
  }

  long check(long value) {
    checkArgument(
        value >= min && value <= max, "%s must be from %s to %s, not %s.", name, min, max, value);
    return value;
  }

  /** The name, in lower case with hyphens. */
  public String name() {
    return name;
  }

  /** A sentence for the help text. */
  public String description() {
    return description;
  }

  /** Whether this is a switch rather than a number. */
  public boolean isFlag() {
    return flag;
  }

  /** The value in a job that does not set it. */
  public long defaultValue() {
    return defaultValue;
  }

  /** The value that a local run sets unless it is told otherwise. */
  public long localDefault() {
    return localDefault;
  }
}
