package org.sepia.capture.internal.filter;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.FlowRecord;

/**
 * The Boolean structure of a filter: {@code not} binds tightest, then {@code and}, then {@code or}.
 */
final class Expressions {
  private static final int DEEPEST = 100;

  private final Tokens tokens;
  private final Primitives primitives;

  Expressions(Tokens tokens) {
    this.tokens = tokens;
    primitives = new Primitives(tokens);
  }

  Predicate<FlowRecord> whole() throws BadInputException {
    Predicate<FlowRecord> test = disjunction(0);
    if (!tokens.atEnd()) {
      throw tokens.expected("\"and\" or \"or\" between conditions, and brackets in pairs");
    }
    return test;
  }

  private Predicate<FlowRecord> disjunction(int depth) throws BadInputException {
    List<Predicate<FlowRecord>> terms = new ArrayList<>();
    do {
      terms.add(conjunction(depth));
    } while (tokens.accept("or"));
    return join(terms, true);
  }

  private Predicate<FlowRecord> conjunction(int depth) throws BadInputException {
    List<Predicate<FlowRecord>> terms = new ArrayList<>();
    do {
      terms.add(operand(depth));
    } while (tokens.accept("and"));
    return join(terms, false);
  }

  private Predicate<FlowRecord> operand(int depth) throws BadInputException {
    if (depth > DEEPEST) {
      throw tokens.error("brackets and \"not\" nest more than " + DEEPEST + " deep", "simplify it");
    }
    if (tokens.accept("not")) {
      return operand(depth + 1).negate();
    }
    if (!tokens.accept("(")) {
      return primitives.next();
    }
    Predicate<FlowRecord> inner = disjunction(depth + 1);
    if (!tokens.accept(")")) {
      throw tokens.expected("\"and\", \"or\" or \")\"");
    }
    return inner;
  }

  /** Joins terms as a balanced tree, so that a long chain needs little stack. */
  private static Predicate<FlowRecord> join(List<Predicate<FlowRecord>> terms, boolean any) {
    if (terms.size() == 1) {
      return terms.get(0);
    }
    int middle = terms.size() / 2;
    Predicate<FlowRecord> left = join(terms.subList(0, middle), any);
    Predicate<FlowRecord> right = join(terms.subList(middle, terms.size()), any);
    return any ? left.or(right) : left.and(right);
  }
}
