package org.sepia.internal.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.sharing.CommitteeGroups;
import org.sepia.internal.sharing.KeyStream;

/**
 * The keys of the {@link CommitteeGroups} that this member is in, for one active session. The key
 * of a wholly honest group is what the cheats lack, and everything that is hidden from them rests
 * on it.
 */
final class GroupKeys {
  /** What a stream is for. Terms and coefficients are drawn in no fixed order between them. */
  enum Use {
    TERMS,
    COEFFICIENTS
  }

  private final CommitteeGroups groups;
  private final Map<Integer, byte[]> keys;
  private final Map<ResharingPlan.Name, ResharingPlan> plans = new ConcurrentHashMap<>();
  private final Committee committee;

  private GroupKeys(Committee committee, CommitteeGroups groups, Map<Integer, byte[]> keys) {
    this.committee = committee;
    this.groups = groups;
    this.keys = keys;
  }

  /**
   * Each group's first member picks its key. Then every two members compare the keys that both
   * should have, and the number of cores, which a cheat could also have told them differently. Two
   * rounds.
   */
  static GroupKeys agree(Lane lane) {
    Session session = lane.session();
    CommitteeGroups groups = new CommitteeGroups(session.committee());
    Map<Integer, byte[]> keys = GroupStreams.keys(lane, groups.members());
    HashComparison.start(
            lane,
            member -> {
              Hasher hasher = Hashing.sha256().newHasher().putInt(session.parallelism());
              Arrays.stream(groups.own())
                  .filter(group -> groups.contains(group, member))
                  .forEach(group -> hasher.putBytes(requireNonNull(keys.get(group))));
              return hasher.hash();
            })
        .finish("they began the session with different keys or settings");
    return new GroupKeys(session.committee(), groups, keys);
  }

  CommitteeGroups groups() {
    return groups;
  }

  /** A stream of one of this member's groups, with a key of its own for each lane and use. */
  KeyStream stream(HashCode lane, int group, Use use) {
    Hasher hasher = Hashing.hmacSha256(requireNonNull(keys.get(group))).newHasher();
    return KeyStream.keyedBy(
        hasher.putBytes(lane.asBytes()).putInt(group).putUnencodedChars(use.name()).hash());
  }

  ResharingPlan plan(Arithmetic field, int group, ResharingPlan.Values values) {
    return plans.computeIfAbsent(
        new ResharingPlan.Name(field.id(), group, values),
        unused -> new ResharingPlan(committee, groups, field, group, values));
  }
}
