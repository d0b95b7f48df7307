package org.sepia.protocols;

import static org.sepia.protocols.WordEvents.bitsOf;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.sepia.mpc.Field;
import org.sepia.mpc.SecretVector;
import org.sepia.mpc.SecretWords;
import org.sepia.protocol.Column;
import org.sepia.protocol.Disclosure;
import org.sepia.protocol.Inputs;
import org.sepia.protocol.Job;
import org.sepia.protocol.PrivateOutput;
import org.sepia.protocol.Protocol;
import org.sepia.protocol.ResultType;

/**
 * Tells each input peer alone, at each position, 1 plus the number of peers with a larger value. To
 * the privacy peers it opens only masked values and uniformly random permutations.
 */
public final class Rank implements Protocol<Rank.Ranks> {
  /**
   * One input peer's ranks.
   *
   * @param values its rank at each position; none if it is not among the inputs
   */
  public record Ranks(List<Integer> values) {}

  /** The protocol. */
  public Rank() {}

  @Override
  public String name() {
    return "rank";
  }

  @Override
  public String description() {
    return "Tell each member, and nobody else, its place among the members' values.";
  }

  @Override
  public int firstFormat() {
    return 2;
  }

  @Override
  public boolean acceptsSignedDecimals() {
    return true;
  }

  @Override
  public List<Column> columns(Job job) {
    return List.of(new PositionSort(job).column());
  }

  @Override
  public List<PrivateOutput> privateOutputs(Job job) {
    return List.of(new PrivateOutput(rankField(job), job.bounds().length()));
  }

  /** Every member is sent every member's padded ranks, so they are kept narrow. */
  private static Field rankField(Job job) {
    return Field.holding(Math.max(job.inputPeers(), job.threshold() * (job.threshold() + 1L)));
  }

  @Override
  public long memory(Job job) {
    return new PositionSort(job).memory();
  }

  @Override
  public long[] compute(Job job, Inputs inputs) {
    int peers = inputs.count();
    Field field = rankField(job);
    List<SecretVector> blocks =
        new PositionSort(job)
            .map(
                inputs,
                block -> byPeer(ranks(block.values(), peers), block.peers(), peers).toField(field));
    SecretVector ranks = inputs.engine().concat(blocks);
    for (int peer = 0; peer < peers; peer++) {
      int[] own = new int[job.bounds().length()];
      int first = peer;
      Arrays.setAll(own, position -> position * peers + first);
      inputs.openTo(peer, ranks.at(own));
    }
    return new long[0];
  }

  /**
   * The ranks of ascending runs of so many values. The last of some equal values has its place from
   * the run's end, and the others copy that, from twice as far in each step.
   */
  private static SecretWords ranks(SecretWords sorted, int peers) {
    long[] fromTheEnd = new long[sorted.length()];
    Arrays.setAll(fromTheEnd, row -> peers - row % peers);
    long[] hasNext = Arrays.stream(fromTheEnd).map(left -> left > 1 ? 1 : 0).toArray();
    SecretWords tied = sorted.equal(ahead(sorted, 1)).and(sorted.engine().words(1, hasNext));

    // A row's lowest bit says that its rank is still to be copied.
    SecretWords rows = tied.join(sorted.engine().words(bitsOf(peers), fromTheEnd));
    for (int reach = 1; reach < peers; reach *= 2) {
      rows = rows.bits(0, 1).select(ahead(rows, reach), rows);
    }
    return rows.bits(1, rows.width());
  }

  /** In each row the element so many rows on, or the last. */
  private static SecretWords ahead(SecretWords words, int rows) {
    int last = words.length() - 1;
    return words.at(IntStream.rangeClosed(0, last).map(i -> Math.min(i + rows, last)).toArray());
  }

  /** Each run in the order of its owners. Once shuffled, they say nothing of the values' order. */
  private static SecretWords byPeer(SecretWords ranks, SecretWords owners, int peers) {
    SecretWords shuffled = owners.join(ranks).shuffle(peers);
    long[] opened = shuffled.bits(0, owners.width()).open();
    int[] rows = new int[opened.length];
    for (int row = 0; row < rows.length; row++) {
      rows[row - row % peers + (int) opened[row]] = row;
    }
    return shuffled.bits(owners.width(), shuffled.width()).at(rows);
  }

  @Override
  public Ranks read(Job job, List<String> inputPeers, long[] opened) {
    return new Ranks(List.of());
  }

  @Override
  public Ranks readPrivate(Job job, List<String> inputPeers, long[] opened, List<long[]> own) {
    return new Ranks(Arrays.stream(own.get(0)).mapToObj(Math::toIntExact).toList());
  }

  @Override
  public Optional<ResultType<Ranks>> resultType(Job job) {
    return Optional.of(ResultType.vector("rank", Ranks::values).count());
  }

  @Override
  public Optional<Disclosure> disclosure(Job job) {
    return Optional.of(
        Disclosure.of(
            "each member's own rank at each position: 1 plus the number of members with a larger value",
            "A rank says how many of the others are above a member's value, but not which. A rank of 1 bounds everybody's value.",
            "A member that lies can test any value in this way. Over several windows, or several positions with like values, it can narrow down the others' values, but not whose they are.",
            "Members that pool their ranks learn how many others lie between them."));
  }
}
