package org.sepia.results.internal.analysis;

import java.util.Arrays;
import org.sepia.internal.check.CoreLimits;
import org.sepia.results.internal.store.NoiseLevel;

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

  /** The standard deviation of the noise on the aggregate under these terms, or 0. */
  public double noise(StoredTerms terms) {
    double each = NoiseLevel.of(terms.settings()).map(NoiseLevel::standardDeviation).orElse(0.0);
    return each * Math.sqrt(isTotal(terms) ? terms.length() : 1);
  }

  /** How far that noise moves it, but for once in ten million windows. */
  double noiseReach(StoredTerms terms) {
    NoiseLevel noise = NoiseLevel.of(terms.settings()).orElse(null);
    if (noise == null) {
      return 0;
    }
    double chance = 1e-7 / (name.equals(BUSIEST_OTHER) ? Math.max(1, terms.length()) : 1);
    return noise.reach(chance) + (isTotal(terms) ? 5.3 * noise(terms) : 0);
  }

  private boolean isTotal(StoredTerms terms) {
    return name.equals(TOTAL) && terms.length() > CoreLimits.MAX_SCALARS;
  }

  Series first(int size) {
    return new Series(name, Arrays.copyOf(local, size), Arrays.copyOf(aggregate, size));
  }

  double[] values(View view) {
    return view == View.LOCAL ? local : aggregate;
  }
}
