package org.sepia.internal.engine;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.sepia.internal.field.Arithmetic;

/**
 * What must hold if some resharings were honest, in a size that does not grow with their number.
 */
final class Claims {
  private static final HashCode NOTHING = Hashing.sha256().hashInt(0);

  /** This member's parts of sums that must be 0, equally many for each of its groups in turn. */
  static final class Parts {
    final Arithmetic field;
    final long[] words;

    Parts(Arithmetic field, long[] words) {
      this.field = field;
      this.words = words;
    }
  }

  private final Map<Integer, HashCode> hashes = new HashMap<>();
  private final SortedMap<Long, Parts> byField = new TreeMap<>();

  boolean isEmpty() {
    return byField.isEmpty();
  }

  /** The hash of all the terms that this member has learnt together with another. */
  HashCode inCommonWith(int member) {
    return hashes.getOrDefault(member, NOTHING);
  }

  /** In the same order at every member. */
  Collection<Parts> parts() {
    return byField.values();
  }

  void add(int member, HashCode terms) {
    Hasher chain = Hashing.sha256().newHasher().putBytes(inCommonWith(member).asBytes());
    hashes.put(member, chain.putBytes(terms.asBytes()).hash());
  }

  /** Sums with independent coefficients add up to one such sum. None may be added twice. */
  void add(Parts more) {
    Parts sum =
        byField.computeIfAbsent(
            more.field.id(), unused -> new Parts(more.field, new long[more.words.length]));
    more.field.addTo(more.words, sum.words, sum.words.length);
  }

  @CanIgnoreReturnValue
  Claims addAll(Claims other) {
    other.hashes.forEach(this::add);
    other.parts().forEach(this::add);
    return this;
  }
}
