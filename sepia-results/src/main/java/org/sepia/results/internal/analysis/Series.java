package org.sepia.results.internal.analysis;

import java.util.Arrays;

/**
 * One number in each window of a {@link Timeline}: ours and everyone's, NaN where there is none.
 */
public final class Series {
  /** Of a long vector: the sum of all positions. */
  public static final String TOTAL = "total";

  /** Of a long vector: the largest position without a series of its own. A snapshot says which. */
  public static final String BUSIEST_OTHER = "busiest other";

  /** How many keys were revealed; the local value counts those among them that we reported. */
  public static final String EVENTS = "events";

  private final String name;
  private final double[] local;
  private final double[] aggregate;

  /** Takes over the arrays. */
  public Series(String name, double[] local, double[] aggregate) {
    this.name = name;
    this.local = local;
    this.aggregate = aggregate;
  }

  /** Unique in its job: one of the constants, a scalar's name or a {@link StoredTerms#label}. */
  public String name() {
    return name;
  }

  public int size() {
    return local.length;
  }

  public double local(int window) {
    return local[window];
  }

  public double aggregate(int window) {
    return aggregate[window];
  }

  public double value(View view, int window) {
    return values(view)[window];
  }

  Series first(int size) {
    return new Series(name, Arrays.copyOf(local, size), Arrays.copyOf(aggregate, size));
  }

  double[] values(View view) {
    return view == View.LOCAL ? local : aggregate;
  }
}
