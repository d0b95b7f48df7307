package org.sepia.internal.engine;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import org.sepia.internal.sharing.Committee;
import org.sepia.internal.sharing.KeyStream;

/**
 * The key that this privacy peer has in common with each other one, for one session only. It is
 * made from a fresh nonce of each, the session's context and the set of live peers. Every stream
 * derived from it has a key of its own, named by its lane and by which of the two is dealing.
 */
final class PairKeys {
  static final int NONCE_BYTES = 32;

  private final Committee committee;
  private final byte[][] keys;

  /** From the nonce sent to each member and the one received from it. */
  PairKeys(Committee committee, byte[] context, byte[][] sent, byte[][] received) {
    this.committee = committee;
    keys = new byte[committee.size()][];
    for (int member = 0; member < keys.length; member++) {
      if (member != committee.self()) {
        boolean first = committee.self() < member;
        byte[] nonces =
            Bytes.concat((first ? sent : received)[member], (first ? received : sent)[member]);
        keys[member] = Hashing.hmacSha256(nonces).hashBytes(context).asBytes();
      }
    }
  }

  /** A digest of the caller's context together with the threshold and the live peers. */
  static byte[] bind(byte[] context, Committee committee) {
    Hasher hasher = Hashing.sha256().newHasher().putInt(context.length).putBytes(context);
    hasher.putInt(committee.threshold()).putInt(committee.size());
    committee.members().forEach(member -> hasher.putInt(member.point()));
    if (committee.active()) {
      hasher.putUnencodedChars("active");
    }
    return hasher.hash().asBytes();
  }

  /** The stream from which one member derives its shares of what the other deals on a lane. */
  KeyStream stream(HashCode lane, int dealer, int receiver) {
    byte[] pairKey = keys[dealer == committee.self() ? receiver : dealer];
    return KeyStream.keyedBy(
        Hashing.hmacSha256(pairKey).newHasher().putBytes(lane.asBytes()).putInt(dealer).hash());
  }
}
