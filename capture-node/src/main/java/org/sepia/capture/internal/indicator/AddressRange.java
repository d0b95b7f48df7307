package org.sepia.capture.internal.indicator;

import static java.math.BigInteger.ONE;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Range;
import com.google.common.net.InetAddresses;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.indicator.Indicator.Kind;

/**
 * Consecutive addresses, however they are written. IPv4-mapped addresses are IPv4.
 *
 * @param width 32 or 128
 */
public record AddressRange(int width, BigInteger first, BigInteger last) {
  private static final int LONGEST = 100;
  private static final BigInteger MAPPED = BigInteger.valueOf(0xffff);
  private static final CharMatcher ALPHABET =
      CharMatcher.anyOf("0123456789abcdefABCDEF:./*-\u2013 ").precomputed();

  private static final Pattern TWO_PARTS =
      Pattern.compile("([^ /\u2013-]++) *+([/\u2013-]?) *+(\\S++)");
  private static final Pattern WILDCARD = Pattern.compile("((?:\\d++\\.){1,3}+)\\*(?:\\.\\*)*+");
  private static final Pattern SMALL = Pattern.compile("\\d{1,3}");

  /** The prefixes of an entry in a member's own list of addresses. */
  public static List<Prefix> prefixesOf(String entry) throws BadInputException {
    AddressRange range = tryParse(Indicator.of(entry.strip()).text());
    // What is a prefix as it stands keeps its form, which summaries of windows carry.
    return range == null || Prefix.tryParse(entry.strip()).isPresent()
        ? List.of(Prefix.parse(entry))
        : range.prefixes();
  }

  /** Reads an address, a prefix with a length, a netmask or wildcards, or a first and a last. */
  public static @Nullable AddressRange tryParse(String text) {
    if (text.length() > LONGEST || !ALPHABET.matchesAllOf(text)) {
      return null;
    }
    AddressRange range = address(text);
    range = range != null ? range : several(text);
    return range == null ? null : range.unmapped();
  }

  static @Nullable AddressRange tryParseAddress(String text) {
    AddressRange address = ALPHABET.matchesAllOf(text) ? address(text) : null;
    return address == null ? null : address.unmapped();
  }

  private static @Nullable AddressRange address(String text) {
    int colon = text.lastIndexOf(':');
    long octets = octets(text.substring(colon + 1));
    if (colon < 0) {
      return octets < 0 ? null : single(32, BigInteger.valueOf(octets));
    }
    String head = octets < 0 ? text : text.substring(0, colon + 1) + "0.0.0.0";
    return Prefix.tryParse(head + "/128")
        .map(prefix -> prefix.range().lowerEndpoint().clearBit(128))
        .map(value -> single(128, value.add(BigInteger.valueOf(Math.max(octets, 0)))))
        .orElse(null);
  }

  /** Four decimal numbers, which lists pad with zeros to sort them, or else -1. */
  private static long octets(String text) {
    long address = 0;
    int octet = 0;
    int digits = 0;
    int count = 0;
    for (int i = 0; i <= text.length(); i++) {
      char c = i < text.length() ? text.charAt(i) : '.';
      if (c >= '0' && c <= '9' && digits++ < 3) {
        octet = 10 * octet + c - '0';
      } else if (c == '.' && digits > 0 && octet < 256) {
        address = address << 8 | octet;
        octet = 0;
        digits = 0;
        count++;
      } else {
        return -1;
      }
    }
    return count == 4 ? address : -1;
  }

  private static @Nullable AddressRange several(String text) {
    Matcher wildcard = WILDCARD.matcher(text);
    if (wildcard.matches()) {
      AddressRange network = address(text.replace('*', '0'));
      int fixed = CharMatcher.is('.').countIn(wildcard.group(1));
      return network == null ? null : network.prefix(8 * fixed);
    }
    Matcher parts = TWO_PARTS.matcher(text);
    AddressRange start = parts.matches() ? address(parts.group(1)) : null;
    if (start == null) {
      return null;
    }
    String joint = parts.group(2);
    int number = SMALL.matcher(parts.group(3)).matches() ? Integer.parseInt(parts.group(3)) : -1;
    AddressRange other = address(parts.group(3));
    if (joint.equals("/") && number >= 0) {
      return number <= start.width ? start.prefix(number) : null;
    }
    if (joint.equals("/") || joint.isEmpty()) {
      return start.width == 32 && other != null && other.width == 32
          ? start.masked(other.first.intValue(), joint.isEmpty())
          : null;
    }
    if (start.width == 32 && number >= 0 && number < 256) { // 192.0.2.0-255
      other = single(32, start.first.shiftRight(8).shiftLeft(8).add(BigInteger.valueOf(number)));
    }
    return other != null && other.width == start.width && other.first.compareTo(start.first) >= 0
        ? new AddressRange(start.width, start.first, other.first)
        : null;
  }

  /** After a mere space, only what no host has as its address is a netmask. */
  private @Nullable AddressRange masked(int mask, boolean afterSpace) {
    if ((~mask & (~mask + 1)) == 0 && (!afterSpace || mask >>> 24 == 255)) {
      return prefix(Integer.bitCount(mask));
    }
    // The inverse, as in a router's access list.
    return (mask & (mask + 1)) == 0 && mask != 0 && mask >>> 24 == 0
        ? prefix(32 - Integer.bitCount(mask))
        : null;
  }

  private static AddressRange single(int width, BigInteger address) {
    return new AddressRange(width, address, address);
  }

  private AddressRange prefix(int length) {
    BigInteger hosts = ONE.shiftLeft(width - length).subtract(ONE);
    return new AddressRange(width, first.andNot(hosts), first.or(hosts));
  }

  private AddressRange unmapped() {
    BigInteger offset = MAPPED.shiftLeft(32);
    return width == 128 && first.shiftRight(32).equals(MAPPED) && last.shiftRight(32).equals(MAPPED)
        ? new AddressRange(32, first.subtract(offset), last.subtract(offset))
        : this;
  }

  /** The fewest prefixes that hold these addresses and no others. */
  public List<Prefix> prefixes() {
    List<Prefix> prefixes = new ArrayList<>();
    for (BigInteger at = first; at.compareTo(last) <= 0; ) {
      int aligned = at.signum() == 0 ? width : at.getLowestSetBit();
      int free = Math.min(aligned, last.subtract(at).add(ONE).bitLength() - 1);
      prefixes.add(
          new Prefix(
              width == 32 ? 4 : 6, at.shiftRight(64).longValue(), at.longValue(), width - free));
      at = at.add(ONE.shiftLeft(free));
    }
    return prefixes;
  }

  /** On the number line of {@link Prefix#range}. */
  public Range<BigInteger> range() {
    return Range.closed(first.setBit(width), last.setBit(width));
  }

  Indicator indicator() {
    if (first.equals(last)) {
      return new Indicator(width == 32 ? Kind.IPV4 : Kind.IPV6, text(first));
    }
    List<Prefix> prefixes = prefixes();
    return prefixes.size() == 1
        ? new Indicator(
            width == 32 ? Kind.IPV4_PREFIX : Kind.IPV6_PREFIX, prefixes.get(0).toString())
        : new Indicator(Kind.RANGE, text(first) + "-" + text(last));
  }

  private String text(BigInteger address) {
    if (width == 128
        && address
            .shiftRight(32)
            .equals(MAPPED)) { // one end of a range, which the JDK would take for IPv4
      return "::ffff:" + InetAddresses.toAddrString(InetAddresses.fromInteger(address.intValue()));
    }
    return InetAddresses.toAddrString(
        width == 32
            ? InetAddresses.fromInteger(address.intValue())
            : InetAddresses.fromIPv6BigInteger(address));
  }
}
