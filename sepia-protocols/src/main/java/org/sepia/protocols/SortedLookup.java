package org.sepia.protocols;

import static org.sepia.protocols.WordEvents.bitsOf;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.sepia.mpc.Engine;
import org.sepia.mpc.SecretWords;

/**
 * Looks up a question's keys by sorting them with each history's bucket, where a key that the
 * history has lands behind its equal. Long keys are sorted by fingerprint, which costs less than an
 * {@link OddEvenMerge}.
 */
final class SortedLookup {
  private final BucketSlots slots;
  private final int capacity;
  private final int asked;
  private final int tagBits;

  /** Where a bucket has so many slots of a history, and so many of the question. */
  SortedLookup(BucketSlots slots, int capacity, int asked) {
    this.slots = slots;
    this.capacity = capacity;
    this.asked = asked;
    tagBits = tagBits(asked);
  }

  /** The bits that mark a question's row: one that says so, and above it the slot's number. */
  static int tagBits(int asked) {
    return 1 + bitsOf(asked - 1);
  }

  /** For one bucket of one history after another, whether it has each of its keys. */
  SecretWords hits(SecretWords histories, SecretWords keys) {
    Engine engine = keys.engine();
    SecretWords tags =
        engine.concatWords(
            List.of(
                engine.words(tagBits, new long[capacity]),
                engine.words(
                    tagBits, LongStream.range(0, asked).map(slot -> 2 * slot + 1).toArray())));
    List<SecretWords> runs = new ArrayList<>();
    for (int run = 0; run < keys.length() / asked; run++) {
      runs.add(
          tags.join(
              engine.concatWords(
                  List.of(
                      histories.slice(run * capacity, (run + 1) * capacity),
                      keys.slice(run * asked, (run + 1) * asked)))));
    }
    SecretWords sorted = slots.sort(engine.concatWords(runs), tags.length());
    return inOrderAsked(sorted.bits(0, tagBits), followsItsEqual(sorted));
  }

  /** For each row, whether it holds a key that a history's row before it, in its run, has too. */
  private SecretWords followsItsEqual(SecretWords sorted) {
    Engine engine = sorted.engine();
    int size = capacity + asked;
    int width = sorted.width();
    SecretWords before =
        engine.concatWords(List.of(sorted.slice(0, 1), sorted.slice(0, sorted.length() - 1)));
    SecretWords firstOfRun =
        engine.concatWords(List.of(engine.words(1, 1), engine.words(1, new long[size - 1])));
    return sorted
        .xor(before)
        .bits(tagBits, width)
        .join(sorted.bits(width - 1, width).not())
        .join(before.bits(0, 1))
        .join(engine.concatWords(Collections.nCopies(sorted.length() / size, firstOfRun)))
        .isZero();
  }

  /**
   * The question's rows, by their slots. Every run has the same tags, so once it is shuffled they
   * show nothing.
   */
  private SecretWords inOrderAsked(SecretWords tags, SecretWords hits) {
    SecretWords shuffled = tags.join(hits).shuffle(capacity + asked);
    long[] flags = shuffled.bits(0, 1).open();
    shuffled =
        shuffled.at(IntStream.range(0, flags.length).filter(row -> flags[row] == 1).toArray());
    long[] numbers = shuffled.bits(1, tagBits).open();
    int[] order = new int[numbers.length];
    for (int row = 0; row < order.length; row++) {
      order[row - row % asked + (int) numbers[row]] = row;
    }
    return shuffled.bits(tagBits, shuffled.width()).at(order);
  }
}
