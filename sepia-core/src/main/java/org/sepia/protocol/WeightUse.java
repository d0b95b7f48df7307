package org.sepia.protocol;

/** What a result shows of the weights of events. Later releases may add to these. */
public enum WeightUse {
  /** Totals, or numbers that follow from them. */
  REVEALED,
  /** Only whether a total passes a threshold. */
  TESTED,
  /** Nothing. Members of a federation that have too many keys then all keep the same ones. */
  IGNORED
}
