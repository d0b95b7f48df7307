package org.sepia.internal.window;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.sepia.internal.bits.Slices;
import org.sepia.internal.engine.PrivateOpening;
import org.sepia.internal.field.BinaryField;
import org.sepia.internal.noise.LaplaceSampler;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.sharing.CommitteeGroups;
import org.sepia.internal.sharing.KeyStream;
import org.sepia.internal.vector.Backend;
import org.sepia.internal.vector.ClearBackend;
import org.sepia.internal.vector.SharedBackend;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Column;
import org.sepia.protocol.Job;

/**
 * Random bits that follow from a roster's submissions alone, so that every attempt and every
 * committee draws the same noise, and none can be averaged away.
 *
 * <p>For each set of t privacy peers an input peer shares a random seed, in a column that is
 * verified and repaired like any other. The seeds are added up over the roster, and each sum is
 * opened to the privacy peers <em>outside</em> its set. A random bit is the XOR of a bit from each
 * sum's key stream. Its sharing takes no message: each stream's bit is multiplied by the polynomial
 * that is 1 at 0 and vanishes on the set (Cramer, Damgård and Ishai, 2005).
 *
 * <p>Any t privacy peers lack the seed of their own set. One honest input peer makes that uniformly
 * random, whatever the others submit, and the member whose hosts are at stake is one.
 */
final class NoiseSeeds {
  private static final Field FIELD = Field.holding(1L << 60);

  /** So many elements make a seed of over 128 bits. */
  private static final int ELEMENTS = 3;

  /** Each privacy peer runs a key stream for most of the sets. */
  private static final int MAX_SETS = 256;

  /** Each set's points, in ascending order. */
  private final List<List<Integer>> sets;

  /** Throws {@link IllegalArgumentException} if the job has too many sets. */
  NoiseSeeds(Job job) {
    checkArgument(
        LongMath.binomial(job.privacyPeers(), job.threshold()) <= MAX_SETS,
        "Noise allows at most %s ways to choose the threshold's number of privacy peers, and there are more for %s of %s. Lower either.",
        MAX_SETS,
        job.threshold(),
        job.privacyPeers());
    sets =
        CommitteeGroups.subsets(job.privacyPeers(), job.threshold()).stream()
            .map(set -> Arrays.stream(set).mapToObj(peer -> peer + 1).toList())
            .toList();
  }

  /** Any element is allowed, so it needs no range proof. */
  Column column() {
    return new Column(FIELD, ELEMENTS * sets.size(), FIELD.modulus() - 1);
  }

  /** An input peer's values of that column. */
  long[] fresh() {
    return KeyStream.fresh().elements(FIELD, ELEMENTS * sets.size());
  }

  /** Shares of the bits, from this privacy peer's shares of the column's sum. One round. */
  LaplaceSampler.RandomWords shared(SharedBackend engine, SecretVector sum) {
    Committee committee = engine.session().committee();
    long[] seeds =
        PrivateOpening.run(
            engine.session().lane(),
            FIELD,
            engine.shares(sum),
            (member, position) -> !sets.get(position / ELEMENTS).contains(committee.point(member)));
    BinaryField binary = engine.gates().field();
    int self = committee.point(committee.self());
    List<KeyedTerm> terms = new ArrayList<>();
    for (int set = 0; set < sets.size(); set++) {
      if (!sets.get(set).contains(self)) {
        long[] points = Longs.concat(new long[] {0}, Longs.toArray(sets.get(set)));
        terms.add(new KeyedTerm(stream(seeds, set), binary.weights(points, self)[0]));
      }
    }
    return words(engine, terms);
  }

  /** The same bits themselves, from the column's sum in the clear. */
  LaplaceSampler.RandomWords clear(ClearBackend engine, long[] seeds) {
    return words(
        engine,
        IntStream.range(0, sets.size())
            .mapToObj(set -> new KeyedTerm(stream(seeds, set), 1))
            .toList());
  }

  /** A set's stream, and this peer's share of a 1 in it. */
  private record KeyedTerm(KeyStream stream, long shareOfOne) {}

  private static KeyStream stream(long[] seeds, int set) {
    Hasher hasher = Hashing.sha256().newHasher().putInt(set);
    Arrays.stream(seeds, ELEMENTS * set, ELEMENTS * (set + 1)).forEach(hasher::putLong);
    return KeyStream.keyedBy(hasher.hash());
  }

  private static LaplaceSampler.RandomWords words(Backend engine, List<KeyedTerm> terms) {
    BinaryField binary = engine.gates().field();
    return (width, length) -> {
      long[] drawn = new long[Slices.words(length)];
      long[][] bits = new long[width][drawn.length * binary.stride()];
      for (KeyedTerm term : terms) {
        for (long[] bit : bits) {
          term.stream().fill(BinaryField.BITS, drawn, drawn.length);
          binary.addMultiples(term.shareOfOne(), drawn, bit, 0, drawn.length);
        }
      }
      return engine.wrap(bits, length, 0);
    };
  }
}
