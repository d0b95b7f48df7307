package org.sepia.capture.internal.plain;

import org.jspecify.annotations.Nullable;

/**
 * Which numbers a vector may hold.
 *
 * @param signed whether they may be negative and have decimals
 * @param decimals the places to which they are rounded, or null to keep as many as they have
 */
public record NumberSyntax(boolean signed, @Nullable Integer decimals) {
  /** Integers from 0. */
  public static final NumberSyntax COUNTS = new NumberSyntax(false, 0);
}
