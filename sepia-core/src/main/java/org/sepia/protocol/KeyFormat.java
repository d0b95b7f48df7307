package org.sepia.protocol;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.collect.Sets;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The keys a job admits, and their encoding as numbers of a fixed width: the key's value, below a
 * tag for its kind if there are several. The encoding is exact, so distinct keys never merge.
 *
 * @param kinds the kinds admitted
 * @param valueBits the width of the longest key: 32 for IPv4, 128 for IPv6, 8 a byte for text
 */
public record KeyFormat(Set<Key.Kind> kinds, int valueBits) {
  /** Checks the limits. */
  public KeyFormat {
    checkArgument(!kinds.isEmpty(), "A job must admit at least one kind of key.");
    checkArgument(
        valueBits >= 1 && valueBits <= 8 * Key.MAX_BYTES,
        "Keys can be 1 to %s bits wide, not %s.",
        8 * Key.MAX_BYTES,
        valueBits);
    kinds = Sets.immutableEnumSet(kinds);
  }

  /** The narrowest format that admits all of these keys. */
  public static KeyFormat fitting(Iterable<Key> keys) {
    Set<Key.Kind> kinds = EnumSet.noneOf(Key.Kind.class);
    int bits = 1;
    for (Key key : keys) {
      kinds.add(key.kind());
      bits = Math.max(bits, key.width());
    }
    return new KeyFormat(kinds.isEmpty() ? Set.of(Key.Kind.INTEGER) : kinds, bits);
  }

  /** The width of an encoded key. */
  public int bits() {
    return valueBits + Integer.SIZE - Integer.numberOfLeadingZeros(kinds.size() - 1);
  }

  /** Whether this key can be encoded. */
  public boolean admits(Key key) {
    return kinds.contains(key.kind()) && key.bitLength() <= valueBits;
  }

  /** The key as a number below 2^{@link #bits}. */
  public BigInteger encode(Key key) {
    checkArgument(admits(key), "The job's key format does not admit one of the keys.");
    int tag = 0;
    for (Key.Kind kind : kinds) {
      tag += kind.compareTo(key.kind()) < 0 ? 1 : 0;
    }
    return tag == 0 ? key.value() : BigInteger.valueOf(tag).shiftLeft(valueBits).or(key.value());
  }

  /**
   * The key with this encoding. A number that encodes no key, which only a dishonest input peer
   * shares, comes back as text that says so, and that is longer than any text this format admits.
   */
  public Key decode(BigInteger number) {
    return tryDecode(number).orElseGet(() -> invalid(number));
  }

  /** The key with this encoding, or none if the number encodes no key. */
  public Optional<Key> tryDecode(BigInteger number) {
    BigInteger tag = number.shiftRight(valueBits);
    if (number.signum() >= 0 && tag.compareTo(BigInteger.valueOf(kinds.size())) < 0) {
      Key.Kind kind = List.copyOf(kinds).get(tag.intValue());
      Key key = new Key(kind, number.subtract(tag.shiftLeft(valueBits)));
      if (key.isWellFormed()) {
        return Optional.of(key);
      }
    }
    return Optional.empty();
  }

  private Key invalid(BigInteger number) {
    String prefix = "invalid key 0x";
    int digits = kinds.contains(Key.Kind.TEXT) ? (valueBits + 7) / 8 + 1 - prefix.length() : 0;
    byte[] text = (prefix + Strings.padStart(number.toString(16), digits, '0')).getBytes(UTF_8);
    return new Key(Key.Kind.TEXT, new BigInteger(1, text));
  }
}
