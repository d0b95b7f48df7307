package org.sepia.protocol;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * A public parameter of a protocol, such as the entropy's exponent. It appears on the command line
 * as {@code --name} and as a key of a job in the federation file. A protocol reads it with {@link
 * Job#get}, {@link Job#getDecimal} or {@link Job#getText}.
 */
public final class Option {
  /** What an option's values are. */
  public enum Kind {
    FLAG,
    NUMBER,
    DECIMAL,
    WORD
  }

  private static final Pattern WORD = Pattern.compile("[a-z][a-z0-9-]*");
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d++)?");

  /** Every decimal of so many digits survives being a double. */
  private static final MathContext DIGITS = new MathContext(15);

  /** The values that an option takes. Each has one spelling, which is what digests cover. */
  private record Domain(Kind kind, UnaryOperator<String> spelling) {}

  private final String name;
  private final String description;
  private final Domain domain;
  private final String usual;
  private final String local;
  private final String federated;
  private final int firstFormat;
  private final String before;

  private Option(
      String name,
      String description,
      Domain domain,
      String usual,
      String local,
      String federated,
      int firstFormat,
      String before) {
    checkArgument(WORD.matcher(name).matches(), "'%s' is not a name for an option.", name);
    this.name = name;
    this.description = description;
    this.domain = domain;
    this.usual = check(usual);
    this.local = check(local);
    this.federated = check(federated);
    this.firstFormat = firstFormat;
    this.before = check(before);
  }

  private Option(String name, String description, Domain domain, String usual) {
    this(name, description, domain, usual, usual, usual, 1, usual);
  }

  /** An integer from {@code min} to {@code max}. */
  public static Option number(String name, String description, long byDefault, long min, long max) {
    Domain domain = new Domain(Kind.NUMBER, text -> integer(name, text, min, max));
    return new Option(name, description, domain, Long.toString(byDefault));
  }

  /** A switch that is off (0) unless it is turned on (1). */
  public static Option flag(String name, String description) {
    Domain domain = new Domain(Kind.FLAG, text -> integer(name, text, 0, 1));
    return new Option(name, description, domain, "0");
  }

  /** A number from {@code min} to {@code max}, both finite, rounded to 15 significant digits. */
  public static Option decimal(
      String name, String description, double byDefault, double min, double max) {
    String range = plain(min) + " to " + plain(max);
    UnaryOperator<String> spelling =
        text -> {
          double value = DECIMAL.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
          checkArgument(
              value >= min && value <= max,
              "%s must be a number from %s, not %s.",
              name,
              range,
              text);
          return plain(value);
        };
    return new Option(
        name, description, new Domain(Kind.DECIMAL, spelling), Double.toString(byDefault));
  }

  /** One of some words, each in lower case with hyphens, and none of them true or false. */
  public static Option word(String name, String description, String byDefault, String... others) {
    List<String> words = List.copyOf(Lists.asList(byDefault, others));
    for (String word : words) {
      checkArgument(
          WORD.matcher(word).matches() && !word.equals("true") && !word.equals("false"),
          "'%s' is not a word for an option.",
          word);
    }
    UnaryOperator<String> spelling =
        text -> {
          checkArgument(
              words.contains(text),
              "%s must be %s, not %s.",
              name,
              String.join(" or ", words),
              text);
          return text;
        };
    return new Option(name, description, new Domain(Kind.WORD, spelling), byDefault);
  }

  private static String integer(String name, String text, long min, long max) {
    Long value = Longs.tryParse(text);
    if (value == null || value < min || value > max) {
      throw new IllegalArgumentException(
          name + " must be from " + min + " to " + max + ", not " + text + ".");
    }
    return value.toString();
  }

  /** Not {@link Double#toString}, whose digits differ between releases of Java. */
  private static String plain(double value) {
    return new BigDecimal(value, DIGITS).stripTrailingZeros().toPlainString();
  }

  /** The same with another default in a local run, where one person holds all the data. */
  public Option inLocalRun(long value) {
    return new Option(
        name, description, domain, usual, Long.toString(value), federated, firstFormat, before);
  }

  /**
   * The same with another default in a federation file, where members need not trust each other.
   */
  public Option inFederation(String value) {
    return new Option(name, description, domain, usual, local, value, firstFormat, before);
  }

  /**
   * The same as an addition to a protocol that federations use already. Jobs of an earlier {@link
   * Job#format} cannot set it, and their digests and approvals stay as they were.
   *
   * @param before its value in those jobs, which must make the protocol do what it did
   */
  public Option sinceFormat(int format, String before) {
    Job.checkFormat(format);
    return new Option(name, description, domain, usual, local, federated, format, before);
  }

  /** The one spelling of a value, if it is allowed. */
  String check(String value) {
    return domain.spelling().apply(value);
  }

  String defaultIn(int format) {
    return format < firstFormat ? before : usual;
  }

  long asLong(String value) {
    checkArgument(
        kind() == Kind.FLAG || kind() == Kind.NUMBER,
        "The option %s is not an integer; read it as a decimal or as text.",
        name);
    return Long.parseLong(value);
  }

  /** The name, in lower case with hyphens. */
  public String name() {
    return name;
  }

  /** A sentence for the help text. */
  public String description() {
    return description;
  }

  /** What its values are. */
  public Kind kind() {
    return domain.kind();
  }

  /** Whether this is a switch. */
  public boolean isFlag() {
    return kind() == Kind.FLAG;
  }

  /** The first {@link Job#format} that has it. */
  public int firstFormat() {
    return firstFormat;
  }

  /** The value of a flag or an integer in a job that has the option and does not set it. */
  public long defaultValue() {
    return asLong(usual);
  }

  /** The value of a flag or an integer that a local run sets unless it is told otherwise. */
  public long localDefault() {
    return asLong(local);
  }

  /** The same for an option of any kind, as {@link Job#getText} gives it. */
  public String localDefaultText() {
    return local;
  }

  /** The value in a federation's job that has the option and does not set it, as text. */
  public String federationDefaultText() {
    return federated;
  }
}
