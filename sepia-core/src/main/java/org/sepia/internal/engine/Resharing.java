package org.sepia.internal.engine;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.sharing.CommitteeGroups;

/**
 * The one way in which an active committee makes a new sharing of a secret v: for a product, a turn
 * of a shuffle or a conversion. It splits v into a term for each group.
 *
 * <p>All groups but one draw their terms from their keys. The senders, who are in the remaining
 * group, show it their parts of v less those terms, under masks that add up to 0. The sum is that
 * group's term. Each term is then shared without a message.
 *
 * <p>If a cheat is in that group, some other group is wholly honest, and its term hides the sum. So
 * whatever the cheats see is uniformly random, even if earlier shares were wrong. A cheat can only
 * send members different parts, or all the same wrong one. {@link Checks} finds both.
 */
final class Resharing extends Exchange {
  private final ActiveLane active;
  private final CommitteeGroups groups;
  private final ResharingPlan plan;
  private final Arithmetic additive;
  private final boolean sends;

  /** The place of the group that learns its term among this member's, or -1. */
  private final int learning;

  private final int[] receivers;
  private final int[] senders;
  private final Hasher learnt = Hashing.sha256().newHasher();
  private final byte[] packed = new byte[(Row.BLOCK + 1) * Long.BYTES];
  private final Deque<Block> waiting = new ArrayDeque<>();
  private final Deque<Block> free = new ArrayDeque<>();

  /** What is kept of a block until the others' parts have come. */
  private final class Block {
    final long[] values = new long[Row.BLOCK];
    final long[] part = new long[Row.BLOCK / field.stride()];
  }

  private Resharing(Lane lane, Arithmetic field, ResharingPlan plan) {
    super(lane, field, field.stride());
    this.plan = plan;
    active = lane.active();
    groups = active.groups();
    additive = field.additive();
    sends = Ints.contains(plan.senders, committee.self());
    learning = Ints.indexOf(groups.own(), plan.group);
    receivers = others(member -> carries(committee.self(), member));
    senders = others(member -> carries(member, committee.self()));
  }

  /** One round. What it makes is unchecked until the lane's next {@link Checks}. */
  static void run(
      Lane lane, Arithmetic field, ResharingPlan plan, Header.Kind kind, List<Row> rows) {
    new Resharing(lane, field, plan).runAndNote(kind, rows);
  }

  private void runAndNote(Header.Kind kind, List<Row> rows) {
    run(kind, rows);
    if (learning >= 0 && rows.stream().anyMatch(row -> row.to > row.from)) {
      active.checks().learnt(groups.members().get(plan.group), learnt.hash());
    }
  }

  @Override
  boolean carries(int sender, int receiver) {
    return Ints.contains(plan.senders, sender) && groups.contains(plan.group, receiver);
  }

  @Override
  void produce(Row row, int position, int count, byte[][] frames, int at) {
    int words = count / field.stride();
    Block block = free.isEmpty() ? new Block() : free.pop();
    waiting.add(block);
    if (plan.holds) {
      row.source.fill(position, count, block.values);
    }
    if (plan.scale != 1) {
      field.terms(block.values, plan.scale, block.values, count);
    }
    if (sends) {
      field.terms(block.values, plan.weight, block.part, words);
      lane.addPartOfZero(additive, plan.senders, block.part, words);
    } else {
      Arrays.fill(block.part, 0, words, 0);
    }
    long[] term = lane.blocks()[0];
    Arrays.fill(row.into, position, position + count, 0);
    for (int place = 0; place < groups.own().length; place++) {
      if (place != learning) {
        active.stream(groups.own()[place]).fill(additive, term, words);
        take(place, term, row, position, words);
        if (plan.masks[place]) {
          additive.subtractFrom(term, block.part, words);
        }
      }
    }
    for (int member : receivers) {
      field.pack(block.part, words, frames[member], at);
    }
  }

  @Override
  void consume(Row row, int position, int count, byte[][] frames, int at) {
    int words = count / field.stride();
    Block block = waiting.remove();
    long[] spare = lane.blocks()[0];
    if (learning >= 0) {
      for (int member : senders) {
        unpack(member, frames[member], at, spare, 0, words);
        additive.addTo(spare, block.part, words);
      }
      field.pack(block.part, words, packed, 0);
      learnt.putBytes(packed, 0, words * field.bytes());
      take(learning, block.part, row, position, words);
    }
    if (plan.holds && plan.subtractsShare) {
      System.arraycopy(row.into, position, spare, 0, count);
      field.subtractFrom(spare, block.values, count);
    }
    ErrorFold fold = active.checks().fold(field);
    for (int place = 0; place < plan.checks.length; place++) {
      if (plan.checks[place]) {
        fold.add(place, plan.checkWeights[place], block.values, count);
      }
    }
    free.push(block);
  }

  private void take(int place, long[] term, Row row, int position, int words) {
    field.addMultiples(plan.sharesOfOne[place], term, row.into, position, words);
    if (row.byGroup != null) {
      System.arraycopy(term, 0, row.byGroup[groups.own()[place]], position / field.stride(), words);
    }
  }
}
