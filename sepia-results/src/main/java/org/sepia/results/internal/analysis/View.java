package org.sepia.results.internal.analysis;

/** The two sides of a series. */
public enum View {
  LOCAL,
  AGGREGATE
}
