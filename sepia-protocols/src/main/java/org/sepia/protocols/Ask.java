package org.sepia.protocols;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Column;
import org.sepia.protocol.Disclosure;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.Option;
import org.sepia.protocol.PrivateOutput;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.WeightUse;

/**
 * Tells the first input peer alone, for each of its keys, how many of the others have it too. To
 * the privacy peers it opens only masked values and uniformly random permutations.
 */
public final class Ask implements Protocol<Ask.Answers> {
  /** The fewest sightings that are reported. */
  public static final Option MIN_PEERS =
      Option.number(
          "min-peers",
          "Report a key only if this many other networks have seen it.",
          1,
          1,
          Job.MAX_INPUT_PEERS);

  /** The size of a question. */
  public static final Option MAX_KEYS =
      Option.number("max-keys", "The most keys in a question.", 5000, 1, Bounds.MAX_LENGTH)
          .inLocalRun(Bounds.MAX_LENGTH);

  /** Whether the asker learns who has seen a key. */
  public static final Option REPORTERS =
      Option.flag("reporters", "Name the networks that have seen each key.");

  /**
   * A key of the question that others have seen.
   *
   * @param key the key
   * @param peers how many others have seen it
   * @param reporters who they are, if the job names them
   */
  public record Answer(Key key, int peers, @Nullable List<String> reporters) {}

  /**
   * What an input peer learns.
   *
   * @param answers the most widely seen first, and then by key; none for anybody but the asker
   */
  public record Answers(List<Answer> answers) {}

  /** The protocol. */
  public Ask() {}

  @Override
  public String name() {
    return "ask";
  }

  @Override
  public String description() {
    return "Tell the first network, and nobody else, which of its keys the others have seen.";
  }

  @Override
  public int firstFormat() {
    return 2;
  }

  @Override
  public Set<Input.Kind> accepts() {
    return Set.of(Input.Kind.EVENTS);
  }

  @Override
  public List<Option> options() {
    return List.of(MIN_PEERS, MAX_KEYS, REPORTERS);
  }

  @Override
  public Optional<Option> questionSize() {
    return Optional.of(MAX_KEYS);
  }

  @Override
  public OptionalInt defaultMaxEvents(Job job) {
    return OptionalInt.of(100_000);
  }

  @Override
  public WeightUse weightUse(Job job) {
    return WeightUse.IGNORED;
  }

  @Override
  public List<Column> columns(Job job) {
    checkArgument(
        job.get(MIN_PEERS) < job.inputPeers(),
        "min-peers is %s, but only %s input peers can answer.",
        job.get(MIN_PEERS),
        job.inputPeers() - 1);
    return new KeyLookup(job).slots().columns();
  }

  @Override
  public List<PrivateOutput> privateOutputs(Job job) {
    return List.of(new PrivateOutput(WordEvents.FIELD, new KeyLookup(job).answerLength()));
  }

  @Override
  public long memory(Job job) {
    return new KeyLookup(job).memory();
  }

  @Override
  public List<long[]> share(Job job, Input input) {
    return new KeyLookup(job).slots().share(input);
  }

  @Override
  public boolean clips(Job job, Input input, List<long[]> shared) {
    return new KeyLookup(job).slots().events(shared) < input.size();
  }

  @Override
  public List<SecretVector> violations(Job job, Inputs inputs) {
    return new KeyLookup(job).slots().violations(inputs);
  }

  @Override
  public long[] compute(Job job, Inputs inputs) {
    inputs.openTo(0, new KeyLookup(job).answer(inputs));
    return new long[0];
  }

  @Override
  public Answers read(Job job, List<String> inputPeers, long[] opened) {
    return new Answers(List.of());
  }

  @Override
  public Answers readPrivate(Job job, List<String> inputPeers, long[] opened, List<long[]> own) {
    return new Answers(
        new KeyLookup(job)
            .read(own.get(0), inputPeers)
            .map(row -> new Answer(row.key(), requireNonNull(row.peers()), row.reporters()))
            .sorted(Comparator.comparingInt(Answer::peers).reversed().thenComparing(Answer::key))
            .toList());
  }

  @Override
  public Optional<Disclosure> disclosure(Job job) {
    long minPeers = job.get(MIN_PEERS);
    return Optional.of(
        Disclosure.of(
            "for the asker alone: for each key of its question, how many other members have seen it%s. They are %s. Nobody else learns the keys, their number or the answer"
                .formatted(
                    minPeers > 1 ? ", if they are at least " + minPeers : "",
                    job.isSet(REPORTERS) ? "named" : "not named"),
            String.format(
                Locale.ROOT,
                "A question may hold any %,d keys, guessed ones too. A key that every answering member has seen is known to come from each.",
                KeyLookup.maxKeys(job)),
            "Members that work with the asker can claim to have seen its keys, and so count towards min-peers.",
            "Asking the same twice, once while a member is away, shows what that member has seen. min-peers does not prevent that."));
  }
}
