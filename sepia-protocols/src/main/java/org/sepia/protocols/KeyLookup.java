package org.sepia.protocols;

import static org.sepia.protocols.WordEvents.bitsOf;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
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
 * last few slots of each bucket, and only those slots are answered. They are sorted in behind the
 * histories' rows, where each takes the count of its run. Every step's size follows from the job
 * and the number of inputs.
 */
final class KeyLookup {
  private final Job job;
  private final Buckets buckets;
  private final BucketSlots slots;
  private final OpenedRows rows;

  /** The slots of a question in each bucket. */
  private final int asked;

  /** The bits that mark a question's row: one that says so, and above it the slot's number. */
  private final int tagBits;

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
    tagBits = 1 + bitsOf(asked - 1);
    slots =
        new BucketSlots(
            job, buckets, 0, job.bounds().keyFormat().bits() + tagBits + 2 * nameBits());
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
    SecretWords marks = marks(engine, inputs.count());
    List<SecretWords> parts = new ArrayList<>();
    List<SecretWords> questions = new ArrayList<>();
    List<SecretWords> beyond = new ArrayList<>();
    for (int bucket = first; bucket < first + slots.batch(); bucket++) {
      SecretWords codes = slots.codes(inputs, bucket, 1);
      SecretWords question = codes.slice(capacity - asked, capacity);
      questions.add(question);
      parts.add(
          marks.join(engine.concatWords(List.of(codes.slice(capacity, codes.length()), question))));
      // Events follow the padding, so the slot before the question's speaks for all before it.
      beyond.add(
          asked == capacity
              ? engine.words(1, 0)
              : codes.bits(codeBits - 1, codeBits).slice(capacity - asked - 1, capacity - asked));
    }
    SecretWords sorted = slots.sort(engine.concatWords(parts));
    SecretWords totals =
        inOrderAsked(sorted.bits(0, tagBits), totals(sorted, first, inputs.count()));
    SecretWords question = slots.withBuckets(engine.concatWords(questions), first);
    int keyBits = question.width() - 1;
    SecretWords row =
        WordEvents.atLeast(totals.bits(0, rows.width(Events.Amount.PEERS)), job.get(Ask.MIN_PEERS))
            .select(question.bits(0, keyBits).join(totals), engine.words(1, 0));
    return new Part(List.of(row.join(question.bits(keyBits, keyBits + 1))), beyond);
  }

  /** For a bucket's rows: the tags, and above them a bit for each history, if those are named. */
  private SecretWords marks(Engine engine, int inputPeers) {
    int width = tagBits + nameBits();
    SecretWords zeros = engine.words(1, new long[buckets.capacity()]);
    List<SecretWords> marks = new ArrayList<>();
    for (int peer = 1; peer < inputPeers; peer++) {
      marks.add(zeros.not().bits(-tagBits - peer, width - tagBits - peer));
    }
    marks.add(
        engine.words(tagBits, LongStream.range(0, asked).map(slot -> 2 * slot + 1).toArray()));
    return engine.concatWords(marks);
  }

  /** How many histories have each row's key, and which. Padding and the question count nothing. */
  private SecretWords totals(SecretWords sorted, int first, int inputPeers) {
    int width = sorted.width();
    List<SecretWords> amounts = new ArrayList<>();
    amounts.add(sorted.bits(width - 1, width).and(sorted.bits(0, 1).not()));
    if (nameBits() > 0) {
      amounts.add(sorted.bits(tagBits, tagBits + nameBits()));
    }
    RunTotals totals =
        new RunTotals(
            slots.withBuckets(sorted.bits(width - slots.codeBits(), width), first),
            inputPeers,
            amounts);
    SecretWords peers = totals.total(0).bits(0, rows.width(Events.Amount.PEERS));
    return nameBits() > 0 ? peers.join(totals.total(1).bits(0, nameBits())) : peers;
  }

  /**
   * The question's rows, by their slots. Every bucket has the same tags, so once it is shuffled
   * they show nothing.
   */
  private SecretWords inOrderAsked(SecretWords tags, SecretWords totals) {
    int size = tags.length() / slots.batch();
    SecretWords shuffled = tags.join(totals).shuffle(size);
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
