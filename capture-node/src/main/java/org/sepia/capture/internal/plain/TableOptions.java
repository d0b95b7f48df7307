package org.sepia.capture.internal.plain;

import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.indicator.Indicator;

/**
 * How keys are found in a file, and compared.
 *
 * @param exactKeys as in format 1: keys are not respelled, and without a column a table is read as
 *     release 1.0.0 read it
 * @param keyColumn a name, or a number from 1
 * @param weightColumn likewise
 */
public record TableOptions(
    boolean exactKeys, @Nullable String keyColumn, @Nullable String weightColumn) {
  public static final TableOptions DEFAULT = new TableOptions(false, null, null);

  /** With a job's term. The columns are each member's own affair. */
  public TableOptions withExactKeys(boolean exact) {
    return new TableOptions(exact, keyColumn, weightColumn);
  }

  public boolean namesColumns() {
    return keyColumn != null || weightColumn != null;
  }

  /** The text as a key of any origin is compared. */
  public String respell(String key) {
    return exactKeys ? key : Indicator.of(key).text();
  }
}
