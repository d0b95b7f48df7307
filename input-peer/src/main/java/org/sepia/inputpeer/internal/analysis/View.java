package org.sepia.inputpeer.internal.analysis;

/** The two sides of a series. */
public enum View {
  LOCAL,
  AGGREGATE
}
