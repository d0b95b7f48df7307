package org.sepia.protocols;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.Option;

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
  }

  private SetOperation() {}

  abstract int reportsNeeded(int inputPeers);

  @Override
  public List<Option> options() {
    return List.of(SIZE);
  }

  @Override
  Events events(Job job) {
    long largestSize = (long) job.inputPeers() * job.bounds().length();
    return new Events(job, Events.cheaperGrouping(job), Set.of(), largestSize);
  }

  @Override
  public long[] compute(Job job, Inputs inputs) {
    Table totals = events(job).totals(inputs);
    SecretVector member =
        Counts.atLeast(totals.reports(), reportsNeeded(inputs.count()), inputs.count());
    return job.isSet(SIZE)
        ? member.sum().open()
        : new Table(totals.key(), List.of()).openFlagged(member);
  }

  @Override
  public Members read(Job job, List<String> inputPeers, long[] opened) {
    if (job.isSet(SIZE)) {
      return new Members(opened[0], null);
    }
    List<Key> keys = events(job).read(opened, 0, (key, amounts) -> key).sorted().toList();
    return new Members(keys.size(), keys);
  }
}
