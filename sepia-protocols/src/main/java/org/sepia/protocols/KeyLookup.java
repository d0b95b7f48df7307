package org.sepia.protocols;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Engine;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.ResultType;

/**
 * Looks up the first input's keys in the others, on secret words in {@link Buckets}.
 *
 * <p>A question is shared and verified like a history, so it repeats no key. Its keys stand in the
 * last few slots of each bucket, and only those slots are answered. They are merged into each
 * history's bucket, where a key that the history has lands next to its equal. Long keys cost less
 * in a {@link SortedLookup}. Every step's size follows from the job and the number of inputs.
 */
final class KeyLookup {
  private final Job job;
  private final Buckets buckets;
  private final BucketSlots slots;
  private final OpenedRows rows;

  /** The slots of a question in each bucket. */
  private final int asked;

  KeyLookup(Job job) {
    this.job = job;
    buckets = new Buckets(job);
    rows =
        new OpenedRows(
            job,
            job.isSet(Ask.REPORTERS)
                ? Set.of(Events.Amount.PEERS, Events.Amount.REPORTERS)
                : Set.of(Events.Amount.PEERS),
            buckets);
    asked = Math.min(buckets.capacity(), buckets.capacity(maxKeys(job)));
    int rowBits = job.bounds().keyFormat().bits() + SortedLookup.tagBits(asked);
    slots = new BucketSlots(job, buckets, 0, buckets.capacity() + asked, rowBits);
  }

  static int maxKeys(Job job) {
    return (int) Math.min(job.get(Ask.MAX_KEYS), job.bounds().length());
  }

  private int nameBits() {
    return rows.width(Events.Amount.REPORTERS);
  }

  BucketSlots slots() {
    return slots;
  }

  private int answerRows() {
    return Math.min(maxKeys(job), asked * buckets.count());
  }

  /** The limbs of every row, and then whether the question was too long. */
  int answerLength() {
    return Math.addExact(Math.multiplyExact(answerRows(), rows.limbs()), 1);
  }

  long memory() {
    return slots.memory() + 16L * Long.BYTES * rows.limbs() * asked * buckets.count();
  }

  /**
   * What some buckets give.
   *
   * @param answers for each slot of the question its row of the answer, below a bit that says
   *     whether it holds a key
   * @param beyond for each bucket, whether the question has a key in any other slot
   */
  private record Part(List<SecretWords> answers, List<SecretWords> beyond) {
    Part then(Part next) {
      return new Part(
          Stream.concat(answers.stream(), next.answers.stream()).toList(),
          Stream.concat(beyond.stream(), next.beyond.stream()).toList());
    }
  }

  /**
   * The buckets have room for more keys than a question may hold, so the slots that hold one are
   * moved to the front, and only as many are handed over as the job allows.
   */
  SecretVector answer(Inputs inputs) {
    Engine engine = inputs.engine();
    Part all = slots.overBatches(engine, first -> lookUp(inputs, first), Part::then);
    SecretWords answers = engine.concatWords(all.answers());
    int top = answers.width() - 1;
    List<SecretWords> beyond = new ArrayList<>(all.beyond());
    if (answers.length() > answerRows()) {
      answers = answers.not().sort(1, answers.length()).not();
      beyond.add(answers.bits(top, top + 1).slice(answerRows(), answerRows() + 1));
    }
    return engine.concat(
        List.of(
            OpenedRows.byLimb(answers.bits(0, top).slice(0, answerRows()))
                .toField(WordEvents.FIELD),
            engine.concatWords(beyond).toField(WordEvents.FIELD).sum()));
  }

  private Part lookUp(Inputs inputs, int first) {
    Engine engine = inputs.engine();
    int capacity = buckets.capacity();
    int codeBits = slots.codeBits();

    SecretWords codes = slots.codes(inputs, first, slots.batch());
    List<SecretWords> questions = new ArrayList<>();
    List<SecretWords> beyond = new ArrayList<>();
    for (int end = capacity; end <= slots.batch() * capacity; end += capacity) {
      questions.add(codes.slice(end - asked, end));
      // Events follow the padding, so the slot before the question's speaks for all before it.
      beyond.add(
          asked == capacity
              ? engine.words(1, 0)
              : codes.bits(codeBits - 1, codeBits).slice(end - asked - 1, end - asked));
    }
    SecretWords histories = codes.slice(slots.batch() * capacity, codes.length());
    SecretWords keys =
        engine.concatWords(Collections.nCopies(inputs.count() - 1, engine.concatWords(questions)));
    SecretWords totals =
        totals(
            slots.hasLongKeys()
                ? new SortedLookup(slots, capacity, asked).hits(histories, keys)
                : hitsByMerge(histories, keys));
    SecretWords question = slots.withBuckets(engine.concatWords(questions), first);
    int keyBits = question.width() - 1;
    SecretWords row =
        WordEvents.atLeast(totals.bits(0, rows.width(Events.Amount.PEERS)), job.get(Ask.MIN_PEERS))
            .select(question.bits(0, keyBits).join(totals), engine.words(1, 0));
    return new Part(List.of(row.join(question.bits(keyBits, keyBits + 1))), beyond);
  }

  /** For one bucket of one history after another, whether it has each of its keys. */
  private SecretWords hitsByMerge(SecretWords histories, SecretWords keys) {
    int lanes = keys.length() / asked;
    return transposed(
        OddEvenMerge.hits(transposed(histories, lanes), transposed(keys, lanes), lanes), asked);
  }

  private static SecretWords transposed(SecretWords matrix, int rows) {
    int columns = matrix.length() / rows;
    int[] order = new int[matrix.length()];
    Arrays.setAll(order, i -> i % rows * columns + i / rows);
    return matrix.at(order);
  }

  /** From one history's hits after another: how many have each key of the question, and which. */
  private SecretWords totals(SecretWords hits) {
    Engine engine = hits.engine();
    int keys = slots.batch() * asked;
    SecretWords none = engine.words(1, new long[keys]);
    SecretWords sums = hits;
    while (sums.length() > keys) {
      int half = (sums.length() / keys + 1) / 2 * keys;
      SecretWords padded = engine.concatWords(List.of(sums, none.bits(0, sums.width())));
      sums = padded.slice(0, half).plus(padded.slice(half, 2 * half));
    }
    SecretWords peers = sums.bits(0, rows.width(Events.Amount.PEERS));
    if (nameBits() == 0) {
      return peers;
    }
    SecretWords names = none; // the asker's
    for (int from = 0; from < hits.length(); from += keys) {
      names = names.join(hits.slice(from, from + keys));
    }
    return peers.join(names.bits(0, nameBits()));
  }

  /** The keys that were seen. All other rows are zeros. */
  Stream<ResultType.Row> read(long[] answer, List<String> inputPeers) {
    if (answer[answer.length - 1] != 0) {
      throw new ComputationException(
          "The question has more than the job's " + maxKeys(job) + " keys.");
    }
    List<BigInteger> seen =
        rows.rows(Arrays.copyOf(answer, answer.length - 1)).stream()
            .filter(row -> row.signum() != 0)
            .toList();
    return rows.read(rows.cells(seen), inputPeers);
  }
}
