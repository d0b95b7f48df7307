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
 * @param pattern finds the keys in a text log, in place of columns
 */
public record TableOptions(
    boolean exactKeys,
    @Nullable String keyColumn,
    @Nullable String weightColumn,
    @Nullable KeyPattern pattern) {
  public static final TableOptions DEFAULT = new TableOptions(false, null, null);

  public TableOptions(
      boolean exactKeys, @Nullable String keyColumn, @Nullable String weightColumn) {
    this(exactKeys, keyColumn, weightColumn, null);
  }

  /** Whether they say where a log of any kind has its keys. */
  public boolean picksKeys() {
    return pattern != null || keyColumn != null;
  }

  public boolean picksWeights() {
    return pattern != null ? pattern.has("weight") : weightColumn != null;
  }

  /** With a job's term. The columns are each member's own affair. */
  public TableOptions withExactKeys(boolean exact) {
    return new TableOptions(exact, keyColumn, weightColumn, pattern);
  }

  public boolean namesColumns() {
    return keyColumn != null || weightColumn != null;
  }

  /** The text as a key of any origin is compared. */
  public String respell(String key) {
    return exactKeys ? key : Indicator.of(key).text();
  }
}
