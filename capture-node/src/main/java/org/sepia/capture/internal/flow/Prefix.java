package org.sepia.capture.internal.flow;

import static com.google.common.base.Preconditions.checkArgument;
import static org.sepia.capture.internal.BadInputException.quote;

import com.google.common.collect.Range;
import com.google.common.net.InetAddresses;
import java.math.BigInteger;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sepia.capture.internal.BadInputException;

/**
 * A block of IPv4 or IPv6 addresses, held as {@link FlowRecord} holds them. The bits beyond {@code
 * length} are cleared.
 */
public record Prefix(int ipVersion, long high, long low, int length) {
  private static final Pattern SHAPE = Pattern.compile("([0-9a-fA-F:.]{2,45})(?:/(\\d{1,3}))?");

  public Prefix {
    checkArgument(ipVersion == 4 || ipVersion == 6, "IP version %s", ipVersion);
    checkArgument(length >= 0 && length <= width(ipVersion), "prefix length %s", length);
    high &= highMask(ipVersion, length);
    low &= lowMask(ipVersion, length);
  }

  /** Reads {@code 192.0.2.0/24}, {@code 2001:db8::/32} or a single address; never asks the DNS. */
  public static Prefix parse(String text) throws BadInputException {
    return tryParse(text.strip())
        .orElseThrow(
            () ->
                new BadInputException(
                    "Prefix " + quote(text),
                    "this is not an address with a prefix length",
                    "write it like 192.0.2.0/24 or 2001:db8::/32"));
  }

  /** As {@link #parse}, for callers that word their own complaint. */
  public static Optional<Prefix> tryParse(String text) {
    Matcher parts = SHAPE.matcher(text);
    if (!parts.matches() || !InetAddresses.isInetAddress(parts.group(1))) {
      return Optional.empty();
    }
    int version = text.contains(":") ? 6 : 4;
    int length = parts.group(2) == null ? width(version) : Integer.parseInt(parts.group(2));
    if (length > width(version)) {
      return Optional.empty();
    }
    ByteBuffer address = ByteBuffer.wrap(InetAddresses.forString(parts.group(1)).getAddress());
    if (address.remaining() == 16) {
      return Optional.of(new Prefix(6, address.getLong(), address.getLong(), length));
    }
    // The JDK turns ::ffff:a.b.c.d into four bytes, but in a flow record it is an IPv6 address.
    long mapped = version == 6 ? 0xffffL << 32 : 0;
    long low = mapped | Integer.toUnsignedLong(address.getInt());
    return Optional.of(new Prefix(version, 0, low, length));
  }

  /** One address. */
  public static Prefix of(InetAddress address) {
    ByteBuffer bytes = ByteBuffer.wrap(address.getAddress());
    return bytes.capacity() == 4
        ? new Prefix(4, 0, Integer.toUnsignedLong(bytes.getInt()), 32)
        : new Prefix(6, bytes.getLong(0), bytes.getLong(8), 128);
  }

  /** Four numbers without leading zeros as an address, or -1 for any other text. */
  public static long plainIpv4(String text) {
    long address = 0;
    int octet = -1;
    int dots = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '.' && octet >= 0) {
        address = address << 8 | octet;
        octet = -1;
        dots++;
      } else if (c >= '0' && c <= '9' && octet != 0) {
        octet = 10 * Math.max(octet, 0) + c - '0';
      } else {
        return -1;
      }
      if (octet > 255) {
        return -1;
      }
    }
    return dots == 3 && octet >= 0 ? address << 8 | octet : -1;
  }

  /** The network bits in the high half of an address. */
  public static long highMask(int ipVersion, int length) {
    return ipVersion == 4 ? 0 : leadingOnes(length);
  }

  /** The network bits in the low half of an address. */
  public static long lowMask(int ipVersion, int length) {
    return ipVersion == 4 ? leadingOnes(length) >>> 32 : leadingOnes(length - 64);
  }

  /** Whether every address of the other prefix is in this one. */
  public boolean contains(Prefix other) {
    return ipVersion == other.ipVersion
        && length <= other.length
        && contains(other.high, other.low);
  }

  /** Its addresses, on a number line that holds both versions apart. */
  public Range<BigInteger> range() {
    byte[] address = ByteBuffer.allocate(16).putLong(high).putLong(low).array();
    return range(width(ipVersion), new BigInteger(1, address), length);
  }

  /** The same for an address of 32 or 128 bits. A leading one keeps the versions apart. */
  public static Range<BigInteger> range(int width, BigInteger address, int length) {
    int free = width - length;
    BigInteger network = address.setBit(width).shiftRight(free);
    return Range.closedOpen(network.shiftLeft(free), network.add(BigInteger.ONE).shiftLeft(free));
  }

  boolean contains(long addressHigh, long addressLow) {
    return (addressHigh & highMask(ipVersion, length)) == high
        && (addressLow & lowMask(ipVersion, length)) == low;
  }

  /** The prefix in CIDR notation, IPv6 as RFC 5952 has it. */
  @Override
  public String toString() {
    if (ipVersion == 4) {
      return InetAddresses.fromInteger((int) low).getHostAddress() + "/" + length;
    }
    byte[] bytes = ByteBuffer.allocate(16).putLong(high).putLong(low).array();
    String mapped = high == 0 && low >>> 32 == 0xffff ? "::ffff:" : "";
    BigInteger number = new BigInteger(1, bytes);
    InetAddress address =
        mapped.isEmpty()
            ? InetAddresses.fromIPv6BigInteger(number)
            : InetAddresses.fromInteger((int) low);
    return mapped + InetAddresses.toAddrString(address) + "/" + length;
  }

  private static int width(int ipVersion) {
    return ipVersion == 4 ? 32 : 128;
  }

  private static long leadingOnes(int count) {
    return count <= 0 ? 0 : -1L << (64 - Math.min(count, 64));
  }
}
