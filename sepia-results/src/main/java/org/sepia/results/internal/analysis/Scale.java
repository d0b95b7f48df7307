package org.sepia.results.internal.analysis;

import org.sepia.results.internal.store.ResultShape;

/**
 * Maps values to levels, on which doubling the traffic is the same step at any size. A value's
 * level is the logarithm of 1 plus its size, with its sign. Values that crowd below a limit L have
 * the level -log(1 - value / L): for a Tsallis entropy, that is (q - 1) times the Rényi entropy.
 *
 * @param inverseLimit 1 / L, or 0 if there is no limit
 */
record Scale(boolean counts, double inverseLimit) {
  static Scale of(StoredTerms terms) {
    ResultShape shape = terms.shape();
    return new Scale(shape.count(), shape.limit() == null ? 0 : 1 / shape.limit());
  }

  double level(double value) {
    return inverseLimit == 0
        ? Math.copySign(Math.log(Math.abs(value) + 1), value)
        : -Math.log(Math.max(1 - inverseLimit * value, 1e-15));
  }

  double value(double level) {
    if (inverseLimit != 0) {
      return Math.max(0, (1 - Math.exp(-level)) / inverseLimit);
    }
    double value = Math.copySign(Math.exp(Math.abs(level)) - 1, level);
    return counts ? Math.max(0, value) : value;
  }
}
