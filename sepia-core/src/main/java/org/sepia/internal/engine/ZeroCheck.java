package org.sepia.internal.engine;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.sepia.internal.field.Arithmetic;
import org.sepia.internal.sharing.CommitteeGroups;

/**
 * The members of each group show each other their parts of some sums, which must be 0.
 *
 * <p>A part is made of shares, so it goes under masks from the keys that its owner has with each
 * other member of the group. Those cancel only in the sum of all parts. So the cheats learn the sum
 * alone, and nothing at all if one honest member of the group holds its part back.
 */
final class ZeroCheck {
  private final Lane lane;
  private final CommitteeGroups groups;
  private final Arithmetic field;
  private final Header header;
  private final int width;

  /** For each of this member's groups. */
  private final long[][] sums;

  private ZeroCheck(Lane lane, Claims.Parts parts) {
    this.lane = lane;
    groups = lane.active().groups();
    field = parts.field;
    header = lane.step(Header.Kind.CHECK, field.id(), parts.words.length);
    width = parts.words.length / groups.own().length;
    sums = new long[groups.own().length][];
    for (int g = 0; g < sums.length; g++) {
      sums[g] = Arrays.copyOfRange(parts.words, g * width, (g + 1) * width);
      lane.addPartOfZero(field, groups.members().get(groups.own()[g]), sums[g], width);
    }
  }

  /** Sends each member the masked parts for the groups that it is in too. */
  static ZeroCheck start(Lane lane, Claims.Parts parts) {
    ZeroCheck check = new ZeroCheck(lane, parts);
    for (int member : lane.session().committee().others()) {
      long[] words = Longs.concat(check.sumsWith(member).toArray(long[][]::new));
      byte[] body = new byte[words.length * parts.field.bytes()];
      parts.field.pack(words, words.length, body, 0);
      lane.session().send(member, check.header.frame(body));
    }
    return check;
  }

  private List<long[]> sumsWith(int member) {
    return IntStream.range(0, sums.length)
        .filter(g -> groups.contains(groups.own()[g], member))
        .mapToObj(g -> sums[g])
        .toList();
  }

  /** Waits for the others' parts, and raises the alarm unless every sum is 0. */
  void finish() {
    boolean passes = true;
    long[] part = new long[width];
    for (int member : lane.session().committee().others()) {
      List<long[]> common = sumsWith(member);
      byte[] frame = lane.receive(member, header, common.size() * width * field.bytes());
      for (int k = 0; k < common.size(); k++) {
        passes &= field.unpack(frame, Header.BYTES + k * width * field.bytes(), part, 0, width);
        field.addTo(part, common.get(k), width);
      }
    }
    if (!passes || Arrays.stream(sums).flatMapToLong(Arrays::stream).anyMatch(sum -> sum != 0)) {
      throw lane.session().alarm("a product or a reshared value is wrong");
    }
  }
}
