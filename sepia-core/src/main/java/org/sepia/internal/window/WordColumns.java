package org.sepia.internal.window;

import com.google.common.hash.Hashing;
import java.util.List;
import java.util.stream.LongStream;
import org.sepia.internal.bits.Slices;
import org.sepia.internal.bits.Transposition;
import org.sepia.internal.field.BinaryField;
import org.sepia.internal.field.Packing;
import org.sepia.internal.sharing.KeyStream;
import org.sepia.internal.sharing.Polynomials;
import org.sepia.protocol.Column;

/**
 * The columns of a submission that are shared as words, one after another. Within a column come the
 * first 64 values, bit after bit and plane after plane, then the next 64: so any range is one read.
 *
 * <p>The first t privacy peers get a seed in place of all that. Their shares are the key stream
 * that it stands for, which with the secrets fixes the others' shares, as in a dealing.
 */
public final class WordColumns {
  private static final int SEED_BYTES = 16;
  private static final int BLOCK = 256;

  private final List<Column> columns;
  private final BinaryField field;
  private final int privacyPeers;
  private final int threshold;

  /** The word at which each column starts, and at which the last ends. */
  private final long[] starts;

  /** Those of the columns that hold words, for a job with these privacy peers. */
  public WordColumns(List<Column> columns, int privacyPeers, int threshold) {
    this.columns = List.copyOf(columns);
    this.privacyPeers = privacyPeers;
    this.threshold = threshold;
    field = BinaryField.serving(privacyPeers);
    starts = new long[columns.size() + 1];
    for (int c = 0; c < columns.size(); c++) {
      Column column = columns.get(c);
      starts[c + 1] =
          starts[c]
              + (column.isWords()
                  ? (long) Slices.words(column.length()) * width(column) * field.stride()
                  : 0);
    }
  }

  /** The bits of a column's words. */
  static int width(Column column) {
    return Long.SIZE - Long.numberOfLeadingZeros(column.max() | 1);
  }

  /** The words of all columns, in all planes. */
  long words() {
    return starts[columns.size()];
  }

  /** The bytes for the privacy peer with this point. */
  public long size(int point) {
    return words() > 0 && point <= threshold ? SEED_BYTES : words() * Long.BYTES;
  }

  /** Any bytes are a seed, so that an input peer cannot give one that is refused as a key. */
  private static KeyStream stream(byte[] seed, long firstWord) {
    return KeyStream.keyedBy(Hashing.sha256().hashBytes(seed), firstWord);
  }

  /** Shares each column's values, at an offset of each privacy peer's submission. */
  public void share(List<long[]> values, byte[][] into, int at) {
    if (words() == 0) {
      return;
    }
    int k = field.stride();
    KeyStream[] streams = new KeyStream[threshold];
    for (int peer = 0; peer < threshold; peer++) {
      byte[] seed = KeyStream.freshBytes(SEED_BYTES);
      System.arraycopy(seed, 0, into[peer], at, SEED_BYTES);
      streams[peer] = stream(seed, 0);
    }
    long[][] known = new long[threshold + 1][BLOCK * k];
    Polynomials.Evaluator polynomials =
        new Polynomials(field, LongStream.rangeClosed(1, threshold).toArray(), privacyPeers)
            .evaluator(1, known, new long[1][BLOCK * k]);
    for (int c = 0; c < columns.size(); c++) {
      if (!columns.get(c).isWords()) {
        continue;
      }
      int width = width(columns.get(c));
      long[][] bits = new Transposition(1).toBits(new long[][] {values.get(c)}, width);
      int words = width * bits[0].length;
      for (int from = 0; from < words; from += BLOCK) {
        int count = Math.min(BLOCK, words - from);
        for (int i = 0; i < count; i++) {
          known[0][i * k] = bits[(from + i) % width][(from + i) / width];
        }
        for (int peer = 0; peer < threshold; peer++) {
          streams[peer].fill(field, known[peer + 1], count * k);
        }
        polynomials.start(count * k);
        int offset = Math.toIntExact(at + (starts[c] + (long) from * k) * Long.BYTES);
        for (int peer = threshold; peer < privacyPeers; peer++) {
          field.pack(polynomials.at(peer + 1), count * k, into[peer], offset);
        }
      }
    }
  }

  /** So many of the words that the privacy peer with this point holds. */
  long[] read(StoredShares stored, int point, long first, int count) {
    long[] words = new long[count];
    if (point <= threshold && !stored.areRepaired()) {
      stream(stored.read(0, SEED_BYTES), first).fill(field, words, count);
    } else {
      int from = Math.toIntExact(first * Long.BYTES);
      Packing.read(Long.BYTES, stored.read(from, from + count * Long.BYTES), 0, words, 0, count);
    }
    return words;
  }

  /** The bits of a range of a column, of each of these submissions in turn. */
  public long[][] read(List<StoredShares> submissions, int point, int column, int from, int to) {
    int k = field.stride();
    int width = width(columns.get(column));
    int length = to - from;
    int groups = Slices.words(to) - from / 64;
    long[][] bits =
        new long[width][Slices.words(Math.multiplyExact(length, submissions.size())) * k];
    long[] bit = new long[groups * k];
    for (int peer = 0; peer < submissions.size(); peer++) {
      long[] words =
          read(
              submissions.get(peer),
              point,
              starts[column] + (long) (from / 64) * width * k,
              groups * width * k);
      for (int place = 0; place < width; place++) {
        for (int plane = 0; plane < k; plane++) {
          for (int group = 0; group < groups; group++) {
            bit[group * k + plane] = words[(group * width + place) * k + plane];
          }
        }
        Slices.copy(bit, from % 64, bits[place], peer * length, length, k);
      }
    }
    return bits;
  }
}
