package org.sepia.results.internal.analysis;

/**
 * Maps values to levels, on which doubling the traffic is the same step at any size. A count's
 * level is its logarithm. A Tsallis entropy H crowds below 1 / (q - 1), so its level is -log(1 - (q
 * - 1) H): that is (q - 1) times the Rényi entropy.
 *
 * @param q the entropy's exponent, or 0 for counts
 */
record Scale(int q) {
  static Scale of(StoredTerms terms) {
    return new Scale(
        terms.protocol().equals("entropy")
            ? Integer.parseInt(terms.settings().getOrDefault("options.q", "2"))
            : 0);
  }

  boolean counts() {
    return q == 0;
  }

  double level(double value) {
    return counts() ? Math.log(value + 1) : -Math.log(Math.max(1 - (q - 1) * value, 1e-15));
  }

  double value(double level) {
    return Math.max(0, counts() ? Math.exp(level) - 1 : (1 - Math.exp(-level)) / (q - 1));
  }
}
