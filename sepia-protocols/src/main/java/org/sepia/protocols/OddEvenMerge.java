package org.sepia.protocols;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.sepia.mpc.Engine;
import org.sepia.mpc.SecretWords;

/**
 * Looks up keys in ascending lists of {@link BucketSlots codes} with Batcher's odd-even merge, and
 * then takes the hits back through it. It opens nothing. For m keys, a row of a list meets about 1
 * + log(m) / 2 comparisons.
 *
 * <p>Many <i>lanes</i> are merged at once: a vector holds every lane's first row, then every lane's
 * second, and so on. A lane's even and odd rows are then the rows of two lanes, with nothing moved.
 * Padding need not be in order, as long as it comes first.
 */
final class OddEvenMerge {
  /**
   * Lists and keys in one order.
   *
   * @param back from a bit for each row, that of each key
   */
  private record Merged(SecretWords rows, UnaryOperator<SecretWords> back) {}

  private OddEvenMerge() {}

  /** For each key, whether its lane's list has it. Neither may repeat a key. */
  static SecretWords hits(SecretWords lists, SecretWords keys, int lanes) {
    Merged merged = merge(lists, keys, lanes);
    SecretWords earlier = merged.rows().slice(0, merged.rows().length() - lanes);
    SecretWords later = merged.rows().slice(lanes, merged.rows().length());
    SecretWords same = earlier.equal(later).and(later.bits(later.width() - 1, later.width()));
    return merged.back().apply(padded(same, 0, lanes).xor(padded(same, lanes, 0)));
  }

  private static Merged merge(SecretWords lists, SecretWords keys, int lanes) {
    if (keys.length() == lanes) {
      return insert(lists, keys, lanes);
    }
    int morePadding = keys.length() % (2 * lanes);
    int padding = morePadding + lists.length() % (2 * lanes);
    Merged halves =
        merge(padded(lists, padding - morePadding, 0), padded(keys, morePadding, 0), 2 * lanes);
    // Only a row at an odd place can still belong behind the next.
    SecretWords rows = halves.rows();
    SecretWords swapped = alternate(rows, 2, lanes).lessThan(alternate(rows, 1, lanes));
    UnaryOperator<SecretWords> backOfHalves = halves.back();
    return new Merged(
        swap(rows, swapped, lanes).slice(padding, rows.length()),
        bits -> {
          SecretWords ofKeys = backOfHalves.apply(swap(padded(bits, padding, 0), swapped, lanes));
          return ofKeys.slice(morePadding, ofKeys.length());
        });
  }

  /** One key for each lane. A place takes its own row, or the key, or the row before. */
  private static Merged insert(SecretWords lists, SecretWords key, int lanes) {
    Engine engine = key.engine();
    SecretWords everywhere =
        engine.concatWords(Collections.nCopies(lists.length() / lanes + 1, key));
    SecretWords keys = everywhere.slice(0, lists.length());
    SecretWords stays = lists.lessThan(keys);
    SecretWords differences = lists.xor(keys);
    SecretWords staying = stays.select(differences, engine.words(1, 0));
    SecretWords takesKey = padded(stays, 0, lanes).xor(padded(stays.not(), lanes, 0)).not();
    return new Merged(
        everywhere.xor(padded(staying, 0, lanes)).xor(padded(differences.xor(staying), lanes, 0)),
        bits -> {
          SecretWords own = bits.and(takesKey);
          return IntStream.range(0, own.length() / lanes)
              .mapToObj(row -> own.slice(row * lanes, (row + 1) * lanes))
              .reduce(SecretWords::xor)
              .orElseThrow();
        });
  }

  /** Exchanges rows 1 and 2, 3 and 4 and so on, where a bit says so. */
  private static SecretWords swap(SecretWords rows, SecretWords swapped, int lanes) {
    Engine engine = rows.engine();
    SecretWords changes =
        swapped.select(
            alternate(rows, 1, lanes).xor(alternate(rows, 2, lanes)), engine.words(1, 0));
    List<SecretWords> twice = new ArrayList<>();
    for (int from = 0; from < changes.length(); from += lanes) {
      twice.addAll(Collections.nCopies(2, changes.slice(from, from + lanes)));
    }
    return rows.xor(padded(engine.concatWords(twice), lanes, lanes));
  }

  /** Every second row from this one on, but not the last of all. */
  private static SecretWords alternate(SecretWords rows, int first, int lanes) {
    return rows.engine()
        .concatWords(
            IntStream.iterate(
                    first * lanes, from -> from < rows.length() - lanes, from -> from + 2 * lanes)
                .mapToObj(from -> rows.slice(from, from + lanes))
                .toList());
  }

  /** With so many zeros before and after. */
  private static SecretWords padded(SecretWords words, int before, int after) {
    Engine engine = words.engine();
    return before + after == 0
        ? words
        : engine.concatWords(
            List.of(engine.words(1, new long[before]), words, engine.words(1, new long[after])));
  }
}
