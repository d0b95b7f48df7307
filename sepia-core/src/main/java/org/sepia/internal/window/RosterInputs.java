package org.sepia.internal.window;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkElementIndex;
import static com.google.common.base.Preconditions.checkPositionIndexes;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.sepia.internal.noise.LaplaceSampler;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;
import org.sepia.protocol.Column;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Noise;
import org.sepia.protocol.PrivateOutput;
import org.sepia.protocol.Rule;

/** A roster's submissions, as shares or in the clear, and the protocol's steps over them. */
abstract class RosterInputs implements Inputs {
  /** A rule is checked for so many input peers side by side, each on a thread. */
  private static final int PEERS_AT_ONCE = 64;

  final Layout layout;
  private final List<String> names;
  private final int readableColumns;
  private final SortedMap<Integer, List<SecretVector>> masked = new ConcurrentSkipListMap<>();
  private volatile boolean computing;
  private final AtomicBoolean noised = new AtomicBoolean();

  RosterInputs(Layout layout, Collection<String> names) {
    this.layout = layout;
    this.names = List.copyOf(names);
    readableColumns = layout.isNoisy() ? layout.protocolColumns() : layout.columns().size();
  }

  /** One of {@link Layout#sections} of one input peer's submission. */
  abstract SecretVector section(int peer, int section);

  @Override
  public final int count() {
    return names.size();
  }

  @Override
  public final List<String> names() {
    return names;
  }

  /**
   * The number of a column's section. A protocol can reach neither a pad nor the noise's seeds, but
   * as in release 1.0.0 the clipping bit.
   */
  final int checkColumn(int column) {
    checkElementIndex(column, readableColumns, "A column");
    checkArgument(
        !layout.columns().get(column).isWords(),
        "Column %s holds words; read it with Inputs.words.",
        column);
    return column;
  }

  /** A range of a column of words, once it is known to be one. */
  abstract SecretWords wordsOfAll(int column, int from, int to);

  @Override
  public final SecretWords words(int column, int from, int to) {
    Column declared =
        layout.columns().get(checkElementIndex(column, layout.columns().size(), "A column"));
    checkArgument(declared.isWords(), "Column %s holds no words.", column);
    checkPositionIndexes(from, to, declared.length());
    return wordsOfAll(column, from, to);
  }

  @Override
  public final SecretVector ofPeer(int peer, int column) {
    return section(checkElementIndex(peer, count(), "An input peer"), checkColumn(column));
  }

  @Override
  public final void openTo(int peer, SecretVector... outputs) {
    checkElementIndex(peer, count(), "An input peer");
    checkState(computing, "Only compute can open a value to an input peer.");
    List<PrivateOutput> declared = layout.privateOutputs().vectors();
    checkArgument(
        outputs.length == declared.size() && outputs.length > 0,
        "openTo takes a vector for each of the protocol's %s private outputs, and was given %s.",
        declared.size(),
        outputs.length);
    List<SecretVector> sums = new ArrayList<>();
    for (SecretVector output : outputs) {
      PrivateOutput wanted = declared.get(sums.size());
      checkArgument(
          output.field().equals(wanted.field()) && output.length() == wanted.length(),
          "Private output %s is declared as %s values in %s, not %s in %s.",
          sums.size(),
          wanted.length(),
          wanted.field(),
          output.length(),
          output.field());
      checkOpenable(output);
      sums.add(section(peer, layout.firstPadSection() + sums.size()).wrapping().plus(output));
    }
    sums.add(section(peer, layout.firstPadSection() + sums.size()));
    checkState(
        masked.putIfAbsent(peer, sums) == null,
        "openTo was called twice for %s. An input peer gets its private outputs once.",
        names.get(peer));
  }

  /** The random bits that the sum of all input peers' seeds stands for. */
  abstract LaplaceSampler.RandomWords randomWords(NoiseSeeds seeds, SecretVector sum);

  @Override
  public final SecretVector addNoise(SecretVector values) {
    Noise noise = Noise.of(layout.job()).orElse(null);
    if (noise == null) {
      return values;
    }
    checkState(computing, "Only compute can add noise.");
    checkState(
        !noised.getAndSet(true), "addNoise was called twice. Give it all the values at once.");
    SecretVector seeds =
        IntStream.range(0, count())
            .mapToObj(peer -> section(peer, layout.protocolColumns()).wrapping())
            .reduce(SecretVector::plus)
            .orElseThrow();
    LaplaceSampler.RandomWords random = randomWords(new NoiseSeeds(layout.job()), seeds);
    return values.plus(
        new LaplaceSampler(noise.epsilon(), noise.sensitivity())
            .sample(engine(), values.field(), values.length(), random));
  }

  /** Checks what {@link SecretVector#open} would, where that is possible. */
  void checkOpenable(SecretVector output) {}

  /** The protocol's {@code compute}, and then the opening of its private outputs. */
  final long[] compute() {
    computing = true;
    long[] opened = layout.protocol().compute(layout.job(), this);
    computing = false;
    checkState(
        noised.get() || Noise.of(layout.job()).isEmpty(),
        "The job has an epsilon, and the protocol never called addNoise.");
    return layout.privateOutputs().open(engine(), opened, count(), masked);
  }

  /** What the protocol wants to be 0. Each vector has equally many values for each peer in turn. */
  final List<SecretVector> violations() {
    List<SecretVector> all = new ArrayList<>(layout.protocol().violations(layout.job(), this));
    for (SecretVector violations : all) {
      checkArgument(
          violations.length() % count() == 0,
          "%s violations do not divide among %s input peers.",
          violations.length(),
          count());
    }
    layout.protocol().rules(layout.job()).forEach(rule -> all.add(violations(rule)));
    return all;
  }

  private SecretVector violations(Rule rule) {
    List<Integer> columns = IntStream.range(0, layout.protocolColumns()).boxed().toList();
    List<Supplier<SecretVector>> checks = new ArrayList<>();
    for (int p = 0; p < count(); p++) {
      int peer = p;
      checks.add(() -> rule.violations(Lists.transform(columns, column -> ofPeer(peer, column))));
    }
    List<SecretVector> parts = new ArrayList<>();
    Lists.partition(checks, PEERS_AT_ONCE).forEach(some -> parts.addAll(engine().together(some)));
    checkArgument(
        parts.stream().allMatch(part -> part.length() == parts.get(0).length()),
        "A rule must give equally many values for each input peer.");
    return engine().concat(parts);
  }
}
