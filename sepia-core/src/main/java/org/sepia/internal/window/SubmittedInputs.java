package org.sepia.internal.window;

import static com.google.common.base.Preconditions.checkElementIndex;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.vector.SharedBackend;
import org.sepia.mpc.Engine;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Inputs;

/** A roster's submissions, kept packed and unpacked only as a protocol asks for them. */
final class SubmittedInputs implements Inputs {
  private final SharedBackend engine;
  private final Layout layout;
  private final List<byte[]> submissions;

  SubmittedInputs(SharedBackend engine, Layout layout, Collection<byte[]> submissions) {
    this.engine = engine;
    this.layout = layout;
    this.submissions = List.copyOf(submissions);
  }

  @Override
  public Engine engine() {
    return engine;
  }

  @Override
  public int count() {
    return submissions.size();
  }

  private Layout.Section section(int column) {
    return layout.sections().get(checkElementIndex(column, layout.columns().size(), "A column"));
  }

  @Override
  public SecretVector ofPeer(int peer, int column) {
    Layout.Section section = section(column);
    checkElementIndex(peer, count(), "An input peer");
    return engine.wrap(section.field(), section.read(submissions.get(peer)));
  }

  @Override
  public SecretVector column(int column) {
    Layout.Section section = section(column);
    int length = section.length();
    long[] shares = new long[Math.multiplyExact(length, count())];
    for (int peer = 0; peer < count(); peer++) {
      section.read(submissions.get(peer), 0, shares, peer * length, length);
    }
    return engine.wrap(section.field(), shares);
  }

  @Override
  public SecretVector sum(int column) {
    Layout.Section section = section(column);
    Kernels kernels = engine.session().kernels(section.field());
    long[] sum = new long[section.length()];
    long[] block = new long[Row.BLOCK];
    long[] total = new long[Row.BLOCK];
    for (int from = 0; from < sum.length; from += block.length) {
      int count = Math.min(block.length, sum.length - from);
      Arrays.fill(total, 0);
      for (byte[] submission : submissions) {
        section.read(submission, from, block, 0, count);
        kernels.addTo(block, total, count);
      }
      System.arraycopy(total, 0, sum, from, count);
    }
    return engine.wrap(section.field(), sum);
  }
}
