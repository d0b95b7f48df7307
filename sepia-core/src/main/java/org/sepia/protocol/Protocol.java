package org.sepia.protocol;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.ServiceLoader;
import java.util.Set;
import org.sepia.mpc.ComputationException;
import org.sepia.mpc.Engine;
import org.sepia.mpc.SecretVector;

/**
 * A private computation, in three parts: what an input peer shares ({@link #columns} and {@link
 * #share}), what the privacy peers compute ({@link #compute}), and how the result reads ({@link
 * #read}).
 *
 * <p>It may also describe its result, for the report and the outputs: see {@link #resultType},
 * {@link #localValue} and {@link #disclosure}.
 *
 * <p>Peers find protocols with {@link ServiceLoader}: give the class a public constructor without
 * arguments, and name it in {@code META-INF/services/org.sepia.protocol.Protocol}. One instance
 * serves many peers and threads at once, so it keeps no state.
 *
 * @param <R> the result, best a record: the command line prints its components
 */
public interface Protocol<R> {
  /** The name in {@code sepia run NAME}: lower case, with hyphens. */
  String name();

  /** A sentence for the help text. */
  String description();

  /**
   * The first {@link Job#format} that has it. Of two protocols with one name, that of the earlier
   * format is used, so a plug-in that leaves this alone keeps its name in every release.
   */
  default int firstFormat() {
    return 1;
  }

  /** The shapes of input it takes. Where data could be read as either, a vector is preferred. */
  default Set<Input.Kind> accepts() {
    return Set.of(Input.Kind.VECTOR);
  }

  /**
   * Whether its vectors may hold negative numbers and decimals. If so, {@link Bounds#min} may be
   * negative, and {@link #share} gets exact integers, scaled by {@link Bounds#decimals}. Any other
   * protocol is never given such a job or such an input.
   */
  default boolean acceptsSignedDecimals() {
    return false;
  }

  /**
   * The most events of an input peer where a federation's job in format 2 does not say. The job has
   * its options and its keys, and room for one event.
   */
  default OptionalInt defaultMaxEvents(Job job) {
    return OptionalInt.empty();
  }

  /**
   * What the result shows of the events' weights. Only a job that reveals keys and no weights may
   * look back further than its period.
   */
  default WeightUse weightUse(Job job) {
    return WeightUse.REVEALED;
  }

  /**
   * If the first input is a question, and the others are histories that answer it: the option that
   * gives its most keys. A federation computes such a job when a member asks, not by the clock. The
   * answer must be a private output of the first input peer.
   */
  default Optional<Option> questionSize() {
    return Optional.empty();
  }

  /** Its public parameters. */
  default List<Option> options() {
    return List.of();
  }

  /**
   * The vectors each input peer shares. They depend on the job alone, so a submission's size says
   * nothing about its content.
   *
   * @throws IllegalArgumentException if the job cannot be computed, with a sentence that says why
   */
  List<Column> columns(Job job);

  /**
   * The vectors that {@link #compute} can hand to an input peer alone, with {@link Inputs#openTo}.
   * That peer reads them in {@link #readPrivate}. They need a job in format 2.
   */
  default List<PrivateOutput> privateOutputs(Job job) {
    return List.of();
  }

  /**
   * The most memory that {@link #violations} and {@link #compute} need at one privacy peer, in
   * bytes. A job that would not fit is refused before it starts. By default, room for every input
   * peer's columns four times over; {@link SecretVector#bits} and {@link Engine#sort} need a word
   * for each bit besides.
   */
  default long memory(Job job) {
    return 4L
        * Long.BYTES
        * job.inputPeers()
        * columns(job).stream().mapToLong(Column::length).sum();
  }

  /**
   * Runs at an input peer: the values of each column, from an input within the job's bounds. By
   * default the input vector is the only column.
   */
  default List<long[]> share(Job job, Input input) {
    if (input.kind() != Input.Kind.VECTOR) {
      throw new ComputationException(
          "The protocol "
              + name()
              + " accepts events, so it must override share to turn them into columns.");
    }
    return List.of(input.values());
  }

  /**
   * Runs at an input peer: whether {@link #share}, which gave {@code shared}, had to leave
   * something out of an input that is within the bounds. The input then counts as clipped, or is
   * refused if the job allows no clipping.
   */
  default boolean clips(Job job, Input input, List<long[]> shared) {
    return false;
  }

  /**
   * Runs at each privacy peer before {@link #compute}, to make the randomness that it will need in
   * a few rounds; see {@link Engine#prepareComparisons}. A job in format 1 leaves it out.
   */
  default void prepare(Job job, Engine engine) {}

  /**
   * What an honest submission obeys besides its columns' bounds. In a verified job, an input peer
   * that breaks a rule is left out. A rule takes its rounds once for every 64 input peers.
   */
  default List<Rule> rules(Job job) {
    return List.of();
  }

  /**
   * As {@link #rules}, for all input peers at once: whatever must be zero in an honest submission.
   * Each vector has equally many values for each input peer, <b>one peer after another</b>, as in
   * {@link Inputs#column}. In any other order, a cheat gets honest peers left out.
   */
  default List<SecretVector> violations(Job job, Inputs inputs) {
    return List.of();
  }

  /**
   * Runs at each privacy peer: computes on the shares, and returns the opened numbers that every
   * input peer receives. All privacy peers must make the same calls in the same order, so branch
   * only on the job and on opened values.
   */
  long[] compute(Job job, Inputs inputs);

  /**
   * Runs at an input peer: the result that {@link #compute}'s numbers stand for.
   *
   * @param inputPeers the names of those that took part, in the order of {@link Inputs}
   */
  R read(Job job, List<String> inputPeers, long[] opened);

  /**
   * Runs in place of {@link #read} at an input peer that {@link #compute} handed private outputs.
   * Any other, such as one that was absent or disqualified, has what {@code read} gives.
   *
   * @param own its values of each of {@link #privateOutputs}
   */
  default R readPrivate(Job job, List<String> inputPeers, long[] opened, List<long[]> own) {
    throw new ComputationException(
        "The protocol " + name() + " has private outputs, so it must override readPrivate.");
  }

  /**
   * What the job's results are. Without it, the result's components are taken for what they look
   * like, and no local value stands beside them.
   */
  default Optional<ResultType<R>> resultType(Job job) {
    return Optional.empty();
  }

  /**
   * Runs at an input peer: what {@link #resultType}'s scalars or vector are for its own input
   * alone, or none. It is set beside the result, and never leaves the peer. Rows need none: a
   * revealed key is looked up in the input.
   */
  default double[] localValue(Job job, Input input) {
    return new double[0];
  }

  /** All that {@link #compute} opens in this job, for {@code sepia explain} and the report. */
  default Optional<Disclosure> disclosure(Job job) {
    return Optional.empty();
  }
}
