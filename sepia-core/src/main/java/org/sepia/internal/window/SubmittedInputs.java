package org.sepia.internal.window;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.sepia.internal.engine.Row;
import org.sepia.internal.field.Kernels;
import org.sepia.internal.noise.LaplaceSampler;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.vector.SharedBackend;
import org.sepia.mpc.Engine;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;

/** A roster's submissions, kept packed and unpacked only as a protocol asks for them. */
final class SubmittedInputs extends RosterInputs {
  private final SharedBackend engine;
  private final List<byte[]> submissions;
  private final List<StoredShares> words;

  SubmittedInputs(SharedBackend engine, Layout layout, Map<String, HeldSubmission> submissions) {
    super(layout, submissions.keySet());
    this.engine = engine;
    this.submissions = submissions.values().stream().map(held -> held.elements).toList();
    this.words = submissions.values().stream().map(held -> held.words).toList();
  }

  @Override
  SecretWords wordsOfAll(int column, int from, int to) {
    Committee committee = engine.session().committee();
    long[][] bits = layout.words().read(words, committee.point(committee.self()), column, from, to);
    return engine.wrap(bits, (to - from) * count(), 31 * origin(from, column) + to);
  }

  @Override
  public Engine engine() {
    return engine;
  }

  @Override
  SecretVector section(int peer, int number) {
    Layout.Section section = layout.sections().get(number);
    return engine.wrap(section.field(), section.read(submissions.get(peer)), origin(peer, number));
  }

  @Override
  public SecretVector column(int column) {
    Layout.Section section = layout.sections().get(checkColumn(column));
    int length = section.length();
    long[] shares = new long[Math.multiplyExact(length, count())];
    for (int peer = 0; peer < count(); peer++) {
      section.read(submissions.get(peer), 0, shares, peer * length, length);
    }
    return engine.wrap(section.field(), shares, origin(-1, column));
  }

  @Override
  public SecretVector sum(int column) {
    Layout.Section section = layout.sections().get(checkColumn(column));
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
    return engine.wrap(section.field(), sum, origin(-2, column));
  }

  @Override
  LaplaceSampler.RandomWords randomWords(NoiseSeeds seeds, SecretVector sum) {
    return seeds.shared(engine, sum);
  }

  private static long origin(int peer, int section) {
    return ((long) peer << Integer.SIZE) | section;
  }
}
