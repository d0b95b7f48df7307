package org.sepia.internal.engine;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.sharing.KeyStream;

/** Key streams that the members of a group have in common and nobody else knows. */
public final class GroupStreams {
  private GroupStreams() {}

  /**
   * A fresh stream for each group that this member is in, by the group's index. Each group's first
   * member picks the key and sends it to the others. One round.
   */
  public static Map<Integer, KeyStream> agree(Lane lane, List<int[]> groups) {
    return ImmutableMap.copyOf(Maps.transformValues(keys(lane, groups), KeyStream::new));
  }

  /** The keys of those streams. */
  static Map<Integer, byte[]> keys(Lane lane, List<int[]> groups) {
    Session session = lane.session();
    Committee committee = session.committee();
    int self = committee.self();
    Header header = lane.step(Header.Kind.GROUP_KEYS, 0, groups.size());
    int[] others = committee.others();
    Map<Integer, byte[]> keys = new HashMap<>();
    for (int group : ledBy(self, self, groups)) {
      keys.put(group, KeyStream.freshBytes(KeyStream.KEY_BYTES));
    }
    for (int member : others) {
      byte[][] theirs = ledBy(self, member, groups).stream().map(keys::get).toArray(byte[][]::new);
      session.send(member, header.frame(Bytes.concat(theirs)));
    }
    for (int member : others) {
      List<Integer> led = ledBy(member, self, groups);
      byte[] frame = lane.receive(member, header, led.size() * KeyStream.KEY_BYTES);
      for (int k = 0; k < led.size(); k++) {
        int at = Header.BYTES + k * KeyStream.KEY_BYTES;
        keys.put(led.get(k), Arrays.copyOfRange(frame, at, at + KeyStream.KEY_BYTES));
      }
    }
    lane.countRound();
    return keys;
  }

  private static List<Integer> ledBy(int leader, int member, List<int[]> groups) {
    return IntStream.range(0, groups.size())
        .filter(g -> groups.get(g)[0] == leader && Ints.contains(groups.get(g), member))
        .boxed()
        .toList();
  }
}
