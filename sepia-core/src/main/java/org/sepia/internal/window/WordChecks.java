package org.sepia.internal.window;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.circuit.Randomness;
import org.sepia.internal.field.BinaryField;
import org.sepia.internal.field.SubsetSums;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.sharing.KeyStream;
import org.sepia.internal.vector.SharedBackend;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;
import org.sepia.protocol.Column;
import org.sepia.protocol.Inputs;

/**
 * The part of {@link Verification} that is about {@link WordColumns}, which it reads a piece at a
 * time.
 *
 * <p>A submission is folded into 48 or more sums of random subsets of its words, every plane alike.
 * Sharings of degree t of bits are closed under sums, so if any one is not that, each fold is not
 * with probability one half. The folds are masked with sharings of random bits and shown to all.
 */
final class WordChecks {

  private static final int WORDS_AT_ONCE = 1 << 13;
  private static final int VALUES_AT_ONCE = 1 << 20;

  private final SharedBackend engine;
  private final Layout layout;
  private final BinaryField field;
  private final int foldCount;

  WordChecks(SharedBackend engine, Layout layout) {
    this.engine = engine;
    this.layout = layout;
    field = engine.gates().field();
    foldCount = (Soundness.of(layout.job()).bits() + 7) / Byte.SIZE * Byte.SIZE;
  }

  /** This member's shares of the masked folds: peer after peer, each of {@link #wordsOfPeer}. */
  long[] folds(List<@Nullable HeldSubmission> submissions, KeyStream coins) {
    long[] folds = Randomness.words(engine.session().lane(), field, submissions.size() * foldCount);
    long[] seed = new long[2];
    coins.fill(BinaryField.BITS, seed, seed.length);
    byte[] key = Bytes.concat(Longs.toByteArray(seed[0]), Longs.toByteArray(seed[1]));
    for (int peer = 0; peer < submissions.size(); peer++) {
      HeldSubmission held = submissions.get(peer);
      if (held != null) {
        fold(held.words, new KeyStream(key), folds, peer * wordsOfPeer());
      }
    }
    return folds;
  }

  int wordsOfPeer() {
    return foldCount * field.stride();
  }

  private void fold(StoredShares stored, KeyStream coins, long[] folds, int at) {
    int k = field.stride();
    Committee committee = engine.session().committee();
    SubsetSums sums = new SubsetSums(foldCount, k);
    long[] subsets = new long[WORDS_AT_ONCE];
    long total = layout.words().words() / k;
    for (long from = 0; from < total; from += WORDS_AT_ONCE) {
      int count = (int) Math.min(WORDS_AT_ONCE, total - from);
      long[] words =
          layout.words().read(stored, committee.point(committee.self()), from * k, count * k);
      coins.fill(BinaryField.BITS, subsets, count);
      sums.add(words, subsets, count);
    }
    sums.addTo(folds, at);
  }

  /** For each column that is wide enough to pass its bound, each peer's count of what does. */
  List<SecretVector> beyondBounds(Inputs inputs) {
    List<SecretVector> counts = new ArrayList<>();
    for (int c = 0; c < layout.columns().size(); c++) {
      Column column = layout.columns().get(c);
      if (column.isWords() && column.max() < (1L << WordColumns.width(column)) - 1) {
        int piece = Math.min(column.length(), Math.max(1, VALUES_AT_ONCE / inputs.count()));
        SecretWords max = engine.words(WordColumns.width(column), column.max());
        SecretWords beyond = engine.words(1, 0);
        for (int next = 0; next < column.length(); next += piece) {
          int from = Math.min(next, column.length() - piece);
          beyond = max.lessThan(inputs.words(c, from, from + piece)).or(beyond);
        }
        counts.add(beyond.toField(Field.holding(Math.max(piece, 1 << 30))).sums(piece));
      }
    }
    return counts;
  }
}
