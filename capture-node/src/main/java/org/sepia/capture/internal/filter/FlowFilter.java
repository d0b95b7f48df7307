package org.sepia.capture.internal.filter;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;

/** A compiled filter such as {@code proto udp and dst port 53}. Immutable and thread-safe. */
public final class FlowFilter {
  /** Selects every flow. */
  public static final FlowFilter ANY = new FlowFilter("any", flow -> true);

  private final String text;
  private final Predicate<FlowRecord> test;

  private FlowFilter(String text, Predicate<FlowRecord> test) {
    this.text = text;
    this.test = test;
  }

  /**
   * Compiles an expression of at most 1,000,000 characters, nested at most 100 deep. An empty one
   * selects every flow, as it does in nfdump.
   */
  public static FlowFilter parse(String text) throws BadInputException {
    Tokens tokens = new Tokens(text);
    return tokens.atEnd() ? ANY : new FlowFilter(text, new Expressions(tokens).whole());
  }

  public boolean matches(FlowRecord flow) {
    return test.test(flow);
  }

  /** Filters are equal when they are spelled the same. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FlowFilter filter && text.equals(filter.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  /** The expression as it was written. */
  @Override
  public String toString() {
    return text;
  }
}
