package org.sepia.protocols;

import java.util.ArrayList;
import java.util.List;
import org.sepia.mpc.SecretWords;

/**
 * The totals of sorted events, in the last row of each run of equal codes. A run has at most one
 * row from each input peer, so log n steps suffice, in each of which a row adds what stands twice
 * as far before it as in the last, if that is in its run (Hillis and Steele, 1986).
 */
final class RunTotals {
  private final SecretWords isLast;

  /** For each step, whether the row that it looks back to is in the same run. */
  private final List<SecretWords> inRun = new ArrayList<>();

  private final List<SecretWords> totals;

  /** Adds up some amounts. The highest bit of a code says whether its row holds an event. */
  RunTotals(SecretWords code, int inputPeers, List<SecretWords> amounts) {
    // The first row is compared with zeros, which only padding equals.
    SecretWords same = code.equal(shifted(code, 1));
    isLast = code.bits(code.width() - 1, code.width()).and(shifted(same, -1).not());
    totals = new ArrayList<>(amounts);
    for (int distance = 1; distance < inputPeers && !totals.isEmpty(); distance *= 2) {
      inRun.add(same);
      same = step(same, distance);
    }
  }

  /** Returns whether the row twice the distance back is in the run. */
  private SecretWords step(SecretWords same, int distance) {
    // One sum serves all amounts, with a bit to spare between them.
    int[] widths = totals.stream().mapToInt(total -> total.width() + 1).toArray();
    SecretWords all =
        totals.stream()
            .reduce((low, high) -> low.bits(0, low.width() + 1).join(high))
            .orElseThrow();
    SecretWords earlier = same.select(shifted(same.join(all), distance), same.engine().words(1, 0));
    SecretWords sum = all.plus(earlier.bits(1, earlier.width()));
    for (int k = 0, from = 0; k < widths.length; from += widths[k++]) {
      totals.set(k, sum.bits(from, from + widths[k]));
    }
    return earlier.bits(0, 1);
  }

  /** Each element moved so many places on, or back; zeros take the places that are left. */
  private static SecretWords shifted(SecretWords x, int places) {
    int moved = Math.min(Math.abs(places), x.length());
    SecretWords zeros = x.engine().words(1, new long[moved]);
    return x.engine()
        .concatWords(
            places > 0
                ? List.of(zeros, x.slice(0, x.length() - moved))
                : List.of(x.slice(moved, x.length()), zeros));
  }

  /** Whether a row holds an event, and is the last with its key. */
  SecretWords isLast() {
    return isLast;
  }

  /** The total of one of the amounts. */
  SecretWords total(int amount) {
    return totals.get(amount);
  }

  /** Flags of last rows, copied to every row of their runs. Some amount must have been added up. */
  SecretWords toRuns(SecretWords flags) {
    SecretWords spread = flags;
    for (int step = 0; step < inRun.size(); step++) {
      spread = spread.xor(shifted(spread.and(inRun.get(step)), -(1 << step)));
    }
    return spread;
  }
}
