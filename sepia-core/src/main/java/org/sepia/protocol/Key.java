package org.sepia.protocol;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What an event is about: an integer, an address, a prefix, an address with a port, or text. Keys
 * of different kinds are never equal; different spellings of one address are.
 */
public final class Key implements Comparable<Key> {
  /** The longest key, in bytes of UTF-8. */
  public static final int MAX_BYTES = 2048;

  /** The kinds of key. */
  public enum Kind {
    /** A non-negative integer, such as {@code 443}. */
    INTEGER(0, 0),
    /** Such as {@code 192.0.2.1}. */
    IPV4(32, 0),
    /** Such as {@code 2001:db8::1}. */
    IPV6(128, 0),
    /** Such as {@code 192.0.2.0/24}. */
    IPV4_PREFIX(32, 8),
    /** Such as {@code 2001:db8::/32}. */
    IPV6_PREFIX(128, 8),
    /** Such as {@code 192.0.2.1:443}. */
    IPV4_PORT(32, 16),
    /** Such as {@code [2001:db8::1]:443}. */
    IPV6_PORT(128, 16),
    /** Anything else, compared letter for letter. */
    TEXT(0, 0);

    private final int addressBits;
    private final int suffixBits;

    Kind(int addressBits, int suffixBits) {
      this.addressBits = addressBits;
      this.suffixBits = suffixBits;
    }
  }

  private static final String NUMBER = "(0|[1-9][0-9]*)";
  private static final Pattern INTEGER = Pattern.compile(NUMBER);
  private static final Pattern ADDRESS = Pattern.compile("[0-9a-fA-F:.]{2,45}");
  private static final Pattern PREFIX = Pattern.compile("([^/]+)/(0|[1-9][0-9]{0,2})");
  private static final Pattern PORT =
      Pattern.compile("(?:([0-9.]+)|\\[([^\\]]*:[^\\]]*)\\]):(0|[1-9][0-9]{0,4})");
  private static final BigInteger IPV4_MAPPED = BigInteger.valueOf(0xffffL << 32);

  private final Kind kind;

  /** {@link BigInteger#toByteArray} of the value, which takes little over half its memory. */
  private final byte[] bytes;

  private final int hash;

  Key(Kind kind, BigInteger value) {
    this.kind = kind;
    bytes = value.toByteArray();
    hash = value.hashCode();
  }

  /** A non-negative integer. */
  public static Key of(long number) {
    checkArgument(number >= 0, "An integer key cannot be negative.");
    return new Key(Kind.INTEGER, BigInteger.valueOf(number));
  }

  /** An IPv4 address, its first octet in the highest byte. */
  public static Key ipv4(int address) {
    return new Key(Kind.IPV4, BigInteger.valueOf(Integer.toUnsignedLong(address)));
  }

  /** An IPv6 address, as its two halves. */
  public static Key ipv6(long high, long low) {
    byte[] bytes = ByteBuffer.allocate(16).putLong(high).putLong(low).array();
    return new Key(Kind.IPV6, new BigInteger(1, bytes));
  }

  /**
   * The key that a string spells. Digits with a leading zero are text, so that {@code 007} comes
   * back as it was written. No name is ever looked up.
   *
   * @throws IllegalArgumentException if it is empty, holds a NUL or passes {@link #MAX_BYTES}
   */
  public static Key parse(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    checkArgument(bytes.length > 0, "A key cannot be empty.");
    checkArgument(bytes.length <= MAX_BYTES, "A key can be at most %s bytes long.", MAX_BYTES);
    checkArgument(text.indexOf('\0') < 0, "A key cannot hold a NUL character.");
    if (INTEGER.matcher(text).matches()) {
      return new Key(Kind.INTEGER, new BigInteger(text));
    }
    Key key = address(text);
    if (key != null) {
      return key;
    }
    Matcher prefix = PREFIX.matcher(text);
    Matcher port = PORT.matcher(text);
    if (prefix.matches()) {
      key = suffixed(prefix.group(1), prefix.group(2), Kind.IPV4_PREFIX, Kind.IPV6_PREFIX);
    } else if (port.matches()) {
      String host = port.group(port.group(1) != null ? 1 : 2);
      key = suffixed(host, port.group(3), Kind.IPV4_PORT, Kind.IPV6_PORT);
    }
    return key != null ? key : new Key(Kind.TEXT, new BigInteger(1, bytes));
  }

  private static @Nullable Key address(String text) {
    if (!ADDRESS.matcher(text).matches() || !InetAddresses.isInetAddress(text)) {
      return null;
    }
    byte[] bytes = InetAddresses.forString(text).getAddress();
    BigInteger value = new BigInteger(1, bytes);
    if (text.indexOf(':') < 0) {
      return new Key(Kind.IPV4, value);
    }
    // The JDK turns ::ffff:a.b.c.d into an IPv4 address. It was written as IPv6, and stays so.
    return new Key(Kind.IPV6, bytes.length == 4 ? IPV4_MAPPED.or(value) : value);
  }

  private static @Nullable Key suffixed(String host, String digits, Kind four, Kind six) {
    Key address = address(host);
    if (address == null) {
      return null;
    }
    Kind kind = address.kind == Kind.IPV4 ? four : six;
    int suffix = Integer.parseInt(digits);
    int limit = kind.suffixBits == 8 ? kind.addressBits : 65535;
    return suffix > limit
        ? null
        : new Key(kind, address.value().shiftLeft(kind.suffixBits).or(BigInteger.valueOf(suffix)));
  }

  /** Which kind of key this is. */
  public Kind kind() {
    return kind;
  }

  /** A number that tells this key from all others of its kind. */
  public BigInteger value() {
    return new BigInteger(bytes);
  }

  /** The bits needed for this key, which for an address is the width of its kind. */
  int width() {
    return Math.max(kind.addressBits + kind.suffixBits, bitLength());
  }

  /** The bits of its {@link #value}. */
  int bitLength() {
    return Byte.SIZE * (bytes.length - 1) + Integer.SIZE - Integer.numberOfLeadingZeros(bytes[0]);
  }

  /**
   * False for a value that only a dishonest input peer shares, such as text that spells an address.
   */
  boolean isWellFormed() {
    try {
      return (kind.addressBits == 0 || width() == kind.addressBits + kind.suffixBits)
          && parse(toString()).equals(this);
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  @Override
  public int compareTo(Key other) {
    if (kind != other.kind) {
      return kind.compareTo(other.kind);
    }
    return bytes.length != other.bytes.length
        ? Integer.compare(bytes.length, other.bytes.length)
        : Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key key && key.kind == kind && Arrays.equals(key.bytes, bytes);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  /** The key as people write it; an IPv6 address as RFC 5952 has it. */
  @Override
  public String toString() {
    BigInteger value = value();
    BigInteger address = value.shiftRight(kind.suffixBits);
    int suffix = value.intValue() & ((1 << kind.suffixBits) - 1);
    return switch (kind) {
      case INTEGER -> value.toString();
      case IPV4 -> ipv4Text(address);
      case IPV6 -> ipv6Text(address);
      case IPV4_PREFIX -> ipv4Text(address) + "/" + suffix;
      case IPV6_PREFIX -> ipv6Text(address) + "/" + suffix;
      case IPV4_PORT -> ipv4Text(address) + ":" + suffix;
      case IPV6_PORT -> "[" + ipv6Text(address) + "]:" + suffix;
      case TEXT -> {
        int sign = bytes[0] == 0 ? 1 : 0;
        yield new String(bytes, sign, bytes.length - sign, UTF_8);
      }
    };
  }

  private static String ipv4Text(BigInteger address) {
    return InetAddresses.toAddrString(InetAddresses.fromInteger(address.intValue()));
  }

  private static String ipv6Text(BigInteger address) {
    return address.shiftRight(32).equals(IPV4_MAPPED.shiftRight(32))
        ? "::ffff:" + ipv4Text(address)
        : InetAddresses.toAddrString(InetAddresses.fromIPv6BigInteger(address));
  }
}
