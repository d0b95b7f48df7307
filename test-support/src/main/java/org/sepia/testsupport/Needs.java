package org.sepia.testsupport;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;

/**
 * Declares what a test, or each test of a class, needs besides a JDK. If any of it is absent, the
 * test is skipped before it starts; with {@code -Dsepia.requireAll=true} it fails.
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Tag(Needs.TAG)
public @interface Needs {
  /** {@code -Dgroups=needs} selects these tests. */
  String TAG = "needs";

  Need[] value();
}
