package org.sepia.internal.window;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.sepia.internal.circuit.Randomness;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.sharing.KeyStream;
import org.sepia.internal.vector.SharedBackend;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Job;

/**
 * The privacy peers' check of each submission. In order, each on those that passed the last: its
 * shares lie on polynomials of degree t; its words are of bits; its columns are within their
 * bounds; the protocol finds no violation.
 *
 * <p>Each check folds a submission into a few random combinations, with coefficients drawn after
 * the roster is fixed. What is opened for an honest input peer is 0 or uniformly random, and for a
 * dishonest one uniformly random: the verdict, and nothing more.
 */
final class Verification {
  static final String NOT_A_POLYNOMIAL = "its shares do not lie on one polynomial";

  /** Digits are checked for as many input peers at once as keep to this many. */
  private static final long DIGITS_AT_ONCE = 1 << 22;

  private final SharedBackend engine;
  private final Lane lane;
  private final Layout layout;
  private final KeyStream coins;
  private final WordChecks words;
  private final Map<String, HeldSubmission> remaining;
  private final Map<String, String> disqualified = new LinkedHashMap<>();

  /** Found along with the polynomials, from the same folds. */
  private final Set<String> notBits = new HashSet<>();

  private Verification(
      SharedBackend engine, Layout layout, Map<String, HeldSubmission> submissions) {
    this.engine = engine;
    this.lane = engine.session().lane();
    this.layout = layout;
    this.coins = Randomness.coins(lane);
    this.words = new WordChecks(engine, layout);
    this.remaining = new LinkedHashMap<>(submissions);
  }

  /** The most memory that checking one column takes, in bytes. */
  static long memory(RangeProof proof, Job job) {
    long each = proof.digitCount() + proof.witnessLength();
    long held =
        proof.base() == 2
            ? each
            : Math.min(job.inputPeers() * each, Math.max(each, DIGITS_AT_ONCE));
    return Long.BYTES * held * (2 + 3L * proof.repetitions());
  }

  /** The input peers that fail, each with the check it failed. */
  static Map<String, String> run(
      SharedBackend engine, Layout layout, Map<String, HeldSubmission> submissions) {
    Verification verification = new Verification(engine, layout, submissions);
    verification.check(NOT_A_POLYNOMIAL, verification::polynomials);
    verification.check("its shares are not of bits", verification::bits);
    verification.check("a value is outside the job's bounds", verification::bounds);
    verification.check("its input breaks the protocol's rules", verification::violations);
    return verification.disqualified;
  }

  private void check(String reason, Supplier<BitSet> failures) {
    if (!remaining.isEmpty()) {
      List<String> names = List.copyOf(remaining.keySet());
      failures.get().stream().forEach(peer -> disqualified.put(names.get(peer), reason));
      remaining.keySet().removeAll(disqualified.keySet());
    }
  }

  private List<byte[]> submissions() {
    return remaining.values().stream().map(held -> held.elements).toList();
  }

  /** In an active job the inputs have been decoded, so a misfit is a privacy peer's doing. */
  private BitSet polynomials() {
    MaskedFolds folds = new MaskedFolds(engine, layout, coins, new ArrayList<>(remaining.values()));
    folds.notBits().stream().mapToObj(List.copyOf(remaining.keySet())::get).forEach(notBits::add);
    BitSet failed = folds.misfits();
    if (lane.isActive() && !failed.isEmpty()) {
      throw engine.session().alarm(InputDecoding.MISFIT);
    }
    return failed;
  }

  private BitSet bits() {
    List<String> names = List.copyOf(remaining.keySet());
    BitSet failed = new BitSet();
    IntStream.range(0, names.size())
        .filter(peer -> notBits.contains(names.get(peer)))
        .forEach(failed::set);
    return failed;
  }

  private long[] fold(Field field, int peers, int length, IntFunction<long[]> sharesOfPeer) {
    int repetitions = Soundness.of(layout.job()).repetitions(field);
    return MaskedFolds.fold(
        engine.session().kernels(field), coins, repetitions, peers, length, sharesOfPeer);
  }

  private BitSet bounds() {
    List<byte[]> submissions = submissions();
    // Every binary proof in a field is folded into one sum, so that they share one round.
    Map<Field, long[]> binary = new LinkedHashMap<>();
    List<SecretVector> residues = new ArrayList<>();
    for (int c = 0; c < layout.columns().size(); c++) {
      Field field = layout.columns().get(c).field();
      Kernels kernels = engine.session().kernels(field);
      if (!layout.proof(c).isNeeded()) {
        continue;
      }
      if (layout.proof(c).base() == 2) {
        binary.merge(field, foldBits(c, submissions), (a, b) -> kernels.add(a, b, a));
      } else {
        residues.add(lookUpDigits(c, submissions));
      }
    }
    binary.forEach(
        (field, folded) -> {
          lane.multiply(field, List.of(new Row(Row.copying(folded), folded)));
          residues.add(engine.wrap(field, folded));
        });
    words
        .beyondBounds(new SubmittedInputs(engine, layout, remaining))
        .forEach(counts -> residues.add(residues(counts)));
    return notZero(residues);
  }

  /** Combinations of d (d - 1), still of degree 2t. */
  private long[] foldBits(int column, List<byte[]> submissions) {
    Field field = layout.columns().get(column).field();
    Kernels kernels = engine.session().kernels(field);
    int length = Math.toIntExact(layout.proof(column).digitCount());
    long[] products = new long[length];
    return fold(
        field,
        submissions.size(),
        length,
        peer -> {
          byte[] submission = submissions.get(peer);
          long[] digits = digits(column, submission, layout.witness(column).read(submission));
          kernels.add(digits, field.modulus() - 1, products);
          kernels.scaledProducts(digits, 0, products, 0, products, length);
          return products;
        });
  }

  private long[] digits(int column, byte[] submission, long[] witness) {
    Layout.Section section = layout.sections().get(column);
    Kernels kernels = engine.session().kernels(section.field());
    return layout.proof(column).digits(kernels, section.read(submission), witness);
  }

  private SecretVector lookUpDigits(int column, List<byte[]> submissions) {
    Field field = layout.columns().get(column).field();
    RangeProof proof = layout.proof(column);
    List<DigitLookup> lookups =
        Stream.generate(
                () -> new DigitLookup(field, engine.session().kernels(field), proof.base(), coins))
            .limit(proof.repetitions())
            .toList();
    int peers = submissions.size();
    int group = (int) Math.max(1, DIGITS_AT_ONCE / (proof.digitCount() + proof.base()));
    long[] residues = new long[lookups.size() * peers];
    for (int first = 0; first < peers; first += group) {
      List<long[]> digits = new ArrayList<>();
      List<long[]> counts = new ArrayList<>();
      for (byte[] submission : submissions.subList(first, Math.min(first + group, peers))) {
        long[] witness = layout.witness(column).read(submission);
        digits.add(digits(column, submission, witness));
        counts.add(proof.counts(witness));
      }
      List<Supplier<long[]>> tries = new ArrayList<>();
      for (DigitLookup lookup : lookups) {
        tries.add(() -> lookup.residues(engine.session().lane(), digits, counts));
      }
      List<long[]> results = lane.fork(tries);
      for (int k = 0; k < results.size(); k++) {
        System.arraycopy(results.get(k), 0, residues, k * peers + first, digits.size());
      }
    }
    return engine.wrap(field, residues);
  }

  private BitSet violations() {
    List<SecretVector> all = new SubmittedInputs(engine, layout, remaining).violations();
    engine.agree(all); // or a fault of the protocol's would be laid on the input peers
    return notZero(all.stream().map(this::residues).toList());
  }

  /** The folds of a vector that has equally many values for each peer in turn. */
  private SecretVector residues(SecretVector violations) {
    int each = violations.length() / remaining.size();
    long[] shares = engine.shares(violations);
    IntFunction<long[]> part = peer -> Arrays.copyOfRange(shares, peer * each, (peer + 1) * each);
    return engine.wrap(violations.field(), fold(violations.field(), remaining.size(), each, part));
  }

  /** The peers with a residue other than 0. A random factor hides what the residue was. */
  private BitSet notZero(List<SecretVector> residues) {
    Map<Field, List<SecretVector>> byField = new LinkedHashMap<>();
    residues.forEach(r -> byField.computeIfAbsent(r.field(), f -> new ArrayList<>()).add(r));
    List<Supplier<long[]>> openings = new ArrayList<>();
    for (List<SecretVector> parts : byField.values()) {
      SecretVector all = engine.concat(parts);
      openings.add(() -> all.times(engine.random(all.field(), all.length())).open());
    }
    BitSet failed = new BitSet();
    for (long[] opened : engine.together(openings)) {
      for (int i = 0; i < opened.length; i++) {
        if (opened[i] != 0) {
          failed.set(i % remaining.size());
        }
      }
    }
    return failed;
  }
}
