package org.sepia.internal.bits;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.sepia.internal.engine.Row;
import org.sepia.internal.engine.Session;
import org.sepia.internal.field.BinaryField;
import org.sepia.internal.order.Shuffle;

/** Gates on Shamir shares in a binary field: an AND is a multiplication. */
public final class SharedGates implements Gates {
  /** The fewest words of a round that are worth a core of their own. */
  private static final int GRAIN = 1 << 18;

  private final Session session;
  private final BinaryField field;

  /** For shares that were dealt among so many privacy peers, of which the committee may be some. */
  public SharedGates(Session session, int privacyPeers) {
    this.session = session;
    this.field = BinaryField.serving(privacyPeers);
  }

  @Override
  public BinaryField field() {
    return field;
  }

  @Override
  public long one() {
    return field.isInfinite(session.committee().point(session.committee().self())) ? 0 : -1;
  }

  @Override
  public long[][] evaluate(List<Gate> gates) {
    int k = field.stride();
    long[][] outputs = new long[gates.size()][gates.get(0).a.length];
    session
        .lane()
        .inParts(
            outputs[0].length / k,
            Math.max(1, GRAIN / gates.size()),
            (lane, from, to) -> {
              long[] left = new long[Math.min(Row.BLOCK, k * (to - from))];
              long[] right = new long[left.length];
              List<Row> rows = new ArrayList<>();
              for (Gate gate : gates) {
                rows.add(
                    new Row(
                        new Product(gate, left, right), outputs[rows.size()], k * from, k * to));
              }
              lane.multiply(field, rows);
              for (int g = 0; g < outputs.length; g++) {
                add(gates.get(g).e, outputs[g], k * from, k * to);
              }
            });
    return outputs;
  }

  /** A gate's local product, with two blocks to work in. */
  private final class Product implements Row.Source {
    private final Gate gate;
    private final long[] left;
    private final long[] right;

    Product(Gate gate, long[] left, long[] right) {
      this.gate = gate;
      this.left = left;
      this.right = right;
    }

    @Override
    public void fill(int position, int count, long[] block) {
      if (field.stride() == 2) {
        fillInOnePass(position, count, block);
        return;
      }
      xor(gate.a, gate.b, position, left, count);
      xor(gate.c, gate.d, position, right, count);
      field.scaledProducts(left, 0, right, 0, block, count);
    }

    private void fillInOnePass(int position, int count, long[] block) {
      long[] a = gate.a;
      long[] b = gate.b;
      long[] c = gate.c;
      long[] d = gate.d;
      for (int i = 0; i < count; i += 2) {
        int n = position + i;
        long x0 = a[n] ^ b[n];
        long x1 = a[n + 1] ^ b[n + 1];
        long y0 = c[n] ^ d[n];
        long y1 = c[n + 1] ^ d[n + 1];
        block[i] = (x0 & y0) ^ (x1 & y1);
        block[i + 1] = (x0 & y0) ^ ((x0 ^ x1) & (y0 ^ y1));
      }
    }

    /** In GF(4), where a term is a bilinear form of two planes of each factor, in one pass. */
    @Override
    public void fillTerms(
        BinaryField binary, long weight, int position, int count, long[] block, long[] terms) {
      if (binary.stride() != 2) {
        Row.Source.super.fillTerms(binary, weight, position, count, block, terms);
        return;
      }
      long ofOne = -(weight & 1);
      long ofX = -(binary.multiply(weight, 2) & 1);
      long ofSquare = ofOne ^ ofX;
      long[] a = gate.a;
      long[] b = gate.b;
      long[] c = gate.c;
      long[] d = gate.d;
      for (int i = 0; i < count / 2; i++) {
        int n = position + 2 * i;
        long low = c[n] ^ d[n];
        long high = c[n + 1] ^ d[n + 1];
        terms[i] =
            ((a[n] ^ b[n]) & ((low & ofOne) ^ (high & ofX)))
                ^ ((a[n + 1] ^ b[n + 1]) & ((low & ofX) ^ (high & ofSquare)));
      }
    }
  }

  private static void xor(long[] a, long[] b, int from, long[] into, int count) {
    for (int i = 0; i < count; i++) {
      into[i] = a[from + i] ^ b[from + i];
    }
  }

  private static void add(long[] a, long[] into, int from, int to) {
    for (int i = from; i < to; i++) {
      into[i] ^= a[i];
    }
  }

  /** What lies beyond the length may be secret, so it is cleared before the shares are sent. */
  @Override
  public long[][] open(long[][] bits, int length) {
    long[][] opened = Slices.slice(bits, 0, length, field.stride());
    session.lane().open(field, Arrays.stream(opened).map(x -> new Row(Row.copying(x), x)).toList());
    Arrays.setAll(opened, bit -> field.terms(opened[bit], 1));
    return opened;
  }

  @Override
  public long[][] shuffle(long[][] limbs, int rows, int run) {
    return Shuffle.supply(session.lane(), rows, run).get().apply(session.lane(), field, limbs);
  }
}
