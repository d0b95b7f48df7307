package org.sepia.protocols;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.sepia.mpc.SecretBits;
import org.sepia.mpc.SecretVector;
import org.sepia.protocol.Disclosure;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.Key;
import org.sepia.protocol.Option;
import org.sepia.protocol.ResultType;

/**
 * The k keys with the largest total weight, exact over what was submitted. The events are added up
 * by key and sorted again by weight; only the first k rows are opened.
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
   *     revealed, or random ones if the job's keys are wider than 192 bits.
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

  /** Always sorted: pairwise, the rows' order would break ties by who reported a key first. */
  @Override
  Events events(Job job) {
    long rows = (long) job.inputPeers() * job.bounds().length();
    return new Events(job, new SortedGrouping(job), Set.of(Events.Amount.WEIGHT), rows);
  }

  private static int weightBits(Job job) {
    return Long.SIZE - Long.numberOfLeadingZeros(job.maxTotal());
  }

  @Override
  public long memory(Job job) {
    return super.memory(job)
        + (long) Long.BYTES * job.inputPeers() * job.bounds().length() * weightBits(job);
  }

  @Override
  public long[] compute(Job job, Inputs inputs) {
    Table totals = events(job).totals(inputs);
    if (!new SortedGrouping(job).isShort()) {
      // Ties would go to the lowest fingerprints, which would show how many keys are tied.
      totals = totals.with(inputs.engine().shuffle(totals.columns()));
    }
    SecretVector weight = totals.amounts().get(1);
    SecretVector reported = Counts.atLeast(totals.reports(), 1, inputs.count());

    // Descending by weight, and at weight 0 the reported keys before the empty rows.
    List<SecretVector> order = new ArrayList<>(List.of(reported));
    order.addAll(weight.bits(weightBits(job)).bits());
    order.replaceAll(SecretVector::not);
    Table table = new Table(totals.key(), List.of(reported, weight));
    Table ranked = table.with(inputs.engine().sort(SecretBits.of(order), table.columns()));

    int k = (int) Math.min(job.get(K), ranked.rows());
    int found = (int) Math.min(k, ranked.reports().slice(0, k).sum().open()[0]);
    return new Table(ranked.key(), ranked.amounts().subList(1, 2))
        .open(IntStream.range(0, found).toArray());
  }

  @Override
  public Ranking read(Job job, List<String> inputPeers, long[] opened) {
    return new Ranking(
        events(job)
            .read(opened, 1, (key, amounts) -> new Item(key, amounts.get(0)))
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
