package org.sepia.internal.window;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sepia.internal.circuit.Randomness;
import org.sepia.internal.engine.Lane;
import org.sepia.internal.field.BinaryField;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.sharing.CommitteeGroups;
import org.sepia.internal.vector.SharedBackend;

/**
 * Which members' shares of each submission fit together, when t of them may lie about theirs.
 *
 * <ul>
 *   <li>If 2t + 1 agree, the submission is accepted. t + 1 of them are honest, and fix it.
 *   <li>If fewer than h - t of its h holders agree, honest ones differ: the input peer is at fault.
 *   <li>Otherwise it is absent.
 * </ul>
 *
 * <p>So an honest input peer is never at fault, and is accepted if it reached every honest member.
 * For a dishonest one a cheat may have a choice of outcomes, so a submission is decoded only once.
 */
final class InputDecoding {
  /** The finding when shares do not fit that have been decoded or repaired. */
  static final String MISFIT = "shares that were accepted or repaired do not fit together";

  /** For each accepted input peer, in the roster's order, the members whose shares agree. */
  final Map<String, int[]> accepted = new LinkedHashMap<>();

  final Set<String> atFault = new LinkedHashSet<>();
  final Set<String> absent = new LinkedHashSet<>();

  private final Committee committee;

  /** By member and then by input peer, whether it says that it holds the submission. */
  private final long[][] holds;

  InputDecoding(
      SharedBackend engine, Layout layout, List<String> roster, Map<String, StoredShares> held) {
    Lane lane = engine.session().lane();
    committee = engine.session().committee();
    List<@Nullable HeldSubmission> own = new ArrayList<>();
    for (String name : roster) {
      StoredShares stored = held.get(name);
      own.add(stored == null ? null : new HeldSubmission(layout, stored));
    }
    holds =
        lane.broadcast(
            BinaryField.BITS, own.stream().mapToLong(each -> each == null ? 0 : 1).toArray());
    int[][] agreeing =
        largestAgreements(
            new MaskedFolds(engine, layout, Randomness.coins(lane), own), roster.size());
    int t = committee.threshold();
    for (int peer = 0; peer < roster.size(); peer++) {
      int holders = holders(peer).length;
      if (agreeing[peer].length > 2 * t) {
        accepted.put(roster.get(peer), agreeing[peer]);
      } else if (holders > 2 * t && agreeing[peer].length < holders - t) {
        atFault.add(roster.get(peer));
      } else {
        absent.add(roster.get(peer));
      }
    }
  }

  private int[] holders(int peer) {
    return IntStream.range(0, committee.size())
        .filter(member -> holds[member][peer] != 0)
        .toArray();
  }

  /** Tries the polynomials through every t + 1 holders. Only one can have 2t + 1 members on it. */
  private int[][] largestAgreements(MaskedFolds folds, int peers) {
    int t = committee.threshold();
    int[][] largest = new int[peers][0];
    for (int[] base : CommitteeGroups.subsets(committee.size(), t + 1)) {
      BitSet[] misfits = new BitSet[committee.size()];
      Arrays.setAll(misfits, member -> folds.misfits(base, member));
      for (int p = 0; p < peers; p++) {
        int peer = p;
        int[] agreeing =
            Arrays.stream(holders(peer)).filter(member -> !misfits[member].get(peer)).toArray();
        largest[peer] = agreeing.length > largest[peer].length ? agreeing : largest[peer];
      }
      if (Arrays.stream(largest).allMatch(agreeing -> agreeing.length > 2 * t)) {
        break;
      }
    }
    return largest;
  }
}
