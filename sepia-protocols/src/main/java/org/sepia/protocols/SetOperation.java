package org.sepia.protocols;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sepia.protocol.Disclosure;
import org.sepia.protocol.Input;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.Option;
import org.sepia.protocol.ResultType;
import org.sepia.protocol.WeightUse;

/**
 * The intersection or union of the input peers' keys: correlation that needs every reporter, or any
 * one. Opens the keys, without weights, counts or reporters; or with {@code size} only how many.
 */
public abstract sealed class SetOperation extends EventProtocol<SetOperation.Members> {
  /** Whether only the number of keys is opened. */
  public static final Option SIZE = Option.flag("size", "Reveal only how many keys there are.");

  /**
   * The resulting set.
   *
   * @param count its size
   * @param keys its keys in ascending order, unless the job reveals only the size
   */
  public record Members(long count, @Nullable List<Key> keys) {}

  /** The keys that every input peer reports. */
  public static final class Intersection extends SetOperation {
    /** The protocol. */
    public Intersection() {}

    @Override
    public String name() {
      return "intersection";
    }

    @Override
    public String description() {
      return "Reveal the keys that every network reports, or only their number.";
    }

    @Override
    int reportsNeeded(int inputPeers) {
      return inputPeers;
    }

    @Override
    public Optional<Disclosure> disclosure(Job job) {
      return Optional.of(
          job.isSet(SIZE)
              ? Disclosure.of(
                  "how many keys every input peer reported, but not which",
                  "An input peer that submits a single key learns whether all the others hold it.")
              : Disclosure.of(
                  "each key that every input peer reported, in the clear",
                  "An input peer that submits guessed keys learns which of them all the others hold."));
    }
  }

  /** The keys that any input peer reports. */
  public static final class Union extends SetOperation {
    /** The protocol. */
    public Union() {}

    @Override
    public String name() {
      return "union";
    }

    @Override
    public String description() {
      return "Reveal the keys that any network reports, but not whose, or only their number.";
    }

    @Override
    int reportsNeeded(int inputPeers) {
      return 1;
    }

    @Override
    public Optional<Disclosure> disclosure(Job job) {
      return Optional.of(
          job.isSet(SIZE)
              ? Disclosure.of(
                  "how many different keys were reported, but not which",
                  "An input peer can infer from the count how many of the keys it submits the others also hold.")
              : Disclosure.of(
                  "every key that any input peer reported, in the clear, but not whose it is",
                  "Every key submitted is revealed. A key may name its reporter by itself, as an address inside a member's network does."));
    }
  }

  private SetOperation() {}

  abstract int reportsNeeded(int inputPeers);

  @Override
  public List<Option> options() {
    return List.of(SIZE);
  }

  @Override
  public WeightUse weightUse(Job job) {
    return WeightUse.IGNORED;
  }

  @Override
  Events events(Job job) {
    long keys =
        job.isSet(SIZE)
            ? 0
            : (long) job.inputPeers() * job.bounds().length() / reportsNeeded(job.inputPeers());
    return FieldEvents.usualGrouping(job)
        .<Events>map(grouping -> new FieldEvents(job, grouping, Set.of(), OptionalLong.empty()))
        .orElseGet(() -> new WordEvents(job, Set.of(), 0, keys));
  }

  @Override
  public long[] compute(Job job, Inputs inputs) {
    int needed = reportsNeeded(inputs.count());
    return job.isSet(SIZE)
        ? events(job).countReported(inputs, needed)
        : events(job).openReported(inputs, needed);
  }

  @Override
  public Members read(Job job, List<String> inputPeers, long[] opened) {
    if (job.isSet(SIZE)) {
      return new Members(opened[0], null);
    }
    List<Key> keys =
        events(job).read(opened, inputPeers).map(ResultType.Row::key).sorted().toList();
    return new Members(keys.size(), keys);
  }

  @Override
  public Optional<ResultType<Members>> resultType(Job job) {
    return Optional.of(
        job.isSet(SIZE)
            ? ResultType.scalar("events", Members::count).count()
            : ResultType.rows(
                members ->
                    requireNonNull(members.keys()).stream()
                        .map(key -> new ResultType.Row(key, null, null, null))
                        .toList()));
  }

  @Override
  public double[] localValue(Job job, Input input) {
    return job.isSet(SIZE) ? new double[] {input.size()} : new double[0];
  }
}
