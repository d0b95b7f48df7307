package org.sepia.testsupport;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toUnmodifiableSet;

import java.lang.reflect.AnnotatedElement;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;

/**
 * Holds every test to its {@link Needs}. JUnit finds it as a service. Classes run side by side, so
 * what a test declares holds for its own thread and those that it starts.
 */
public final class NeedsExtension
    implements ExecutionCondition, AfterEachCallback, AfterAllCallback {
  /** A fuzzer asks for its seeds outside any test. */
  private static final ThreadLocal<Set<Need>> declared =
      new InheritableThreadLocal<>() {
        @Override
        protected Set<Need> initialValue() {
          return Boolean.getBoolean("sepia.fuzzing") ? Set.of(Need.CORPUS) : Set.of();
        }
      };

  /** Kept until a test ends, so that the run fails even if the error is caught. */
  private static final AtomicReference<@Nullable AssertionError> undeclaredUse =
      new AtomicReference<>();

  static void checkDeclared(Need need) {
    if (!declared.get().contains(need)) {
      AssertionError error =
          new AssertionError("This test uses %s without @Needs(%s).".formatted(need, need));
      undeclaredUse.set(error);
      throw error;
    }
  }

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    Set<Need> needs = needs(context).collect(toUnmodifiableSet());
    String absent =
        needs.stream()
            .filter(need -> need.find().isEmpty())
            .sorted()
            .map(Need::absence)
            .collect(joining(" "));
    if (absent.isEmpty()) {
      declared.set(needs);
      return ConditionEvaluationResult.enabled("It has what it needs.");
    }
    if (context.getConfigurationParameter("sepia.requireAll", Boolean::valueOf).orElse(false)) {
      throw new AssertionError(absent);
    }
    return ConditionEvaluationResult.disabled(absent);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    end(declaredOn(context.getRequiredTestClass()));
  }

  @Override
  public void afterAll(ExtensionContext context) {
    end(Stream.empty());
  }

  private static void end(Stream<Need> stillDeclared) {
    declared.set(stillDeclared.collect(toUnmodifiableSet()));
    AssertionError error = undeclaredUse.getAndSet(null);
    if (error != null) {
      throw error;
    }
  }

  private static Stream<Need> needs(ExtensionContext context) {
    return Stream.concat(
        context.getParent().stream().flatMap(NeedsExtension::needs),
        context.getElement().stream().flatMap(NeedsExtension::declaredOn));
  }

  private static Stream<Need> declaredOn(AnnotatedElement element) {
    return AnnotationSupport.findAnnotation(element, Needs.class).stream()
        .flatMap(needs -> Stream.of(needs.value()));
  }
}
