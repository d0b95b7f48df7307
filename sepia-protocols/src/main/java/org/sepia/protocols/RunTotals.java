package org.sepia.protocols;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sepia.mpc.SecretWords;

/**
 * The totals of sorted events, in the last row of each run of equal codes. A run has at most one
 * row from each input peer, so log n steps suffice, in each of which a row adds what stands twice
 * as far before it as in the last, if that is in its run (Hillis and Steele, 1986).
 */
final class RunTotals {
  private final SecretWords code;
  private final SecretWords isLast;
  private @Nullable SecretWords reports;
  private @Nullable SecretWords weight;
  private @Nullable SecretWords reporters;

  /**
   * Adds up what is wanted.
   *
   * @param code each row's key, below a bit that says whether it holds an event
   * @param peer the number of each row's input peer, if the reporters are wanted
   */
  RunTotals(
      SecretWords code,
      int inputPeers,
      boolean counted,
      @Nullable SecretWords weight,
      @Nullable SecretWords peer) {
    this.code = code;
    this.weight = weight;
    SecretWords present = code.bits(code.width() - 1, code.width());
    // The first row is compared with zeros, which only padding equals.
    SecretWords inRun = code.equal(shifted(code, 1));
    isLast = present.and(shifted(inRun, -1).not());
    reports = counted ? present : null;
    reporters = peer == null ? null : oneHot(peer, inputPeers);
    for (int distance = 1;
        distance < inputPeers && (counted || weight != null || peer != null);
        distance *= 2) {
      inRun = step(inRun, distance);
    }
  }

  /** Returns whether the row twice the distance back is in the run. */
  private SecretWords step(SecretWords inRun, int distance) {
    // One sum serves both amounts, with a bit to spare between them.
    int reportBits = reports == null ? 0 : reports.width() + 1;
    Optional<SecretWords> sums =
        Stream.of(reports == null ? null : reports.bits(0, reportBits), weight)
            .filter(Objects::nonNull)
            .reduce(SecretWords::join);
    SecretWords all =
        Stream.of(inRun, sums.orElse(null), reporters)
            .filter(Objects::nonNull)
            .reduce(SecretWords::join)
            .orElseThrow();
    SecretWords earlier = inRun.select(shifted(all, distance), inRun.engine().words(1, 0));
    int from = 1;
    if (sums.isPresent()) {
      from += sums.get().width();
      SecretWords added = sums.get().plus(earlier.bits(1, from));
      reports = reports == null ? null : added.bits(0, reportBits);
      weight = weight == null ? null : added.bits(reportBits, added.width());
    }
    reporters = reporters == null ? null : reporters.xor(earlier.bits(from, all.width()));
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

  /** Words of so many bits, with only the one at each number's place set. */
  private static SecretWords oneHot(SecretWords numbers, int width) {
    SecretWords zero = numbers.engine().words(1, 0);
    SecretWords hot = numbers.bits(0, 1).not().join(numbers.bits(0, 1));
    for (int bit = 1; bit < numbers.width(); bit++) {
      SecretWords upper =
          numbers
              .bits(bit, bit + 1)
              .select(hot.bits(0, Math.min(hot.width(), width - hot.width())), zero);
      hot = hot.xor(upper).join(upper);
    }
    return hot;
  }

  SecretWords key() {
    return code.bits(0, code.width() - 1);
  }

  /** Whether a row holds an event, and is the last with its key. */
  SecretWords isLast() {
    return isLast;
  }

  SecretWords reports() {
    return requireNonNull(reports);
  }

  SecretWords weight() {
    return requireNonNull(weight);
  }

  /** A bit for each input peer. */
  SecretWords reporters() {
    return requireNonNull(reporters);
  }
}
