package org.sepia.protocols;

import static java.util.Objects.requireNonNull;
import static org.sepia.protocols.WordEvents.bitsOf;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.sepia.protocol.Disclosure;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.Option;
import org.sepia.protocol.ResultType;

/**
 * The k keys with the largest total weight, exact over what was submitted. The events are added up
 * by key and ranked by weight; only the first k rows are opened.
 */
public final class TopK extends EventProtocol<TopK.Ranking> {
  /** How many keys to reveal. */
  public static final Option K = Option.number("k", "How many keys to reveal.", 10, 1, 1 << 20);

  /**
   * A revealed key.
   *
   * @param key the key
   * @param weight its total weight
   */
  public record Item(Key key, long weight) {}

  /**
   * The heaviest keys: k of them, or all if there are fewer.
   *
   * @param items heaviest first, then by key. Of keys tied for the last place the lowest are
   *     revealed, or random ones if the job's keys are wider than 192 bits and its security is
   *     passive.
   */
  public record Ranking(List<Item> items) {}

  /** The protocol. */
  public TopK() {}

  @Override
  public String name() {
    return "top-k";
  }

  @Override
  public String description() {
    return "Reveal the k keys with the largest total weight, and no others.";
  }

  @Override
  public List<Option> options() {
    return List.of(K);
  }

  /** Never pairwise, where the rows' order would break ties by who reported a key first. */
  @Override
  Events events(Job job) {
    Set<Events.Amount> shown = Set.of(Events.Amount.WEIGHT);
    return job.format() == 1
        ? new FieldEvents(job, new SortedGrouping(job), shown, OptionalLong.empty())
        : new WordEvents(job, shown, 0, job.get(K));
  }

  @Override
  public long memory(Job job) {
    long rows = (long) job.inputPeers() * job.bounds().length();
    // Format 1 holds the bits of every total. On words, the best rows so far are sorted again.
    long ranking =
        job.format() == 1
            ? Long.BYTES * rows * bitsOf(job.maxTotal())
            : 4 * Math.min(job.get(K), rows) * (128 + job.bounds().keyFormat().bits());
    return super.memory(job) + ranking;
  }

  @Override
  public long[] compute(Job job, Inputs inputs) {
    return events(job).openHeaviest(inputs, job.get(K));
  }

  @Override
  public Ranking read(Job job, List<String> inputPeers, long[] opened) {
    return new Ranking(
        events(job)
            .read(opened, inputPeers)
            .map(row -> new Item(row.key(), requireNonNull(row.weight())))
            .sorted(Comparator.comparingLong(Item::weight).reversed().thenComparing(Item::key))
            .toList());
  }

  @Override
  public Optional<ResultType<Ranking>> resultType(Job job) {
    return Optional.of(
        ResultType.rows(
            ranking ->
                ranking.items().stream()
                    .map(item -> new ResultType.Row(item.key(), null, item.weight(), null))
                    .toList()));
  }

  @Override
  public Optional<Disclosure> disclosure(Job job) {
    return Optional.of(
        Disclosure.of(
            "the "
                + job.get(K)
                + " keys with the largest total weight, in the clear, and those totals",
            "A key is revealed even if only one network reported it. Its total is then that network's own weight.",
            "An input peer can push guessed keys into the ranking, and learn the others' total for each."));
  }
}
