package org.sepia.privacypeer.internal.local;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.sepia.mpc.ComputationException;

/**
 * How the privacy peers come to one roster and one verdict: each tells all the others what it has,
 * and they go on only with what is unanimous. So every privacy peer must be up.
 */
final class Agreement {
  /** Statements are made of numbers below 2^32. */
  static final long MAX_WORD = 0xffff_ffffL;

  /** For each input peer: whether a submission is held, then its id. */
  private static final int ENTRY_WORDS = 5;

  private final List<String> privacyPeers;
  private final Function<long[], long[][]> exchange;

  /** The exchange gives a statement to all privacy peers, and returns all theirs in order. */
  Agreement(List<String> privacyPeers, Function<long[], long[][]> exchange) {
    this.privacyPeers = privacyPeers;
    this.exchange = exchange;
  }

  /** The input peers of which every privacy peer holds the same submission, in the given order. */
  List<String> roster(List<String> inputPeers, Map<String, UUID> held) {
    ByteBuffer entries = ByteBuffer.allocate(inputPeers.size() * ENTRY_WORDS * Integer.BYTES);
    for (String name : inputPeers) {
      UUID id = held.getOrDefault(name, new UUID(0, 0));
      entries.putInt(held.containsKey(name) ? 1 : 0);
      entries.putLong(id.getMostSignificantBits()).putLong(id.getLeastSignificantBits());
    }
    long[] own = words(entries.array());
    long[][] all = exchange.apply(own);
    List<String> roster = new ArrayList<>();
    for (int i = 0; i < inputPeers.size(); i++) {
      int from = i * ENTRY_WORDS;
      int to = from + ENTRY_WORDS;
      if (own[from] == 1
          && Arrays.stream(all).allMatch(other -> Arrays.equals(own, from, to, other, from, to))) {
        roster.add(inputPeers.get(i));
      }
    }
    return roster;
  }

  /**
   * Returns only if every privacy peer reached this verdict.
   *
   * @throws ComputationException naming one that did not
   */
  void confirm(Map<String, String> verdict) {
    Hasher hasher = Hashing.sha256().newHasher();
    verdict.keySet().stream()
        .sorted()
        .forEach(name -> hasher.putInt(name.length()).putUnencodedChars(name));
    long[][] all = exchange.apply(words(hasher.hash().asBytes()));
    for (int member = 1; member < all.length; member++) {
      if (!Arrays.equals(all[0], all[member])) {
        throw new ComputationException(
            "%s and %s disagree on which input peers passed verification, so nothing is opened."
                .formatted(privacyPeers.get(0), privacyPeers.get(member)));
      }
    }
  }

  private static long[] words(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    long[] words = new long[bytes.length / Integer.BYTES];
    Arrays.setAll(words, i -> Integer.toUnsignedLong(in.getInt(i * Integer.BYTES)));
    return words;
  }
}
